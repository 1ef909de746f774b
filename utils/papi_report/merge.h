/* Adding one report to a run. */
#ifndef PAPI_REPORT_MERGE_H
#define PAPI_REPORT_MERGE_H

#include "utils/papi_report/run.h"

/* Takes what it keeps out of the report. Gives false, with report->problem, and adds nothing if the events of the two
 * do not go together. Files that have the same `origin` can have watched the same sources. */
bool run_merge(struct run *run, struct report *report, const char *path, const char *origin);

#endif
