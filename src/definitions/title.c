#include "definitions/title.h"

#include <stdio.h>

#include "definitions/definitions.h"
#include "os/error.h"

static bool is_one_of(struct span word, const char *const *words)
{
    while (word.end > word.start && (word.end[-1] == ',' || word.end[-1] == ';' || word.end[-1] == ':'))
        word.end--;
    while (*words && !span_is(word, *words))
        words++;
    return *words != NULL;
}

/* Such as knl, power9 or arm_n1, but not a word of English. */
static bool looks_like_a_cpu(struct span word)
{
    bool found = span_length(word) <= 3 ||
                 is_one_of(word, (const char *const[]){"atom", "core", "coreduo", "netburst", "perf", "ppro", NULL});

    for (; word.start < word.end; word.start++)
        found |= is_digit(*word.start) || *word.start == '_';
    return found;
}

static bool is_known_cpu(struct span word, const struct core_identity *cores, int core_count)
{
    char name[CPU_NAME_SIZE];
    struct core_identity example;

    for (int k = 0; k < core_count; k++)
        if (span_is(word, cores[k].pfm_pmu))
            return true;
    snprintf(name, sizeof name, "%.*s", QUOTED(word));
    return definitions_table_cpu(name, &example);
}

int user_cpu_line(struct fields *fields, bool may_be_title, const struct core_identity *cores, int core_count,
                  struct cpu_line *line)
{
    static const char *const subjects[] = {"events", "counters", "counts", "metrics",     "presets", "groups",
                                           "time",   "use",      "usage",  "performance", "profile", NULL};
    static const char *const vendors[] = {"GenuineIntel", "AuthenticAMD", "arm", NULL};
    struct fields words = *fields;
    struct span first, word;
    int status = cpu_line_parse(fields, line), count = 1;

    if (!may_be_title || words.separator != ' ' || (status == PAPI_OK && line->by_model) ||
        !fields_next(&words, FIELD_WORD, &first) || is_known_cpu(first, cores, core_count))
        return status;
    bool names_only = looks_like_a_cpu(first);
    for (; fields_next(&words, FIELD_WORD, &word); count++) {
        if (count == 1 && is_one_of(word, vendors))
            return status;
        names_only &= looks_like_a_cpu(word);
    }
    if (is_one_of(first, subjects) || (!names_only && status != PAPI_OK))
        return CPU_LINE_IS_A_TITLE;
    return names_only
               ? status
               : fail(PAPI_EINVAL, "no CPU is called '%.*s'; start a title with #, or write CPU,NAME", QUOTED(first));
}
