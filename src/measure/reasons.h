/* Shortens the library's refusals for a message that names the events itself, and that gives each reason once. */
#ifndef MEASURE_REASONS_H
#define MEASURE_REASONS_H

#include <stdbool.h>

/* All that lacks a PMU shares one line. It starts as zeros. */
struct without_pmu {
    int count;
    int listed, listed_length;
    char names[100]; /* "a, b and 7 more" */
    char reason[400];
};

/* False if the refusal has another cause. */
bool without_pmu_add(struct without_pmu *line, const char *name, const char *refusal);

/* What all refusals for lack of a PMU share, or NULL for any other. It goes by the words, since stored reports and
 * metrics keep no cause. */
const char *reason_for_no_pmu(const char *refusal);

/* The part of a refusal that does not repeat the event's name. */
const char *reason_without_name(const char *refusal, const char *name);

#endif
