/* What reading a set needs to know of its hardware overflow. */
#ifndef PERF_COMMON_PERIODS_H
#define PERF_COMMON_PERIODS_H

#include "components/perf_common/set.h"

enum { RING_PAGES = 1 };

/* The threshold, or a longer period where the machine would hang before the first signal came. */
uint64_t periods_bearable(const struct perf_event_attr *attr, uint64_t threshold);

/* Has the overflows signalled as the request says. */
int periods_prepare(struct perf_counters *set, const struct request *request);

/* Gives each sampling leg a whole period. The groups must be disabled. */
int periods_restart(struct perf_counters *set);

/* Marks the group if the kernel has throttled it. */
void periods_note_throttling(struct group *group);
void periods_forget_throttling(struct perf_counters *set);

#endif
