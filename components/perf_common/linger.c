#include "components/perf_common/linger.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "os/fence.h"

/* The sets that need counters. */
static struct perf_counters *rivals;
static bool is_used;
static unsigned long last_permit = BEING_REVOKED;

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

void linger_await(const struct perf_counters *set)
{
    while (set->permit == BEING_REVOKED)
        sched_yield();
}

/* The set's owner may be starting it just now, and must enable the group after we have disabled it. It waits for that,
 * so it must not be a signal handler of this thread. With no fence the group may be in use, and is left on. */
static void revoke_permit(struct perf_counters *set)
{
    unsigned long permit = set->permit;
    sigset_t all, before;

    if (permit == NO_PERMIT)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    set->permit = BEING_REVOKED;
    if ((set->thread == arch_thread() || fence_thread(set->tid)) && set->lingers_by == permit)
        kernel_ioctl(set->legs->fd, PERF_EVENT_IOC_DISABLE, NULL);
    set->permit = NO_PERMIT;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void linger_allow(struct perf_counters *set, pid_t tid)
{
    is_used = true;
    set->tid = tid;
    if (!set->needs_counters || !has_rival(set))
        set->permit = ++last_permit;
}

void linger_make_room(struct perf_counters *set)
{
    if (!set->needs_counters)
        return;
    for (struct perf_counters *other = rivals; other && is_used; other = other->next_rival)
        if (compete(set, other))
            revoke_permit(other);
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
        if (other->tid && compete(set, other) && !has_rival(other))
            other->permit = ++last_permit;
}
