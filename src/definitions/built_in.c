/* The table that is embedded in the library. tools/index-table finds its sections during the build, so that the rows
 * for other CPUs cost nothing. That relies on the table's tidiness: LF line ends, and keywords in capitals in the first
 * column. */
#include "definitions/built_in.h"

#include <stdio.h>
#include <string.h>

#include "definitions/cpu_line.h"
#include "definitions/section.h"
#include "definitions/text_file.h"
#include "os/error.h"
#include "table_index.h"

extern const unsigned char embedded_papi_events_csv[];

enum { CPU_LINES = sizeof cpu_lines / sizeof *cpu_lines, SECTIONS = sizeof sections / sizeof *sections };

static struct span part_of_table(int start, int end)
{
    const char *text = (const char *)embedded_papi_events_csv;

    return (struct span){text + start, text + end};
}

static int parse_cpu_line(int index, struct cpu_line *cpu)
{
    struct fields fields;

    if (fields_start(&fields, part_of_table(cpu_lines[index].start, cpu_lines[index].end)) != KEYWORD_CPU)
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

static int read_rows(struct definitions *into, struct origin *origin, struct span text)
{
    int status = PAPI_OK;

    for (; text.start < text.end && status == PAPI_OK; origin->line++) {
        struct span line = text_take_line(&text);

        if (span_length(line) > 0 && *line.start != '#')
            status = read_row(into, origin, line);
    }
    return status;
}

/* Most lines list models, and need no parsing to be ruled out. */
static bool is_for_another_vendor(int index, const char *vendor)
{
    struct span line = part_of_table(cpu_lines[index].start, cpu_lines[index].end);
    const char *name = line.start + strlen("CPU,"), *comma = memchr(name, ',', (size_t)(line.end - name));

    return comma && *vendor && strncmp(comma + 1, vendor, strlen(vendor)) != 0;
}

int definitions_load_table(struct definitions *into, const struct core_identity *cores, int core_count)
{
    struct section section = section_first("papi_events.csv", core_count);
    struct cpu_line cpu;
    unsigned matching[CPU_LINES] = {0};
    const short *member = section_members;
    int status = PAPI_OK;

    for (int i = 0; i < CPU_LINES; i++) {
        if (is_for_another_vendor(i, cores->cpu.vendor))
            continue;
        if (parse_cpu_line(i, &cpu) != PAPI_OK)
            return section_add_fault(into, &section, cpu_lines[i].line);
        matching[i] = cpu_line_match(&cpu, cores, core_count);
    }
    for (int i = 0; i < SECTIONS && status == PAPI_OK; i++) {
        struct origin origin = {section.origin.source, sections[i].line, 0, {0}};
        int first = *member;

        for (const short *end = member + sections[i].members; member < end; member++)
            origin.cores |= matching[*member];
        if (origin.cores == 0)
            continue;
        if (parse_cpu_line(first, &cpu) == PAPI_OK)
            origin.cpu = cpu.name;
        status = read_rows(into, &origin, part_of_table(sections[i].start, sections[i].end));
    }
    return status;
}

static bool next_cpu_line(int *index, struct cpu_line *cpu)
{
    return *index < CPU_LINES && parse_cpu_line((*index)++, cpu) == PAPI_OK;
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
    for (int index = 0; own->count < MAX_OWN_NAMES && next_cpu_line(&index, &cpu);) {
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

    for (int index = 0; count < capacity && next_cpu_line(&index, &cpu);) {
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

    for (int index = 0; next_cpu_line(&index, &cpu);) {
        if (!cpu_line_has_name(&cpu, name) || (found && !cpu.by_model))
            continue;
        cpu_line_example(&cpu, core);
        found = true;
        if (cpu.by_model)
            break;
    }
    return found;
}
