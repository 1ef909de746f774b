/* Consecutive CPU lines, which share the rows that follow them. */
#ifndef DEFINITIONS_SECTION_H
#define DEFINITIONS_SECTION_H

#include "definitions/row.h"

struct section {
    struct origin origin; /* of the current line */
    bool in_cpu_lines;
};

/* The rows above the first CPU line are for all cores. */
static inline struct section section_first(const char *source, int core_count)
{
    static const char any[] = "any";

    return (struct section){.origin = {source, 0, (1U << core_count) - 1, {any, any + sizeof any - 1}}};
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

#endif
