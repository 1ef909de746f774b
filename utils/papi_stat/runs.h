/* Counting from start to end, once for each pass and repeat. */
#ifndef UTILS_PAPI_STAT_RUNS_H
#define UTILS_PAPI_STAT_RUNS_H

#include "utils/common/child.h"
#include "utils/papi_stat/counters.h"
#include "utils/papi_stat/report.h"

struct runs {
    struct counters *counters;
    struct report *report;
    int repeats;
    long long interval_nsec; /* or 0 */

    struct child child; /* may still run at the end, if it outlived the process that was counted */
    int status;         /* the last that was not 0 */
    bool failed;        /* papi_stat itself */
    int stop_signal;
    bool target_exited;
};

/* Adds each run to the results, with notes on whatever makes them less than they seem. */
void runs_measure(struct runs *runs);

/* Waits for the command if it still runs, and gives papi_stat's exit status. */
int runs_finish(struct runs *runs);

#endif
