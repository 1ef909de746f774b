#include "utils/papi_report/text.h"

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
