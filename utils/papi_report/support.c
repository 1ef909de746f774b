#include "utils/papi_report/support.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

char *text_copy(const char *text)
{
    return allocated(strdup(text));
}

char *text_format_list(const char *format, va_list arguments)
{
    char *text;

    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void text_append(char **text, const char *separator, const char *word)
{
    char *longer = *text ? text_format("%s%s%s", *text, separator, word) : text_copy(word);

    free(*text);
    *text = longer;
}

void *array_of(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *with_room(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : allocated(realloc(array, (count ? 2 * count : 1) * size));
}

size_t index_at(const json_t *table, const char *key)
{
    return (size_t)json_integer_value(json_object_get(table, key));
}

void set_index(json_t *table, const char *key, size_t index)
{
    json_object_set_new_nocheck(table, key, json_integer((json_int_t)index));
}

void add_count(json_t *table, const char *key, long long count)
{
    long long before = json_integer_value(json_object_get(table, key));

    json_object_set_new_nocheck(table, key, json_integer(count > LLONG_MAX - before ? LLONG_MAX : before + count));
}

void add_line(json_t *lines, char *text)
{
    enum { RECENT = 256 }; /* looking further back would make thousands of lines slow */
    size_t count = json_array_size(lines), at = count > RECENT ? count - RECENT : 0;

    while (at < count && strcmp(line_at(lines, at), text) != 0)
        at++;
    if (at == count)
        json_array_append_new(lines, json_text(text));
    free(text);
}

const char *line_at(const json_t *lines, size_t index)
{
    const char *line = json_string_value(json_array_get(lines, index));

    return line ? line : "";
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

bool parse_integer(const char *text, long long *number)
{
    char *end = NULL;

    errno = 0;
    *number = text ? strtoll(text, &end, 10) : 0;
    return end && end != text && !*end && errno == 0;
}

bool parse_whole(const char *text, long double *number)
{
    long long integer;
    bool fits = parse_integer(text, &integer);
    char *end;

    *number = (long double)integer;
    if (fits || integer != LLONG_MAX)
        return fits;
    errno = 0;
    *number = (long double)strtoull(text, &end, 10);
    return !*end && errno == 0;
}

bool parse_real(const char *text, double *number)
{
    char *end = NULL;

    *number = text ? strtod(text, &end) : NAN;
    return end && end != text && !*end && isfinite(*number);
}

long double number_in(const json_t *value)
{
    long double whole;
    double real;

    if (json_is_number(value))
        return json_is_integer(value) ? (long double)json_integer_value(value) : json_real_value(value);
    if (parse_whole(json_string_value(value), &whole))
        return whole;
    return parse_real(json_string_value(value), &real) ? real : NAN;
}

json_t *number_json(long double number)
{
    if (!isfinite((double)number))
        return json_null();
    return number == floorl(number) && fabsl(number) < 0x1p63L ? json_integer((json_int_t)number)
                                                               : json_real((double)number);
}
