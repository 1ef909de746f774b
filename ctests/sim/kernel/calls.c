/* What every call into the scripted kernel passes: the lock, the tally and the injected failure. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/kernel/state.h"

struct sim sim = {.descriptor_limit = SIM_MAX_EVENTS, .page_limit = SIM_MAX_EVENTS};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sigset_t callers_signals;

void sim_panic(const char *format, ...)
{
    va_list arguments;

    fputs("    scripted kernel: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs("\n", stderr);
    abort();
}

/* As in a real kernel, no signal handler runs in the middle of a call. */
void sim_lock(void)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&lock);
    callers_signals = before;
}

void sim_unlock(void)
{
    sigset_t before = callers_signals;

    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int sim_enter(enum sim_call call)
{
    if (!sim_hardware.booted)
        sim_panic("no machine: call sim_boot or set SIM_MACHINE");
    sim_lock();
    sim.calls[call]++;
    return ++sim.all_calls == sim.failing_call ? -sim.failing_errno : 0;
}

uint64_t sim_next_id(void)
{
    static uint64_t last;

    return ++last;
}
