/* Consecutive CPU lines, which share the rows that follow them. */
#ifndef DEFINITIONS_SECTION_H
#define DEFINITIONS_SECTION_H

#include "definitions/row.h"

struct section {
    struct origin origin; /* of the current line */
    unsigned all_cores;
    bool in_cpu_lines;
};

/* The rows above the first CPU line are for all cores. */
static inline struct section section_first(const char *source, int core_count)
{
    static const char any[] = "any";
    unsigned all_cores = (1U << core_count) - 1;

    return (struct section){{source, 0, all_cores, {any, any + sizeof any - 1}}, all_cores, false};
}

static inline void section_add_cpu(struct section *section, struct span name, unsigned cores)
{
    if (!section->in_cpu_lines) {
        section->origin.cores = 0;
        section->origin.cpu = name;
    }
    section->origin.cores |= cores;
    section->in_cpu_lines = true;
}

/* A fault that every kind of core is told of, whatever the section. */
static inline int section_add_fault(struct definitions *into, const struct section *section, int line)
{
    struct origin origin = {section->origin.source, line, section->all_cores, section->origin.cpu};

    return row_append_fault(into, &origin);
}

#endif
