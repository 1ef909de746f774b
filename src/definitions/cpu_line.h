/* The line that says which CPUs the rows below it are for:
 *
 *     CPU,NAME[,NUMBER]
 *     CPU,NAME,VENDOR,FAMILY,MODELS[,KERNEL_PMU] */
#ifndef DEFINITIONS_CPU_LINE_H
#define DEFINITIONS_CPU_LINE_H

#include "definitions/cpu.h"
#include "definitions/fields.h"

struct cpu_line {
    struct span name;
    bool by_model; /* otherwise the rest is unset */
    struct span vendor;
    struct span family;
    struct span models;
    struct span kernel_pmu; /* empty if the line gives none */
};

/* Takes the fields after the keyword. */
int cpu_line_parse(struct fields *fields, struct cpu_line *line);

bool cpu_line_is_for_all(const struct cpu_line *line);
bool cpu_line_has_name(const struct cpu_line *line, const char *name);

/* Bit k: the line is for cores[k]. */
unsigned cpu_line_match(const struct cpu_line *line, const struct core_identity *cores, int core_count);

/* A core that the line is for. What the line leaves open is -1 or "", which only * matches. */
void cpu_line_example(const struct cpu_line *line, struct core_identity *core);

#endif
