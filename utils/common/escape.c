#include "utils/common/escape.h"

#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the character at text, or 0 if it is not valid UTF-8 or, as U+FFFE and U+FFFF, not valid in XML. */
static size_t character_length(const unsigned char *text)
{
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    unsigned point = text[0] & (0xffU >> length);

    if (text[0] < 0xc0)
        return text[0] < 0x80;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3fU);
    }
    if (point < smallest[length] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) || (point | 1) == 0xffff)
        return 0;
    return length;
}

char *utf8_repaired(const char *text)
{
    char *copy = allocated(malloc(strlen(text) * strlen(REPLACEMENT) + 1));
    char *end = copy;

    while (*text) {
        size_t length = character_length((const unsigned char *)text);

        end = length ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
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

void write_csv_text(FILE *stream, const char *text)
{
    const char *prefix = strspn(text + strspn(text, " "), "=+-@\t\r") ? "'" : "";

    if (strpbrk(text, ",;\"\t\r\n"))
        write_in_quotes(stream, prefix, text);
    else
        fprintf(stream, "%s%s", prefix, text);
}

void write_markup_text(FILE *stream, const char *text)
{
    char *valid = utf8_repaired(text);

    for (const char *next = valid; *next; next++) {
        if (strchr("&<>\"'\t\r\n", *next))
            fprintf(stream, "&#%d;", *next);
        else if ((unsigned char)*next < ' ')
            fputs(REPLACEMENT, stream);
        else
            fputc(*next, stream);
    }
    free(valid);
}
