#include "utils/common/escape.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* The code of the character at text if it is a control beyond ASCII, and else 0. */
static unsigned wide_control(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned code = length == 3 ? (bytes[0] & 0xfU) << 12 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU) : 0;

    if (length == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0)
        return bytes[1];
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

char *text_visible(const char *text)
{
    char *visible = allocated(malloc(strlen(text) * strlen("\\x00") + 1)), *end = visible;

    while (*text) {
        size_t length = utf8_character_length(text);
        unsigned char first = (unsigned char)*text;

        if (first == '\n' || first == '\t')
            end = stpcpy(end, first == '\n' ? "\\n" : "\\t");
        else if (length == 0 || first < ' ' || first == 0x7f)
            end += sprintf(end, "\\x%02x", first);
        else if (wide_control(text, length))
            end += sprintf(end, "\\u%04x", wide_control(text, length));
        else
            end = mempcpy(end, text, length);
        text += length ? length : 1;
    }
    *end = '\0';
    return visible;
}

void write_visible(FILE *stream, const char *text)
{
    char *visible = text_visible(text);

    fputs(visible, stream);
    free(visible);
}

static bool is_printable_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return !*text;
}

static void write_field(FILE *stream, const char *prefix, const char *text)
{
    char *visible = !is_printable_ascii(text) && isatty(fileno(stream)) ? text_visible(text) : NULL;

    fputs(prefix, stream);
    for (const char *next = visible ? visible : text; *next; next++) {
        if (*next == '"')
            fputc('"', stream);
        fputc(*next, stream);
    }
    free(visible);
}

static void write_in_quotes(FILE *stream, const char *prefix, const char *text)
{
    fputc('"', stream);
    write_field(stream, prefix, text);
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
        write_field(stream, formula_guard(text), text);
}

void write_markup_text(FILE *stream, const char *text)
{
    char *valid = utf8_repaired(text);

    for (const char *next = valid; *next; next++) {
        if (strchr("&<>\"'\t\r\n", *next))
            fprintf(stream, "&#%d;", *next);
        else if ((unsigned char)*next < ' ')
            fputs(UTF8_REPLACEMENT, stream);
        else if (wide_control(next, 2))
            fprintf(stream, "&#%d;", (unsigned char)*++next);
        else
            fputc(*next, stream);
    }
    free(valid);
}
