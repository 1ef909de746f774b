#include "utils/papi_import/mapfile.h"

#include <stdlib.h>

#include "definitions/text_file.h"

enum { PATTERN, VERSION, FILE_NAME, EVENT_TYPE, CORE_TYPE, NATIVE_MODEL, ROLE, COLUMNS };

bool is_mapfile(const char *contents)
{
    return span_after(span_of(contents + strspn(contents, "\"\n ")), "Family-model");
}

static const char *last_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *kind_of_role(const char *role)
{
    struct span word = span_of(role);

    return span_is(word, "Core")            ? "cpu_core"
           : span_is(word, "Atom")          ? "cpu_atom"
           : span_is(word, "LowPower_Atom") ? "cpu_lowpower"
                                            : "";
}

struct audience mapfile_audience(const char *contents, const char *path)
{
    struct audience audience = {"", ""};
    unsigned long first_family = 0;

    for (struct span rest = span_of(contents); rest.start < rest.end;) {
        struct span line = text_take_line(&rest);
        char *row = text("%.*s", (int)span_length(line), line.start), *end;
        const char *columns[COLUMNS], *numbers;

        for (int i = 0; i < COLUMNS; i++) {
            char *column = strsep(&row, ",;\t");

            column = column ? column + strspn(column, "\" ") : NULL;
            columns[i] = column ? strsep(&column, "\"") : "";
        }
        if (!(numbers = span_after(span_of(columns[PATTERN]), "GenuineIntel-")) ||
            !span_is(span_of(last_name(columns[FILE_NAME])), last_name(path)))
            continue;
        unsigned long family = strtoul(numbers, &end, 10) & 0xff, model = strtoul(end + (*end == '-'), NULL, 16) & 0xff;
        const char *kind = kind_of_role(columns[ROLE]);
        if (!*audience.cpus) {
            audience = (struct audience){text("GenuineIntel,%lu,%#lx", family, model), kind};
            first_family = family;
        } else if (family == first_family && strcmp(kind, audience.kind) == 0) {
            audience.cpus = text("%s|%#lx", audience.cpus, model);
        }
    }
    return audience;
}
