/* The figures, metrics and notes of a run whose reports have all been added. */
#ifndef PAPI_REPORT_SUMMARY_H
#define PAPI_REPORT_SUMMARY_H

#include "utils/papi_report/run.h"

#define NO_QUANTITY ((size_t)-1)

void run_summarise(struct run *run);

/* Finds "time" or an event, whatever its letter case and whether or not "perf::" is typed. */
size_t run_quantity(const struct run *run, const char *name);

/* NAN if it has none. Sets *estimate if it rests on one. */
double region_metric(const struct region *region, const struct metric *metric, bool *estimate);

/* To be freed: "./heat -n 400: 4 ranks, 8 threads on node17". */
char *run_title(const struct run *run);

#endif
