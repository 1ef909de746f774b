#include "regions/life.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "api/implicit.h"
#include "os/error.h"
#include "regions/checkpoints.h"
#include "regions/output.h"
#include "regions/signals.h"
#include "regions/upkeep.h"

enum { MOST_WAIT_MS = 5000 };

static _Thread_local bool is_entering;
static _Thread_local struct region_path *open_at_fork;
static struct region_path *inherited; /* in a child, the innermost region of the thread that forked */
static pthread_key_t exit_key;
static bool has_hooks;
static atomic_bool is_over;
static int exit_status = NO_EXIT_STATUS;

/* A read may call the program or a vendor, so under the lock such sets stay as their thread last read them. */
static void stop_record_under_lock(struct region_record *record)
{
    record->samples.is_frozen = region_settings->events.runs_foreign_code;
    region_record_stop(record);
    record->samples.is_frozen = false;
}

static void before_shutdown(void)
{
    struct region_thread *own;

    region_samples_expect_shutdown();
    if (is_entering || region_holds_lock())
        return;
    if ((own = region_enter())) {
        region_record_stop(&own->record);
        region_leave(own);
    }
    region_lock();
    if (region_process && !is_over) {
        region_pause(region_this_thread, MOST_WAIT_MS);
        for (struct region_thread *thread = region_process->threads; thread; thread = thread->next)
            stop_record_under_lock(&thread->record);
        region_resume();
    }
    region_unlock();
}

static void at_thread_exit(void *unused)
{
    struct region_thread *thread = region_this_thread;

    (void)unused;
    if (thread && (region_enter() || region_enter_slowly() == PAPI_OK)) {
        region_record_close(&thread->record);
        thread->cpu_ns = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        thread->has_ended = true;
        region_leave(thread);
    }
}

static void before_fork(void)
{
    int saved = errno;

    region_memory_prepare();
    region_output_note_fork(true);
    open_at_fork = region_this_thread ? region_this_thread->record.open : inherited;
    errno = saved;
}

static void in_forked_child(void)
{
    inherited = open_at_fork;
    region_forget_parent();
    region_memory_note_fork();
    region_settings_note_fork();
    region_signals_note_fork();
    region_output_note_fork(false);
    exit_status = NO_EXIT_STATUS;
    is_over = false;
}

/* From the start, since a parent need have no regions of its own for its workers' to be reported. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, NULL, in_forked_child);
}

bool region_is_inherited(const char *name)
{
    return inherited && name && region_find_open(inherited, name) &&
           !(region_this_thread && region_find_open(region_this_thread->record.open, name));
}

#ifdef __GLIBC__
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's
extern const ElfW(Ehdr) __ehdr_start __attribute__((weak, visibility("hidden")));
#pragma weak _DYNAMIC

/* Whether this code is in the program itself, or in a library that is never unloaded. */
static bool stays_loaded(void)
{
    if (&__ehdr_start && (uintptr_t)&__ehdr_start + __ehdr_start.e_phoff == getauxval(AT_PHDR))
        return true;
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_FLAGS_1)
            return entry->d_un.d_val & DF_1_NODELETE;
    return false;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

static void note_exit_status(int status, void *unused)
{
    (void)unused;
    exit_status = status & 0xff;
}

/* Such a handler cannot be taken back. */
static void watch_exit_status(void)
{
    if (stays_loaded())
        on_exit(note_exit_status, NULL);
}
#else
static void watch_exit_status(void)
{
}
#endif

static int install_hooks(void)
{
    if (has_hooks)
        return PAPI_OK;
    if (pthread_key_create(&exit_key, at_thread_exit) != 0)
        return fail(PAPI_ENOMEM, "no thread key is left for the regions; delete one with pthread_key_delete");
    has_hooks = true;
    implicit_before_shutdown(before_shutdown);
    watch_exit_status();
    return PAPI_OK;
}

