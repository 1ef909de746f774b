/* PAPI_FAST_START: a stopped plain set lingers, that is, leaves its group counting, so that a start only moves the
 * baseline. It may do so while no other set of this process could want its counters. */
#ifndef PERF_COMMON_LINGER_H
#define PERF_COMMON_LINGER_H

#include "components/perf_common/set.h"

/* The bits of set->lingering. */
enum { MAY_LINGER = 1, LINGERS = 2, BEING_SWITCHED_OFF = 4 };

/* At a stop. False if the caller must disable the group. */
static inline bool linger_begin(struct perf_counters *set)
{
    return atomic_compare_exchange_strong_explicit(&set->lingering, &(unsigned){MAY_LINGER}, MAY_LINGER | LINGERS,
                                                   memory_order_release, memory_order_relaxed);
}

void linger_await(struct perf_counters *set);

/* At a start. False if the caller must enable the group. */
static inline bool linger_end(struct perf_counters *set)
{
    if (LIKELY(atomic_compare_exchange_strong_explicit(&set->lingering, &(unsigned){MAY_LINGER | LINGERS}, MAY_LINGER,
                                                       memory_order_acquire, memory_order_relaxed)))
        return true;
    linger_await(set);
    return false;
}

/* Under the library's lock: for every set before its groups first run, for one that is to start fast, and at a close.
 */
void linger_make_room(struct perf_counters *set);
void linger_allow(struct perf_counters *set);
void linger_withdraw(struct perf_counters *set);

#endif
