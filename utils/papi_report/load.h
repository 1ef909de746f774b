/* From folders and files to runs. Nothing here exits, unless memory runs out. */
#ifndef PAPI_REPORT_LOAD_H
#define PAPI_REPORT_LOAD_H

#include "utils/papi_report/run.h"

struct loading {
    bool merge, combine, flat, per_rank, trace; /* as the flags of those names */
    const json_t *metric_files;                 /* a list of paths, or NULL */

    bool damaged;  /* set when a file is skipped, which notice() and the run's notes then name */
    char *problem; /* why NULL was given; to be freed */
};

/* One run or, for a folder of runs or with `combine`, a list of them, each with its own figures. */
struct run *load_runs(char *const *paths, size_t count, struct loading *loading);

/* The same, combined and with its metrics: ready to be shown. */
struct run *load_summary(char *const *paths, size_t count, struct loading *loading);

#endif
