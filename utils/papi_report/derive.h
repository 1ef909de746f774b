/* Ratios and metrics. Each is worked out from the totals of whatever is shown, and never added or averaged. */
#ifndef PAPI_REPORT_DERIVE_H
#define PAPI_REPORT_DERIVE_H

#include "utils/papi_report/run.h"

/* Finds the ratios' terms, once all events are known. */
void run_link_ratios(struct run *run);

/* One thread's value of any quantity. */
struct value share_value(const struct run *run, const struct share *share, size_t index);

struct value ratio_of_totals(const struct run *run, const struct region *region, const struct quantity *ratio);

/* For a run that is combined no further: the ratios' totals, and the notes on events. */
void run_finish_events(struct run *run);

/* The same, and adds the metrics. False if one of the user's files, a list of paths that may
 * be NULL, is faulty; *problem then says how, and is to be freed. */
bool run_derive(struct run *run, const json_t *metric_files, char **problem);

#endif
