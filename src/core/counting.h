/* Starting, stopping and reading a set. The caller has entered its slot or holds the lock. Nothing here allocates. */
#ifndef CORE_COUNTING_H
#define CORE_COUNTING_H

#include "core/set.h"

static inline long long wrapping_sum(long long one, long long other)
{
    return (long long)((unsigned long long)one + (unsigned long long)other);
}

static inline const struct counter_calls *calls_for_this_thread(const struct eventset *set)
{
    return set->opened_by == arch_thread() ? set->opened.counters->own_thread : set->opened.counters->any_thread;
}

/* Thresholds are whole numbers. */
static inline long long value_as_integer(const struct member *member, long long value)
{
    return member->number == PAPI_DATATYPE_FP64
               ? number_from_double(number_to_double(value, member->number), PAPI_DATATYPE_INT64)
               : value;
}

/* The value of a member that has a formula, less any offset. */
long long member_formula(const struct eventset *set, const struct member *member, const long long *natives);

int counting_check_bound(const struct eventset *set);

/* Whether the owner can start the set as it is, or needs eventset_prepare_start. The kernel gives the counters to older
 * groups first, so a set that is older than a running one could push that one off. */
static inline bool counting_can_start(const struct eventset *set)
{
    const struct thread *thread = set->thread;

    return !set_is_running(set) && set->opened.counters && !set->contents.start_on_exec &&
           (atomic_load_explicit(&thread->running_sets, memory_order_relaxed) == 0 ||
            set->serial >= thread->newest_started || !set->counted);
}

/* All of a start but the counters' own, which comes last: the caller makes it through these calls, and if it fails,
 * marks the set as stopped. */
const struct counter_calls *counting_mark_running(struct eventset *set);
void counting_mark_stopped(struct eventset *set);

/* A whole start, for a set that has triggers. */
int counting_start_with_triggers(struct eventset *set);

/* values may be NULL. */
int counting_stop(struct eventset *set, long long *values);

/* The second half of counting_stop, after the counters' own stop has left its values in last_natives. */
int counting_finish_stop(struct eventset *set, int status, long long *values);

int counting_read(struct eventset *set, long long *values);
int counting_accum(struct eventset *set, long long *values);
int counting_reset(struct eventset *set);
int counting_write(struct eventset *set, const long long *values);

/* A read whose values the program does not see, so that an event that has not been counted yet is no cause to warn. */
int counting_peek(struct eventset *set, long long *values);

#endif
