/* The total of an event whose source several threads or ranks may have watched together. */
#ifndef PAPI_REPORT_SOURCES_H
#define PAPI_REPORT_SOURCES_H

#include "utils/papi_report/run.h"

/* Counts each source once. Sets *took_largest if, for lack of times, one watcher had to stand for several. */
struct value total_of_sources(const struct run *run, const struct region *region, size_t index, double *watched_nsec,
                              bool *took_largest);

#endif
