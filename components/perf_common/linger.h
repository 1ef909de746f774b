/* PAPI_FAST_START: a stopped plain set lingers, that is, leaves its group counting, so that a start only moves the
 * baseline. It may do so while no other set of this process could want its counters. */
#ifndef PERF_COMMON_LINGER_H
#define PERF_COMMON_LINGER_H

#include "components/perf_common/set.h"

/* set->permit is one of these, or a number that no earlier permit had. The owner uses it with plain loads and stores;
 * whoever revokes it has the kernel fence the owner. */
enum { NO_PERMIT, BEING_REVOKED };

/* At a stop. False if the caller must disable the group. */
static ALWAYS_INLINE bool linger_begin(struct perf_counters *set)
{
    unsigned long permit = LOAD_RELAXED(set->permit);

    if (permit <= BEING_REVOKED)
        return false;
    STORE_RELAXED(set->lingers_by, permit);
    atomic_signal_fence(memory_order_seq_cst);
    return LIKELY(LOAD_RELAXED(set->permit) == permit);
}

/* At a start. If false, the caller must call linger_await and then enable the group. */
static ALWAYS_INLINE bool linger_end(struct perf_counters *set)
{
    unsigned long permit = LOAD_RELAXED(set->lingers_by);

    STORE_RELAXED(set->lingers_by, NO_PERMIT);
    atomic_signal_fence(memory_order_seq_cst);
    return permit != NO_PERMIT && LOAD_RELAXED(set->permit) == permit;
}

void linger_await(const struct perf_counters *set);

/* Under the library's lock: for every set before its groups first run, for one that is to start fast, and at a close.
 */
void linger_make_room(struct perf_counters *set);
void linger_allow(struct perf_counters *set, pid_t tid);
void linger_withdraw(struct perf_counters *set);

#endif
