/* Which regions are shown, and in what order. */
#ifndef PAPI_REPORT_VIEW_H
#define PAPI_REPORT_VIEW_H

#include "utils/papi_report/run.h"

/* Sorts regions among their siblings by "name", "calls" or a quantity, the greatest first. False for any other key. */
bool run_sort(struct run *run, const char *key);

/* Hides all but the `count` greatest regions by that key, or by time for "name", and those that they are in. */
void run_keep_top(struct run *run, const char *key, size_t count);

/* The regions that are not hidden, from the top down; each rank's in their place if the run has those. */
struct rows {
    const struct region **regions; /* to be freed */
    size_t count;
    bool by_rank;
};

struct rows rows_of(const struct run *run);

/* The quantities that the user named. None stands for all. */
struct choice {
    const char **names;
    size_t count;
};

bool is_chosen(struct choice choice, const struct run *run, size_t index);

#endif
