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

/* For a call that needs the set's scratch arrays. After a success it ends with set->scratch_users--. */
int counting_take_scratch(struct eventset *set);

int counting_check_bound(const struct eventset *set);

static inline bool is_of_company(const struct eventset *set, const struct thread *thread)
{
    return set->company == 1 + LOAD_RELAXED(thread->company);
}

/* Whether the owner can start the set as it is, or needs eventset_prepare_start. The kernel gives the counters to older
 * groups first, so a set that is older than a running one could push that one off, unless they are known to fit. A
 * thread's company is the sets that ran together when it last started one from outside the company. */
static inline bool counting_can_start(const struct eventset *set)
{
    const struct thread *thread = set->counted;

    return !set_is_running(set) && set->opened.counters && !set->contents.start_on_exec &&
           (!thread || is_of_company(set, thread) || !set->opened.counters->displaces ||
            set->serial >= thread->newest_started || LOAD_RELAXED(thread->running_sets) == 0);
}

static ALWAYS_INLINE void count_running(struct thread *thread, int change)
{
    STORE_RELAXED(thread->running_sets, LOAD_RELAXED(thread->running_sets) + change);
}

/* For counting_mark_running: a set that is not of the company, and one that is not on the direct route. */
void counting_found_company(const struct eventset *set);
void counting_open_other_route(struct eventset *set);

/* All of a start but the counters' own, which comes last: the caller makes it through these calls, and if it fails,
 * marks the set as stopped. */
static ALWAYS_INLINE const struct counter_calls *counting_mark_running(struct eventset *set)
{
    if (LIKELY(set->counted)) {
        if (UNLIKELY(!is_of_company(set, set->counted)))
            counting_found_company(set);
        count_running(set->counted, 1);
    }
    set->slot->counters = set->opened.counters;
    if (UNLIKELY(set->opened.route != ROUTE_DIRECT))
        counting_open_other_route(set);
    const struct counter_calls *calls = calls_for_this_thread(set);
    if (LIKELY(set->opened.route == ROUTE_DIRECT))
        set->slot->direct = calls;
    set->state = SET_RUNNING;
    return calls;
}

/* With the status of the counters' stop, or of a start that failed. */
static ALWAYS_INLINE void counting_mark_stopped(struct eventset *set, int status)
{
    struct thread *thread = set->counted;

    slot_close_routes(set->slot);
    if (LIKELY(thread)) {
        count_running(thread, -1);
        set->company = status == PAPI_OK ? 1 + LOAD_RELAXED(thread->company) : 0;
    }
    set->state = SET_STOPPED;
}

/* A whole start, for a set that has triggers. */
int counting_start_with_triggers(struct eventset *set);

/* values may be NULL. */
int counting_stop(struct eventset *set, long long *values);

/* The second half of counting_stop, after the counters' own stop has left its values in last_natives. */
int counting_finish_stop(struct eventset *set, int status, long long *values);

/* The same, on the direct route after a success. With no array of the program's, the copy goes nowhere. */
static ALWAYS_INLINE void counting_finish_direct_stop(struct eventset *set, long long *values)
{
    struct member *member = set->contents.members;
    long long *native = set->opened.last_natives, *end = native + set->contents.count;

    counting_mark_stopped(set, PAPI_OK);
    set->stop_status = PAPI_OK;
    values = values ? values : native;
    do
        member++->value = *values++ = *native;
    while (++native != end);
}

/* A read through slot->computed. */
int counting_read_computed(const struct slot *slot, long long *values);

int counting_read(struct eventset *set, long long *values);
int counting_accum(struct eventset *set, long long *values);
int counting_reset(struct eventset *set);
int counting_write(struct eventset *set, const long long *values);

/* A read whose values the program does not see, so that an event that has not been counted yet is no cause to warn. */
int counting_peek(struct eventset *set, long long *values);

#endif
