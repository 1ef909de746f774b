/* The route for any set. The others fall back on these calls. */
#ifndef PERF_COMMON_GENERAL_H
#define PERF_COMMON_GENERAL_H

#include "components/perf_common/set.h"

int general_start(struct counters *counters);
int general_stop(struct counters *counters, long long *values);
int general_read(struct counters *counters, long long *values);
int general_take(struct counters *counters, long long *values);
int general_reset(struct counters *counters);
int general_read_raw(struct counters *counters, PAPIX_reading_t *readings);

#endif
