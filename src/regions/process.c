#include "regions/process.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "api/implicit.h"
#include "os/error.h"
#include "regions/folder.h"
#include "regions/output.h"

enum { WAIT_STEP_NSEC = 100000, WAIT_STEPS = 50000 };

_Thread_local struct region_thread *region_this_thread;
_Atomic(enum region_phase) region_phase;

/* Taken before the library's lock, and never by a thread that is busy. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holding_lock;
static struct region_thread *threads; /* highest thread id first */
static struct region_thread *ancestors_threads;
static const struct region_thread *forking_thread; /* in a child, the parent's record */
static bool configured;
static pthread_key_t exit_key;
static int hook_error;

static struct launch launch;
static struct timespec program_start;
static pid_t program_pid, measured_pid;

/* Children that are forked before the first region still belong to their parent's run. */
__attribute__((constructor)) static void note_program_start(void)
{
    if (program_pid)
        return;
    program_pid = getpid();
    clock_gettime(CLOCK_REALTIME, &program_start);
}

static int take_lock(void)
{
    int cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    holding_lock = true;
    pthread_mutex_lock(&lock);
    return cancel_state;
}

static void release_lock(int cancel_state)
{
    pthread_mutex_unlock(&lock);
    holding_lock = false;
    pthread_setcancelstate(cancel_state, NULL);
}

/* The wait is bounded, since a signal handler may have left a call for good, or may be the caller. */
static void keep_threads_out(enum region_phase phase)
{
    int steps = 0;

    atomic_store(&region_phase, phase);
    for (struct region_thread *thread = threads; thread; thread = thread->next)
        while (atomic_load(&thread->busy) && thread != region_this_thread && steps++ < WAIT_STEPS)
            nanosleep(&(struct timespec){.tv_nsec = WAIT_STEP_NSEC}, NULL);
}

static void before_shutdown(void)
{
    int cancel_state;

    if (holding_lock)
        return;
    cancel_state = take_lock();
    if (region_phase == PHASE_MEASURING) {
        keep_threads_out(PHASE_PAUSED);
        for (struct region_thread *thread = threads; thread; thread = thread->next)
            region_record_stop(&thread->record);
        atomic_store(&region_phase, PHASE_MEASURING);
    }
    release_lock(cancel_state);
}

static void at_thread_exit(void *unused)
{
    (void)unused;
    if (region_this_thread && region_enter_slowly() == PAPI_OK) {
        region_record_close(&region_this_thread->record);
        region_leave(region_this_thread);
    }
}

/* The parent's records stay reachable but untouched: another thread may have been in the middle of a change. */
static void in_forked_child(void)
{
    struct region_thread **end = &threads;

    while (*end)
        end = &(*end)->next;
    *end = ancestors_threads;
    ancestors_threads = threads;
    threads = NULL;
    if (region_this_thread)
        forking_thread = region_this_thread;
    region_this_thread = NULL;
    pthread_mutex_init(&lock, NULL);
    atomic_store(&region_phase, PHASE_MEASURING);
}

bool region_is_inherited(const char *name)
{
    return forking_thread && name && region_record_find_open(&forking_thread->record, name) &&
           !(region_this_thread && region_record_find_open(&region_this_thread->record, name));
}

static void install_hooks(void)
{
    hook_error = pthread_key_create(&exit_key, at_thread_exit);
    if (!hook_error)
        hook_error = pthread_atfork(NULL, NULL, in_forked_child);
}

static int configure(void)
{
    int status = implicit_init(PAPI_HIGH_LEVEL_INITED);

    if (status < 0 || (status = region_settings_read()) != PAPI_OK)
        return status;
    implicit_before_shutdown(before_shutdown);
    note_program_start();
    launch_identify(&launch, program_pid, program_start);
    folder_set_aside_old(region_settings.directory, &launch, getpid() != program_pid);
    configured = true;
    return PAPI_OK;
}

static int add_thread(void)
{
    struct region_thread *thread = aligned_alloc(_Alignof(struct region_thread), sizeof *thread), **link = &threads;
    int status;

    if (!thread)
        return fail_no_memory();
    memset(thread, 0, sizeof *thread);
    status = pthread_setspecific(exit_key, thread) == 0 ? region_record_create(&thread->record) : fail_no_memory();
    if (status != PAPI_OK) {
        free(thread);
        return status;
    }
    thread->tid = (pid_t)syscall(SYS_gettid);
    while (*link && (*link)->tid > thread->tid)
        link = &(*link)->next;
    thread->next = *link;
    *link = region_this_thread = thread;
    measured_pid = getpid();
    return PAPI_OK;
}

static int enter_locked(void)
{
    int status = PAPI_OK;

    if (region_phase == PHASE_REPORTED)
        return fail(PAPI_EMISC, "the program is exiting, and its regions have already been reported");
    if (!configured)
        status = configure();
    if (status == PAPI_OK && !region_this_thread)
        status = add_thread();
    if (status == PAPI_OK)
        atomic_store(&region_this_thread->busy, true);
    return status;
}

int region_enter_slowly(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno, cancel_state, status;

    if (holding_lock || (region_this_thread && atomic_load(&region_this_thread->busy)))
        return fail(PAPI_EMISC,
                    "a signal handler made a region call in the middle of another; mark regions outside it");
    pthread_once(&once, install_hooks);
    if (hook_error)
        return fail(PAPI_ENOMEM, "no thread key or fork handler is left for the regions: %s", strerror(hook_error));
    cancel_state = take_lock();
    status = enter_locked();
    release_lock(cancel_state);
    errno = saved;
    return status;
}

static void reverse_threads(void)
{
    struct region_thread *rest = threads;

    threads = NULL;
    while (rest) {
        struct region_thread *thread = rest;

        rest = thread->next;
        thread->next = threads;
        threads = thread;
    }
}

/* Later than atexit handlers and C++ destructors, which may still end regions. */
__attribute__((destructor)) static void at_program_exit(void)
{
    int cancel_state;

    if (holding_lock)
        return;
    cancel_state = take_lock();
    if (threads && measured_pid == getpid()) {
        keep_threads_out(PHASE_REPORTED);
        reverse_threads();
        for (struct region_thread *thread = threads; thread; thread = thread->next)
            region_record_close(&thread->record);
        region_output(threads, &launch, measured_pid != program_pid);
    }
    release_lock(cancel_state);
}
