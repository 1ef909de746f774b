#include "regions/checkpoints.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "regions/messages.h"
#include "regions/output.h"
#include "regions/upkeep.h"

enum { MOST_WAIT_MS = 1000, LONGEST_NAP_NS = 500000000, SHORTEST_PAUSE_NS = 1000000 };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

static pthread_t flusher;
static _Atomic(pid_t) flushers_pid;
static atomic_int is_stopping;

bool region_write_checkpoint(void)
{
    if (!region_process) {
        region_output_checkpoint();
        return true;
    }
    if (region_process->is_reported || region_process->is_closing)
        return false;
    region_pause(NULL, MOST_WAIT_MS);
    region_view_sample(region_process);
    region_output_checkpoint();
    region_resume();
    return true;
}

bool region_checkpoint_if_due(struct region_thread *thread)
{
    struct region_process *process = region_process;
    long long age = region_clock_check(&process->clock), due = process->checkpoint_due_ns;
    struct own_work work;
    bool goes_on;

    if (age < due || !atomic_compare_exchange_strong(&process->checkpoint_due_ns, &due, LLONG_MAX))
        return true;
    work = upkeep_begin(&thread->record);
    region_leave(thread);
    region_lock();
    goes_on = region_write_checkpoint();
    atomic_store(&thread->busy, goes_on);
    region_unlock();
    if (!goes_on) {
        pthread_setcancelstate(work.cancel_state, NULL);
        return false;
    }
    age = region_clock_check(&process->clock);
    process->checkpoint_due_ns = age + age / 2;
    upkeep_end(&thread->record, work, STRETCH_SHARED_SOURCES);
    return true;
}

/* If main has called pthread_exit, the program ends with its last thread, which must not be this one. */
static bool is_last_thread(void)
{
    struct process_status status;

    return launch_read_status(getpid(), &status) && status.state == 'Z' && status.threads <= 2;
}

static bool sleep_until(long long due)
{
    for (long long left; !is_stopping && (left = due - clock_nanoseconds(CLOCK_MONOTONIC)) > 0;) {
        const long nap[2] = {0, left < LONGEST_NAP_NS ? (long)left : LONGEST_NAP_NS}; /* the kernel's timespec */

        syscall(SYS_futex, &is_stopping, FUTEX_WAIT_PRIVATE, 0, nap, NULL, 0);
        if (is_last_thread())
            return false;
    }
    return !is_stopping;
}

/* The next report must be whole before this one is too old, but the program gets at least half of the time. */
static void *flush_now_and_then(void *unused)
{
    long long period = region_settings->flush_ns, began = clock_nanoseconds(CLOCK_MONOTONIC), took = 0;

    (void)unused;
    for (;;) {
        long long pause = period - period / 10 - 3 * took;

        pause = pause > took ? pause : took;
        if (!sleep_until(began + took + (pause > SHORTEST_PAUSE_NS ? pause : SHORTEST_PAUSE_NS)))
            return NULL;
        began = clock_nanoseconds(CLOCK_MONOTONIC);
        region_clock_check(&region_process->clock);
        region_process->flusher_cpu_ns = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        region_lock();
        region_write_checkpoint();
        region_unlock();
        region_process->flusher_cpu_ns = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        took = clock_nanoseconds(CLOCK_MONOTONIC) - began;
    }
}

void region_flusher_start(void)
{
    sigset_t all, before;
    int error;

    if (!region_settings->flush_ns)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    error = pthread_create(&flusher, NULL, flush_now_and_then, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) {
        region_warn("PAPI_HL_FLUSH is ignored, because its thread cannot start: %s", strerror(error));
        return;
    }
    flushers_pid = getpid();
    region_process->checkpoint_due_ns = LLONG_MAX;
}

void region_flusher_stop(void)
{
    if (atomic_exchange(&flushers_pid, 0) != getpid() || pthread_equal(flusher, pthread_self()))
        return;
    is_stopping = true;
    syscall(SYS_futex, &is_stopping, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    pthread_join(flusher, NULL);
}
