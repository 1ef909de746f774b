/* The rows of the sections that name one CPU, without what it would inherit from its vendor or from "any". */
#ifndef CTESTS_TABLE_CPU_ROWS_H
#define CTESTS_TABLE_CPU_ROWS_H

#include "definitions/definitions.h"
#include "definitions/presets.h"

struct cpu_rows {
    const char *cpu;
    struct definitions loaded;
    const struct definition *of_preset[PRESET_COUNT]; /* the first good row for each, or NULL */
    int preset_count;
};

/* From text, or from the built-in table if that is NULL. Aborts without memory. */
void cpu_rows_load(struct cpu_rows *rows, const char *cpu, const char *text);

/* Whether a row of rows->loaded is the CPU's own. */
bool cpu_rows_owns(const struct cpu_rows *rows, const struct definition *row);

#endif
