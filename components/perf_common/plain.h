/* What the mapped route needs of the plain one. */
#ifndef PERF_COMMON_PLAIN_H
#define PERF_COMMON_PLAIN_H

#include "components/perf_common/set.h"

/* What a read does with each count. */
enum { GIVES_VALUES = 1, MOVES_BASELINE = 2, STORES = 4, ADDS_TO_VALUES = 8 };

static ALWAYS_INLINE void add_to(long long *value, uint64_t more)
{
    *value = (long long)((uint64_t)*value + more);
}

/* Reads the group, and does that for the taps from this one on. value is where that tap's goes. */
int plain_read_from(struct perf_counters *set, struct tap *first, long long *value, unsigned effects);

/* Enables the group, and takes the baseline by read(). */
int plain_start_anew(struct perf_counters *set);

/* The end of a stop, given the status of its read. */
int plain_finish_stop(struct perf_counters *set, int status, long long *values);

#endif
