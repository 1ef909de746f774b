/* The table that is embedded in the library. A row for another CPU costs only the search for its end. That relies on
 * the table's tidiness: LF line ends, and keywords in capitals in the first column. */
#include "definitions/built_in.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "definitions/cpu_line.h"
#include "definitions/section.h"
#include "definitions/text_file.h"
#include "os/error.h"

extern const unsigned char embedded_papi_events_csv[];
extern const size_t embedded_papi_events_csv_size;

enum { SEEN_LINES = 128 };

/* The same CPU line heads many sections, and is matched only once. */
struct seen_line {
    const char *text; /* NULL in a free entry */
    size_t length;
    struct span name;
    unsigned cores;
};

static struct span whole_table(void)
{
    const char *text = (const char *)embedded_papi_events_csv;

    return (struct span){text, text + embedded_papi_events_csv_size};
}

static int parse_cpu_line(struct span line, struct cpu_line *cpu)
{
    struct fields fields;

    if (fields_start(&fields, line) != KEYWORD_CPU)
        return fail(PAPI_EINVAL, "the line does not start with CPU or PRESET");
    return cpu_line_parse(&fields, cpu);
}

static int read_row(struct definitions *into, const struct origin *origin, struct span line)
{
    struct fields fields;
    enum keyword keyword = fields_start(&fields, line);

    if (keyword == KEYWORD_PRESET || keyword == KEYWORD_EVENT)
        return row_append(into, origin, keyword, &fields);
    error_set("the line does not start with CPU or PRESET");
    return row_append_fault(into, origin);
}

/* The line's entry, or else a free one. */
static struct seen_line *entry_for(struct seen_line seen[SEEN_LINES], struct span line)
{
    size_t length = span_length(line);
    uint32_t start = 0;

    if (length >= sizeof "CPU,xyz" - 1)
        memcpy(&start, line.start + sizeof "CPU," - 1, sizeof start);
    for (size_t slot = ((start + (uint32_t)length) * 2654435761U) >> 16, tries = 1;; slot++, tries++) {
        struct seen_line *entry = &seen[slot % SEEN_LINES];

        if (entry->text && entry->length == length && memcmp(entry->text, line.start, length) == 0)
            return entry;
        if (!entry->text || tries == SEEN_LINES) {
            *entry = (struct seen_line){.length = length};
            return entry;
        }
    }
}

int definitions_load_table(struct definitions *into, const struct core_identity *cores, int core_count)
{
    struct section section = section_first("papi_events.csv", core_count);
    struct seen_line seen[SEEN_LINES] = {0};
    int status = PAPI_OK;

    for (struct span text = whole_table(); text.start < text.end && status == PAPI_OK;) {
        struct span line = text_take_line(&text);
        struct seen_line *entry;
        struct cpu_line cpu;

        section.origin.line++;
        if (*line.start == '\n' || *line.start == '#')
            continue;
        if (*line.start != 'C') {
            section.in_cpu_lines = false;
            if (section.origin.cores != 0)
                status = read_row(into, &section.origin, line);
            continue;
        }
        entry = entry_for(seen, line);
        if (!entry->text && parse_cpu_line(line, &cpu) == PAPI_OK)
            *entry = (struct seen_line){line.start, entry->length, cpu.name, cpu_line_match(&cpu, cores, core_count)};
        if (entry->text)
            section_add_cpu(&section, entry->name, entry->cores);
        else
            status = section_add_fault(into, &section, section.origin.line);
    }
    return status;
}

static bool next_cpu_line(struct span *text, struct cpu_line *cpu)
{
    while (text->start < text->end) {
        struct span line = text_take_line(text);

        if (*line.start == 'C' && parse_cpu_line(line, cpu) == PAPI_OK)
            return true;
    }
    return false;
}

static bool same_name(struct span a, struct span b)
{
    if (span_length(a) != span_length(b))
        return false;
    for (size_t i = 0; i < span_length(a); i++)
        if (!same_letter(a.start[i], b.start[i]))
            return false;
    return true;
}

unsigned own_names_match(const struct own_names *own, struct span name)
{
    unsigned cores = 0;

    for (int i = 0; i < own->count; i++)
        if (same_name(own->names[i], name))
            cores |= own->cores[i];
    return cores;
}

void own_names_find(struct own_names *own, const struct core_identity *cores, int core_count)
{
    struct cpu_line cpu;

    own->count = 0;
    for (struct span text = whole_table(); own->count < MAX_OWN_NAMES && next_cpu_line(&text, &cpu);) {
        unsigned matches = cpu_line_match(&cpu, cores, core_count);

        if (matches & ~own_names_match(own, cpu.name)) {
            own->names[own->count] = cpu.name;
            own->cores[own->count++] = matches;
        }
    }
}

int definitions_table_cpus(char (*names)[CPU_NAME_SIZE], int capacity)
{
    struct cpu_line cpu;
    int count = 0;

    for (struct span text = whole_table(); count < capacity && next_cpu_line(&text, &cpu);) {
        int known = 0;

        while (known < count && !span_is(cpu.name, names[known]))
            known++;
        if (known == count && !cpu_line_is_for_all(&cpu))
            snprintf(names[count++], CPU_NAME_SIZE, "%.*s", QUOTED(cpu.name));
    }
    return count;
}

bool definitions_table_cpu(const char *name, struct core_identity *core)
{
    struct cpu_line cpu;
    bool found = false;

    for (struct span text = whole_table(); next_cpu_line(&text, &cpu);) {
        if (!cpu_line_has_name(&cpu, name) || (found && !cpu.by_model))
            continue;
        cpu_line_example(&cpu, core);
        found = true;
        if (cpu.by_model)
            break;
    }
    return found;
}
