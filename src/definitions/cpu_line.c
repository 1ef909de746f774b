#include "definitions/cpu_line.h"

#include <stdio.h>
#include <string.h>

#include "os/error.h"

enum { ANY = -1, LARGEST_NUMBER = 0xffffff };

struct range {
    int low;
    int high;
};

static inline int digit_value(char c)
{
    if (is_digit(c))
        return c - '0';
    return upper_case(c) >= 'A' && upper_case(c) <= 'F' ? upper_case(c) - 'A' + 10 : 16;
}

static inline bool take(struct span *text, char c)
{
    while (text->start < text->end && is_blank(*text->start))
        text->start++;
    if (text->start == text->end || *text->start != c)
        return false;
    text->start++;
    return true;
}

static bool take_number(struct span *text, int *number)
{
    bool found = take(text, '0');
    int base = 10;

    if (found && text->start < text->end && upper_case(*text->start) == 'X') {
        text->start++;
        base = 16;
        found = false;
    }
    for (*number = 0; text->start < text->end && digit_value(*text->start) < base; found = true) {
        *number = *number * base + digit_value(*text->start++);
        if (*number > LARGEST_NUMBER)
            return false;
    }
    return found;
}

static bool take_range(struct span *text, struct range *range)
{
    *range = (struct range){ANY, LARGEST_NUMBER};
    if (take(text, '*'))
        return true;
    if (!take_number(text, &range->low))
        return false;
    range->high = range->low;
    return !take(text, '-') || (take_number(text, &range->high) && range->high >= range->low);
}

static bool is_list(struct span list)
{
    struct range range;

    do {
        if (!take_range(&list, &range))
            return false;
    } while (take(&list, '|'));
    return list.start == list.end;
}

static bool list_has(struct span list, int number)
{
    struct range range;

    for (; take_range(&list, &range); take(&list, '|'))
        if (number >= range.low && number <= range.high)
            return true;
    return false;
}

static int first_of(struct span list)
{
    struct range range;

    take_range(&list, &range);
    return range.low;
}

int cpu_line_parse(struct fields *fields, struct cpu_line *line)
{
    struct span extra;

    if (!fields_next(fields, FIELD_WORD, &line->name))
        return fail(PAPI_EINVAL, "the CPU line names no CPU; write CPU,any for all");
    line->by_model = fields_next(fields, FIELD_WORD, &line->vendor) && !is_digit(*line->vendor.start);
    if (!line->by_model)
        return PAPI_OK;
    if (!fields_next(fields, FIELD_WORD, &line->family) || !fields_next(fields, FIELD_WORD, &line->models))
        return fail(PAPI_EINVAL, "a CPU line has one name, or a name, a vendor, a family and models; "
                                 "give each CPU a line of its own");
    if (!fields_next(fields, FIELD_WORD, &line->kernel_pmu))
        line->kernel_pmu = (struct span){line->models.end, line->models.end};
    if (fields_next(fields, FIELD_WORD, &extra) ||
        (span_length(line->kernel_pmu) > 0 && is_digit(*line->kernel_pmu.start)))
        return fail(PAPI_EINVAL, "the CPU line has too many fields; join several models with |");
    if (!is_list(line->family) || !is_list(line->models))
        return fail(PAPI_EINVAL, "the CPU line's family and models must be *, or numbers such as 6 or 0x10-0x1f|0x61");
    return PAPI_OK;
}

bool cpu_line_is_for_all(const struct cpu_line *line)
{
    return !line->by_model && (span_is(line->name, "any") || span_is(line->name, "*") || span_is(line->name, "perf"));
}

static bool is_zen1(struct span name)
{
    return span_is(name, "amd64_fam17h") || span_is(name, "amd64_fam17h_zen1");
}

bool cpu_line_has_name(const struct cpu_line *line, const char *name)
{
    return span_is(line->name, name) || (is_zen1(line->name) && is_zen1((struct span){name, name + strlen(name)}));
}

/* A hybrid model sold without its small cores has the PMU "cpu", and in a virtual machine perhaps none. */
static bool kernel_pmu_matches(struct span wanted, const char *pmu)
{
    return span_length(wanted) == 0 || span_is(wanted, pmu) ||
           (span_is(wanted, "cpu_core") && (pmu[0] == '\0' || strcmp(pmu, "cpu") == 0));
}

static bool model_matches(const struct cpu_line *line, const struct core_identity *core)
{
    return span_is(line->vendor, core->cpu.vendor) && list_has(line->family, core->cpu.family) &&
           list_has(line->models, core->cpu.model) && kernel_pmu_matches(line->kernel_pmu, core->kernel_pmu);
}

/* The models outrank the name, since libpfm4 takes some CPUs that it does not know for older ones. */
static bool matches(const struct cpu_line *line, const struct core_identity *core)
{
    if (line->by_model && core->cpu.vendor[0] != '\0')
        return model_matches(line, core);
    return cpu_line_is_for_all(line) || cpu_line_has_name(line, core->pfm_pmu);
}

unsigned cpu_line_match(const struct cpu_line *line, const struct core_identity *cores, int core_count)
{
    unsigned matching = 0;

    for (int k = 0; k < core_count; k++)
        if (matches(line, &cores[k]))
            matching |= 1U << k;
    return matching;
}

/* libpfm4's names tell the vendor, and for AMD the family. */
static void guess_from_name(struct span name, struct cpu_model *cpu)
{
    const char *family = span_after(name, "amd64_fam");

    if (span_after(name, "amd64_")) {
        snprintf(cpu->vendor, sizeof cpu->vendor, "AuthenticAMD");
        if (family && name.end - family >= 2)
            cpu->family = 16 * digit_value(family[0]) + digit_value(family[1]);
    } else if (span_after(name, "arm")) {
        snprintf(cpu->vendor, sizeof cpu->vendor, "arm");
    } else {
        snprintf(cpu->vendor, sizeof cpu->vendor, "GenuineIntel");
        cpu->family = 6;
    }
}

void cpu_line_example(const struct cpu_line *line, struct core_identity *core)
{
    *core = (struct core_identity){.cpu = {.family = ANY, .model = ANY}};
    snprintf(core->cpu.name, sizeof core->cpu.name, "%.*s", QUOTED(line->name));
    snprintf(core->pfm_pmu, sizeof core->pfm_pmu, "%.*s", QUOTED(line->name));
    if (line->by_model) {
        snprintf(core->cpu.vendor, sizeof core->cpu.vendor, "%.*s", (int)span_length(line->vendor), line->vendor.start);
        snprintf(core->kernel_pmu, sizeof core->kernel_pmu, "%.*s", QUOTED(line->kernel_pmu));
        core->cpu.family = first_of(line->family);
        core->cpu.model = first_of(line->models);
    } else if (!cpu_line_is_for_all(line)) {
        guess_from_name(line->name, &core->cpu);
    }
}
