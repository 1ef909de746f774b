#include "core/overflow.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/counting.h"
#include "core/profile.h"
#include "core/registry.h"

/* Both are ignored by default, so one that arrives late, or after an exec, kills nothing. Neither is queued, so the
 * kernel never answers a full queue with a fatal SIGIO. */
static const int candidates[] = {SIGURG, SIGWINCH};

static int users;
static atomic_int chosen = SIGURG, interval;
static struct sigaction previous;

/* The members whose thresholds have passed, as bits; their profiles take the sample here. */
static long long collect(struct eventset *set, int fd, bool *paused, const void *context, void *address)
{
    long long periods[MAX_NATIVES];
    unsigned long long vector = 0;

    *paused = set->timer < 0;
    if ((*paused ? component_at(set->contents.component)->cores->overflowed(set->counters, fd, context, periods)
                 : counting_peek(set, periods)) != PAPI_OK)
        return 0;
    for (int i = 0; i < set->contents.count; i++) {
        struct member *member = &set->contents.members[i];
        struct trigger *trigger = &member->trigger;
        long long ended = 0;

        if (!trigger->threshold)
            continue;
        if (!trigger->by_timer) {
            for (int k = 0; k < member->recipe->count; k++)
                ended += periods[member->positions[k]];
        } else if (periods[i] >= trigger->due) {
            ended = 1 + (periods[i] - trigger->due) / trigger->threshold;
            trigger->due += ended * trigger->threshold;
        }
        if (ended && trigger->profile)
            profile_add(trigger->profile, address, ended);
        else if (ended)
            vector |= 1ULL << i;
    }
    return (long long)vector;
}

/* The program's handler runs outside the slot: it may take long, or stop the set. */
static void deliver(atomic_int *armed, int fd, void *context)
{
    int handle = *armed - 1;
    struct visit visit = slot_enter(handle);
    void *address = arch_program_counter(context);
    bool paused = false;

    if (!visit.slot)
        return;
    struct eventset *set = visit.slot->set;
    PAPI_overflow_handler_t handler = set->contents.handler;
    long long vector = *armed == handle + 1 ? collect(set, fd, &paused, context, address) : 0;
    slot_leave(visit);
    if (vector)
        handler(handle, address, vector, context);
    visit = paused ? slot_enter(handle) : (struct visit){0};
    if (!visit.slot)
        return;
    set = visit.slot->set;
    if (*armed == handle + 1)
        component_at(set->contents.component)->cores->resume(set->counters);
    slot_leave(visit);
}

static void on_signal(int number, siginfo_t *details, void *context)
{
    struct thread *thread = thread_current();
    int saved = errno, fd = details->si_code >= POLL_IN && details->si_code <= POLL_HUP ? details->si_fd : -1;

    (void)number;
    for (int i = 0; thread && i < MAX_ARMED_SETS; i++)
        if (thread->armed[i])
            deliver(&thread->armed[i], fd, context);
    errno = saved;
}

static bool is_ours(int number)
{
    struct sigaction current;

    return sigaction(number, NULL, &current) == 0 && current.sa_sigaction == on_signal;
}

int overflow_acquire_signal(void)
{
    struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};

    for (size_t i = 0; users == 0; i++) {
        if (i == sizeof candidates / sizeof *candidates)
            return fail(
                PAPI_ECNFLCT,
                "overflow needs SIGURG or SIGWINCH, and the program handles both; leave one of them at its default");
        sigaction(candidates[i], NULL, &previous);
        if ((previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) &&
            sigaction(candidates[i], &ours, NULL) == 0) {
            chosen = candidates[i];
            break;
        }
    }
    users++;
    for (int i = 0; i < components_count(); i++)
        component_info(i)->hardware_intr_sig = chosen;
    return PAPI_OK;
}

void overflow_release_signal(void)
{
    if (--users == 0 && is_ours(chosen))
        sigaction(chosen, &previous, NULL);
}

int overflow_signal(void)
{
    return chosen;
}

int overflow_check(const struct contents *contents)
{
    const struct scope *scope = &contents->scope;

    for (int i = 0; i < contents->count; i++) {
        const struct trigger *trigger = &contents->members[i].trigger;

        if (trigger->threshold && (scope->attached || scope->cpu >= 0))
            return fail(PAPI_EINVAL, "an attached set cannot overflow, since the signal would interrupt the wrong "
                                     "code; set the overflow in the thread that is counted");
        if (trigger->threshold && !trigger->by_timer && (scope->inherit || scope->granularity != PAPI_GRN_THR))
            return fail(PAPI_ECOMBO, "a counter can interrupt only the one thread that it counts; give each thread a "
                                     "set, or use PAPI_OVERFLOW_FORCE_SW");
    }
    return PAPI_OK;
}

int kernel_tick_ns(void)
{
    struct timespec resolution = {0};

    clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
    return (int)resolution.tv_nsec;
}

int overflow_interval(void)
{
    return interval ? interval : kernel_tick_ns();
}

void overflow_set_interval(int nanoseconds)
{
    interval = nanoseconds;
}

/* By system call: before glibc 2.34 the functions are in another library. */
static int start_timer(struct eventset *set)
{
    const long nanoseconds = overflow_interval(), billion = 1000000000;
    const long times[] = {nanoseconds / billion, nanoseconds % billion, nanoseconds / billion, nanoseconds % billion};
    struct {
        union sigval value;
        int number, notify, tid, padding[12];
    } event = {.number = chosen, .notify = SIGEV_THREAD_ID, .tid = set->thread->tid};
    int timer;

    if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        return fail(PAPI_ESYS, "cannot make the timer for software overflow (%s); raise the limit that ulimit -i shows",
                    strerror(errno));
    set->timer = timer;
    syscall(SYS_timer_settime, timer, 0, times, NULL);
    return PAPI_OK;
}

int overflow_prepare(struct eventset *set)
{
    atomic_int *place = set->thread->armed;
    bool by_timer = false;

    if (!is_ours(chosen))
        return fail(
            PAPI_ECNFLCT,
            "the program has taken over %s, which overflow uses; install that handler before the first PAPI_overflow",
            chosen == SIGURG ? "SIGURG" : "SIGWINCH");
    while (*place)
        if (++place == set->thread->armed + MAX_ARMED_SETS)
            return fail(PAPI_ECOUNT, "a thread runs at most %d sets that overflow; stop one", MAX_ARMED_SETS);
    for (int i = 0; i < set->contents.count; i++) {
        struct trigger *trigger = &set->contents.members[i].trigger;

        trigger->due = trigger->threshold;
        by_timer |= trigger->threshold && trigger->by_timer;
    }
    return by_timer ? start_timer(set) : PAPI_OK;
}

void overflow_arm(struct eventset *set)
{
    atomic_int *place = set->thread->armed;

    while (*place)
        place++;
    *place = set->handle + 1;
}

void overflow_disarm(struct eventset *set)
{
    for (int i = 0; set->thread && i < MAX_ARMED_SETS; i++)
        if (set->thread->armed[i] == set->handle + 1)
            set->thread->armed[i] = 0;
    if (set->timer >= 0)
        syscall(SYS_timer_delete, set->timer);
    set->timer = -1;
}
