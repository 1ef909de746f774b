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

char *text_visible(const char *text)
{
    char *visible = allocated(malloc(strlen(text) * strlen("\\x00") + 1)), *end = visible;

    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next == '\n' || *next == '\t')
            end = stpcpy(end, *next == '\n' ? "\\n" : "\\t");
        else if (*next < ' ' || *next == 0x7f)
            end += sprintf(end, "\\x%02x", *next);
        else if (next[0] == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0)
            end += sprintf(end, "\\u%04x", *++next);
        else
            *end++ = (char)*next;
    }
    *end = '\0';
    return visible;
}

void text_append(char **text, const char *separator, const char *word)
{
    char *longer = *text ? text_format("%s%s%s", *text, separator, word) : text_copy(word);

    free(*text);
    *text = longer;
}
