/* Runs of one program as one: an event that only some counted is theirs, and one that several did is their mean. */
#ifndef PAPI_REPORT_COMBINE_H
#define PAPI_REPORT_COMBINE_H

#include "utils/papi_report/run.h"

/* Takes the figures of the runs that follow `first` into it. Gives NULL or, to be freed, why they do not go together.
 */
char *combine_runs(struct run *first);

#endif