static int too_late(void)
{
    return fail(PAPI_EMISC, "the program is exiting, and its regions have already been reported");
}

/* *is_first tells whether this made the process. */
static int enter_locked(bool *is_first)
{
    int status = is_over ? too_late() : install_hooks();

    if (status == PAPI_OK && !region_process && (status = region_add_process()) == PAPI_OK) {
        *is_first = true;
        region_output_claim();
        if (region_settings->takes_signals)
            region_signals_take();
    }
    if (status == PAPI_OK && !region_this_thread)
        status = pthread_setspecific(exit_key, &exit_key) == 0 ? region_add_this_thread() : fail_no_memory();
    if (status == PAPI_OK)
        atomic_store(&region_this_thread->busy, true);
    return status;
}

int region_check_outside_calls(void)
{
    if (is_entering || region_holds_lock() || (region_this_thread && region_this_thread->busy))
        return fail(PAPI_EMISC, "a signal handler or a callback made a region call in the middle of another; mark "
                                "regions outside it");
    return PAPI_OK;
}

int region_enter_slowly(void)
{
    const struct region_thread *known = region_this_thread;
    long long arrived = known ? ticks_now(known->record.clock->counts_cycles) : 0;
    int saved = errno, cancel_state, status;
    bool is_first = false;

    if ((status = region_check_outside_calls()) != PAPI_OK)
        return status;
    region_signals_finish();
    if (is_over)
        return too_late();
    is_entering = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if ((status = region_settings_read()) == PAPI_OK) {
        region_lock();
        status = enter_locked(&is_first);
        region_unlock();
    }
    if (is_first)
        region_flusher_start();
    if (known && status == PAPI_OK)
        upkeep_skip_wait(&region_this_thread->record, ticks_now(known->record.clock->counts_cycles) - arrived);
    pthread_setcancelstate(cancel_state, NULL);
    is_entering = false;
    errno = saved;
    return status;
}

/* Needs the lock, but lets go of it for samples that may call the program. The pause keeps all others out. */
static void close_records(struct region_process *process)
{
    bool lets_go = process->settings->events.runs_foreign_code;

    region_pause(region_this_thread, MOST_WAIT_MS);
    process->is_closing = true;
    if (lets_go)
        region_unlock();
    for (struct region_thread *thread = process->threads; thread; thread = thread->next) {
        if (thread->busy && thread != region_this_thread)
            continue;
        if (thread->record.open->parent)
            region_samples_take(&thread->record.samples);
        thread->record.samples.is_frozen = true;
    }
    if (lets_go)
        region_lock();
    for (struct region_thread *thread = process->threads; thread; thread = thread->next)
        if (thread->record.samples.is_frozen)
            region_record_close(&thread->record);
}

static void stop_closed_records(const struct region_process *process)
{
    for (struct region_thread *thread = process->threads; thread; thread = thread->next) {
        if (thread->record.samples.is_frozen) {
            thread->record.samples.is_frozen = false;
            region_samples_stop(&thread->record.samples);
        }
    }
}

/* Later than atexit handlers and C++ destructors, which may still end regions. In a plug-in it runs when that is
 * unloaded, and so leaves no handler, thread or key behind. */
__attribute__((destructor)) static void at_program_exit(void)
{
    const struct region_process *process = region_process;

    /* A child that vfork or clone made still has its parent's. */
    if (is_over || is_entering || region_holds_lock() || (process && process->launch.pid != getpid()))
        return;
    region_flusher_stop();
    is_over = true;
    region_lock();
    if (region_process)
        close_records(region_process);
    region_output_at_exit(exit_status);
    if (has_hooks) {
        pthread_key_delete(exit_key);
        region_signals_release();
    }
    has_hooks = false;
    region_unlock();
    if (region_process)
        stop_closed_records(region_process);
}

void region_finish(int status)
{
    exit_status = status & 0xff;
    at_program_exit();
}
