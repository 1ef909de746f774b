/* Copies docs/presets.md from standard input up to its marker, and writes the tables of presets by CPU below it. */
#include <stdio.h>
#include <string.h>

#include "table/cpu_rows.h"

static const char marker[] = "<!-- `make presets-page` writes the rest of this page from papi_events.csv. -->\n";

enum mark { ABSENT = ' ', EXACT = 'x', APPROXIMATE = '~' };

/* The CPUs that have the same mark for every preset. */
struct column {
    char heading[512];
    char marks[PRESET_COUNT];
    int preset_count;
};

/* A note that only refers to the row's terms inherits theirs. */
static bool is_approximate(const struct cpu_rows *rows, const struct definition *row)
{
    if (strncmp(row->note, "See PAPI_", strlen("See PAPI_")) != 0)
        return strstr(row->note, "Approximate:") != NULL;
    for (int k = 0; k < row->term_count; k++) {
        int preset = preset_index(row->terms[k]);

        if (preset >= 0 && rows->of_preset[preset] && is_approximate(rows, rows->of_preset[preset]))
            return true;
    }
    return false;
}

static int add_cpu(struct column *columns, int count, const char *cpu)
{
    struct column *added = &columns[count];
    struct column *same = columns;
    struct cpu_rows rows;

    cpu_rows_load(&rows, cpu, NULL);
    *added = (struct column){.preset_count = rows.preset_count};
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        const struct definition *row = rows.of_preset[preset];

        added->marks[preset] = (char)(!row ? ABSENT : is_approximate(&rows, row) ? APPROXIMATE : EXACT);
    }
    definitions_free(&rows.loaded);

    while (memcmp(same->marks, added->marks, PRESET_COUNT) != 0)
        same++;
    size_t used = strlen(same->heading);
    snprintf(same->heading + used, sizeof same->heading - used, " %s", cpu);
    return count + (same == added);
}

static void print_preset(const struct column *columns, int count, int preset)
{
    int first = 0;

    while (first < count && columns[first].marks[preset] == ABSENT)
        first++;
    if (first == count)
        return;
    printf("| %s | %s |", presets[preset].name, presets[preset].short_description);
    for (int i = 0; i < count; i++)
        printf(" %c |", columns[i].marks[preset]);
    putchar('\n');
}

static void print_table(const char *title, const struct column *columns, int count)
{
    printf("\n### %s\n\n| Preset | Counts |", title);
    for (int i = 0; i < count; i++)
        printf("%s |", columns[i].heading);
    printf("\n|---|---|");
    for (int i = 0; i < count; i++)
        printf(":-:|");
    printf("\n| **Defined** | |");
    for (int i = 0; i < count; i++)
        printf(" %d |", columns[i].preset_count);
    putchar('\n');
    for (int preset = 0; preset < PRESET_COUNT; preset++)
        print_preset(columns, count, preset);
}

static void print_vendor(const char *title, const char *vendor)
{
    static char cpus[MAX_TABLE_CPUS][CPU_NAME_SIZE];
    static struct column columns[MAX_TABLE_CPUS];
    int cpu_count = definitions_table_cpus(cpus, MAX_TABLE_CPUS);
    int count = 0;
    struct core_identity core;

    for (int i = 0; i < cpu_count; i++)
        if (definitions_table_cpu(cpus[i], &core) && strcmp(core.cpu.vendor, vendor) == 0)
            count = add_cpu(columns, count, cpus[i]);
    print_table(title, columns, count);
}

int main(void)
{
    struct column generic;
    char line[sizeof marker] = "";

    while (strcmp(line, marker) != 0) {
        if (!fgets(line, sizeof line, stdin)) {
            fprintf(stderr, "the page lacks the line %s", marker);
            return 1;
        }
        fputs(line, stdout);
    }
    print_vendor("Intel", "GenuineIntel");
    print_vendor("AMD", "AuthenticAMD");
    print_vendor("Arm", "arm");
    print_vendor("POWER", "IBM");
    print_vendor("RISC-V", "riscv");
    print_table("Any other CPU", &generic, add_cpu(&generic, 0, "any"));
    return fflush(stdout) != 0;
}
