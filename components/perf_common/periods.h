/* What reading a set needs to know of its hardware overflow. */
#ifndef PERF_COMMON_PERIODS_H
#define PERF_COMMON_PERIODS_H

#include "components/perf_common/set.h"

enum { RING_PAGES = 1 };

/* Has the overflows signalled as the request says. */
int periods_prepare(struct perf_counters *set, const struct request *request);

/* Gives each sampling leg a whole period. The groups must be disabled. */
int periods_restart(struct perf_counters *set);

/* Marks the group if the kernel has throttled it. */
void periods_note_throttling(struct group *group);
void periods_forget_throttling(struct perf_counters *set);

#endif
