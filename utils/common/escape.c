#include "utils/common/escape.h"

#include <stdlib.h>
#include <string.h>

#include "os/utf8.h"
#include "utils/common/command.h"

char *utf8_repaired(const char *text)
{
    char *copy = allocated(malloc(strlen(text) * strlen(UTF8_REPLACEMENT) + 1));
    char *end = copy;

    while (*text) {
        size_t length = utf8_character_length(text);

        end = length ? mempcpy(end, text, length) : stpcpy(end, UTF8_REPLACEMENT);
        text += length ? length : 1;
    }
    *end = '\0';
    return copy;
}

static void write_in_quotes(FILE *stream, const char *prefix, const char *text)
{
    fprintf(stream, "\"%s", prefix);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

void write_quoted(FILE *stream, const char *text)
{
    write_in_quotes(stream, "", text);
}

static const char *formula_guard(const char *text)
{
    return strspn(text + strspn(text, " "), "=+-@\t\r") ? "'" : "";
}

void write_csv_prose(FILE *stream, const char *text)
{
    if (*text)
        write_in_quotes(stream, formula_guard(text), text);
}

void write_csv_text(FILE *stream, const char *text)
{
    if (strpbrk(text, ",;\"\t\r\n"))
        write_csv_prose(stream, text);
    else
        fprintf(stream, "%s%s", formula_guard(text), text);
}

void write_markup_text(FILE *stream, const char *text)
{
    char *valid = utf8_repaired(text);

    for (const char *next = valid; *next; next++) {
        if (strchr("&<>\"'\t\r\n", *next))
            fprintf(stream, "&#%d;", *next);
        else if ((unsigned char)*next < ' ')
            fputs(UTF8_REPLACEMENT, stream);
        else
            fputc(*next, stream);
    }
    free(valid);
}
