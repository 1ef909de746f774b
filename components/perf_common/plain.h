/* What the mapped route needs of the plain one. */
#ifndef PERF_COMMON_PLAIN_H
#define PERF_COMMON_PLAIN_H

#include "components/perf_common/linger.h"

/* What a read does with each count. */
enum { GIVES_VALUES = 1, MOVES_BASELINE = 2, STORES = 4, ADDS_TO_VALUES = 8 };

static ALWAYS_INLINE void add_to(long long *value, uint64_t more)
{
    uint64_t sum = (uint64_t)*value + more;

    *value = (long long)sum;
}

/* Reads the group, and does that for the taps from this one on. value is where that tap's goes. */
int plain_read_from(struct perf_counters *set, struct tap *first, long long *value, unsigned effects);

int plain_switch_on(struct perf_counters *set);
int plain_switch_off(const struct perf_counters *set);

/* Enables the group, and takes the baseline by read(). */
int plain_start_anew(struct perf_counters *set);

/* A stop that reads the taps from this one on. */
int plain_stop_from(struct perf_counters *set, struct tap *first, long long *value);

/* After every tap has been stored. */
static ALWAYS_INLINE int plain_finish_stop(struct perf_counters *set)
{
    set_running(set, false);
    return linger_begin(set) ? PAPI_OK : plain_switch_off(set);
}

#endif
