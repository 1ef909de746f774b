/* Text, arrays and tables that grow in memory. Each call dies if memory runs out. */
#ifndef PAPI_REPORT_SUPPORT_H
#define PAPI_REPORT_SUPPORT_H

#include <stdarg.h>

#include "utils/common/escape.h"
#include "utils/common/json.h"

/* Each gives text to be freed. */
char *text_copy(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_format_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Adds a word to text that may be NULL, after the separator if it is not the first. */
void text_append(char **text, const char *separator, const char *word);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Zeroed, and never NULL. */
void *array_of(size_t count, size_t size);

/* Makes room for one more element in an array whose size doubles. */
void *with_room(void *array, size_t count, size_t size);

/* JSON objects serve as hash tables of numbers. A key that is missing gives 0. */
size_t index_at(const json_t *table, const char *key);
void set_index(json_t *table, const char *key, size_t index);
void add_count(json_t *table, const char *key, long long count);

/* Adds a line to a JSON array, unless it is there already, and frees the text. */
void add_line(json_t *lines, char *text);
const char *line_at(const json_t *lines, size_t index);

/* The string under that key, or "". */
const char *text_at(const json_t *object, const char *key);

/* These refuse anything but the number itself. A whole number may be signed or unsigned, in 64 bits. */
bool parse_integer(const char *text, long long *number);
bool parse_whole(const char *text, long double *number);
bool parse_real(const char *text, double *number);

/* A number that is written as a string or as JSON's own, or else NAN. */
long double number_in(const json_t *value);

/* null unless it is finite, and an integer if it is whole. */
json_t *number_json(long double number);

#endif
