/* The "key: value" lines of files such as /proc/cpuinfo and /proc/self/status. */
#ifndef OS_FIELDS_H
#define OS_FIELDS_H

#include <stdbool.h>
#include <stddef.h>

/* Each looks at the first whole line with that key. */
bool field_text(const char *lines, const char *key, char *value, size_t size);
long long field_number(const char *lines, const char *key, long long otherwise); /* decimal or 0x; units are ignored */

#endif
