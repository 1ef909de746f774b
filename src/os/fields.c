#include "os/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

bool field_text(const char *lines, const char *key, char *value, size_t size)
{
    size_t length = strlen(key);

    for (const char *line = lines, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strncmp(line, key, length) != 0)
            continue;
        const char *colon = skip_blanks(line + length);
        if (*colon != ':')
            continue;
        const char *start = skip_blanks(colon + 1);
        while (end > start && end[-1] == ' ')
            end--;
        snprintf(value, size, "%.*s", (int)(end - start), start);
        return end > start;
    }
    return false;
}

long long field_number(const char *lines, const char *key, long long otherwise)
{
    char value[32], *end;

    if (!field_text(lines, key, value, sizeof value))
        return otherwise;
    long long number = strtoll(value, &end, value[1] == 'x' ? 16 : 10);
    return end == value ? otherwise : number;
}
