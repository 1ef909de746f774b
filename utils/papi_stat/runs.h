/* Counting from start to end, once for each pass and repeat. */
#ifndef UTILS_PAPI_STAT_RUNS_H
#define UTILS_PAPI_STAT_RUNS_H

#include "utils/papi_stat/launcher.h"
#include "utils/papi_stat/posts.h"
#include "utils/papi_stat/report.h"

struct runs {
    struct posts posts;
    struct report *report;
    int repeats;
    long long interval_nsec; /* or 0 */

    struct launcher launcher;
    bool failed; /* papi_stat itself */
    bool target_ended;
};

/* The place for which the target's plan is made. */
struct place_to_count runs_place(const struct target *target, enum split split);

/* Adds each run to the results, with notes on whatever makes them less than they seem. */
void runs_measure(struct runs *runs);

#endif
