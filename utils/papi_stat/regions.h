/* --regions: the program's own regions count the events, and papi_report joins the runs. */
#ifndef UTILS_PAPI_STAT_REGIONS_H
#define UTILS_PAPI_STAT_REGIONS_H

#include "utils/papi_stat/report.h"

struct region_runs {
    const struct selection *selection;
    char *const *command;
    int repeats;
    const char *folder; /* NULL: a new one */
    const char *output; /* NULL: standard error */
    enum format format;
};

/* Gives papi_stat's exit status. */
int regions_run(const struct region_runs *runs);

#endif
