/* Telling text from other bytes, for what is written as JSON or XML. */
#ifndef OS_UTF8_H
#define OS_UTF8_H

#include <stddef.h>

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The length of the first character, or 0 if it is not valid UTF-8 or, as U+FFFE and U+FFFF, not valid in XML. */
size_t utf8_character_length(const char *text);

#endif
