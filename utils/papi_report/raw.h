/* Tidy rows: one for each run, rank, thread, region and event. The two times of a thread count as events. */
#ifndef PAPI_REPORT_RAW_H
#define PAPI_REPORT_RAW_H

#include "utils/papi_report/view.h"

/* The texts hold only during the call that is given the row. */
struct raw_row {
    size_t run; /* from 1 */
    long long rank, pid, thread;
    const char *host, *region, *path, *event, *units, *kind, *scope;
    double calls;
    struct value value;
};

/* For a list of runs from load_runs. */
void each_raw_row(const struct run *runs, struct choice choice, void (*take)(const struct raw_row *, void *),
                  void *context);

#endif
