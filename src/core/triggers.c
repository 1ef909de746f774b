#include "core/triggers.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/registry.h"
#include "core/signals.h"

static atomic_int interval;

bool has_triggers(const struct contents *contents)
{
    for (int i = 0; i < contents->count; i++)
        if (contents->members[i].trigger.threshold)
            return true;
    return false;
}

int triggers_check(const struct contents *contents)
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

int triggers_interval(void)
{
    return interval ? interval : kernel_tick_ns();
}

void triggers_set_interval(int nanoseconds)
{
    interval = nanoseconds;
}

/* By system call: before glibc 2.34 the functions are in another library. */
static int start_timer(struct eventset *set)
{
    const long nanoseconds = triggers_interval(), billion = 1000000000;
    const long times[] = {nanoseconds / billion, nanoseconds % billion, nanoseconds / billion, nanoseconds % billion};
    struct {
        union sigval value;
        int number, notify, tid, padding[12];
    } event = {
        .value.sival_ptr = set->thread, .number = signal_in_use(), .notify = SIGEV_THREAD_ID, .tid = set->thread->tid};
    int timer;

    if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        return fail(PAPI_ESYS, "cannot make the timer for software overflow (%s); raise the limit that ulimit -i shows",
                    strerror(errno));
    set->timer = timer;
    syscall(SYS_timer_settime, timer, 0, times, NULL);
    return PAPI_OK;
}

int triggers_prepare(struct eventset *set)
{
    atomic_int *place = set->thread->armed;
    bool by_timer = false;

    if (signal_check_ours() != PAPI_OK)
        return PAPI_ECNFLCT;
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

void triggers_arm(struct eventset *set)
{
    atomic_int *place = set->thread->armed;

    while (*place)
        place++;
    *place = set->handle + 1;
}

void triggers_disarm(struct eventset *set)
{
    for (int i = 0; set->thread && i < MAX_ARMED_SETS; i++)
        if (set->thread->armed[i] == set->handle + 1)
            set->thread->armed[i] = 0;
    if (set->timer >= 0)
        syscall(SYS_timer_delete, set->timer);
    set->timer = -1;
    set->in_handler.mark = NULL;
}

/* The signal is blocked while the handler runs. A plain longjmp leaves it so, but then the handler's frames are gone:
 * the stack is either shorter than it was, or has been written over. */
__attribute__((no_sanitize_address)) static bool is_in_handler(const struct eventset *set)
{
    enum { DEEPEST_HANDLER = 1 << 20 };
    const struct handler_call *call = &set->in_handler;

    return call->mark && call->frame - (uintptr_t)__builtin_frame_address(0) < DEEPEST_HANDLER &&
           *call->mark == (uintptr_t)call->mark && signal_is_blocked();
}

void triggers_note_abandoned(struct eventset *set)
{
    set->in_handler.mark = NULL;
    if (set->timer >= 0)
        return;
    set->losses |= PAPIX_READING_INTERRUPTED;
    component_at(set->contents.component)->cores->resume(set->opened.counters);
}

void triggers_check_handler(struct eventset *set)
{
    if (set->thread == thread_current() && set->in_handler.mark && !is_in_handler(set))
        triggers_note_abandoned(set);
}

void triggers_check_delivery(const struct eventset *set)
{
    static atomic_bool taken, blocked;

    if (signal_check_ours() != PAPI_OK)
        warn_once(&taken, "overflows of event set %d were lost: %s", set->handle, error_text());
    else if (set->thread == thread_current() && !set->in_handler.mark && signal_is_pending() && signal_is_blocked())
        warn_once(
            &blocked,
            "overflows of event set %d were lost: its thread keeps signal %d blocked; unblock it, or name another "
            "in PAPI_OVERFLOW_SIGNAL",
            set->handle, signal_in_use());
}
