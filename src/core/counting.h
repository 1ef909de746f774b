/* Starting, stopping and reading a set. The caller has entered its slot or holds the lock. Nothing here allocates. */
#ifndef CORE_COUNTING_H
#define CORE_COUNTING_H

#include "core/eventset.h"

static inline long long wrapping_sum(long long one, long long other)
{
    return (long long)((unsigned long long)one + (unsigned long long)other);
}

int counting_check_bound(const struct eventset *set);

/* Whether the owner can start the set as it is, or needs eventset_prepare_start. The kernel gives the counters to older
 * groups first, so a set that is older than a running one could push that one off. */
static inline bool counting_can_start(const struct eventset *set)
{
    const struct thread *thread = set->thread;

    return !set->running && set->counters && !set->contents.start_on_exec &&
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
int counting_read_raw(struct eventset *set, PAPIX_reading_t *readings);
int counting_coverage(struct eventset *set, double *shares);

/* A read whose values the program does not see, so that an event that has not been counted yet is no cause to warn. */
int counting_peek(struct eventset *set, long long *values);

#endif
