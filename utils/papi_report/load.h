/* From the folders and files that the user named to a summarised run. */
#ifndef PAPI_REPORT_LOAD_H
#define PAPI_REPORT_LOAD_H

#include "utils/papi_report/run.h"

/* A file that cannot be used is named and skipped, and sets *damaged. It dies if none can, or if the files are of
 * different runs and merge_runs is false. */
struct run *load_run(char *const *paths, int count, bool merge_runs, bool *damaged);

#endif
