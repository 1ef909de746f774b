#include "components/perf_common/linger.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

/* The sets that need counters. */
static struct perf_counters *rivals;
static bool is_used;

static bool compete(const struct perf_counters *one, const struct perf_counters *other)
{
    return one != other && (!one->thread || !other->thread || one->thread == other->thread);
}

static bool has_rival(const struct perf_counters *set)
{
    const struct perf_counters *other = rivals;

    while (other && !compete(set, other))
        other = other->next_rival;
    return other;
}

void linger_await(struct perf_counters *set)
{
    while (set->lingering & BEING_SWITCHED_OFF)
        sched_yield();
}

/* The set's owner may be starting it just now, and must enable the group after we have disabled it. It waits for that,
 * so it must not be a signal handler of this thread. */
static void forbid(struct perf_counters *set)
{
    unsigned state = set->lingering;
    sigset_t all, before;

    if (!state)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (!atomic_compare_exchange_weak(&set->lingering, &state, state & LINGERS ? BEING_SWITCHED_OFF : 0U))
        continue;
    if (state & LINGERS)
        kernel_ioctl(set->legs->fd, PERF_EVENT_IOC_DISABLE, NULL);
    set->lingering = 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void linger_allow(struct perf_counters *set)
{
    set->fast_start = is_used = true;
    if (!set->needs_counters || !has_rival(set))
        set->lingering = MAY_LINGER;
}

void linger_make_room(struct perf_counters *set)
{
    if (!set->needs_counters)
        return;
    for (struct perf_counters *other = rivals; other && is_used; other = other->next_rival)
        if (compete(set, other))
            forbid(other);
    set->next_rival = rivals;
    set->rival_link = &rivals;
    if (rivals)
        rivals->rival_link = &set->next_rival;
    rivals = set;
}

void linger_withdraw(struct perf_counters *set)
{
    if (!set->rival_link)
        return;
    *set->rival_link = set->next_rival;
    if (set->next_rival)
        set->next_rival->rival_link = set->rival_link;
    for (struct perf_counters *other = rivals; other && is_used; other = other->next_rival)
        if (other->fast_start && compete(set, other) && !has_rival(other))
            other->lingering |= MAY_LINGER;
}
