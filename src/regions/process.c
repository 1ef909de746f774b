#include "regions/process.h"

#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/error.h"
#include "os/mutex.h"
#include "regions/paths.h"

enum { WAIT_STEP_NSEC = 100000, MILLISECOND = 1000000, SECOND = 1000000000 };

_Atomic(struct region_process *) region_process;
_Thread_local struct region_thread *region_this_thread;
atomic_int region_is_paused;

static struct mutex lock;
static atomic_uintptr_t holder;
static int holders_cancel_state;

static struct timespec program_start;
static pid_t program_pid;

/* The first process's records stay reachable in its descendants, for the sake of leak checkers. */
static struct region_process *volatile first_ancestor;

/* Children that are forked before the first region still belong to their parent's run. */
__attribute__((constructor)) static void note_program_start(void)
{
    if (program_pid)
        return;
    program_pid = getpid();
    clock_gettime(CLOCK_REALTIME, &program_start);
}

int region_join_run(pid_t pid, long long started_ns)
{
    note_program_start();
    if (region_process || program_pid != getpid())
        return fail(PAPI_EISRUN, "this process is part of a run already; join before the first region or fork");
    if (pid != program_pid)
        region_settings_take_command_of(pid);
    program_pid = pid;
    program_start = (struct timespec){(time_t)(started_ns / SECOND), (long)(started_ns % SECOND)};
    return PAPI_OK;
}

void region_lock(void)
{
    int cancel_state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    mutex_lock(&lock);
    holder = arch_thread();
    holders_cancel_state = cancel_state;
}

bool region_try_lock(void)
{
    return mutex_try(&lock);
}

void region_unlock(void)
{
    int cancel_state = holders_cancel_state;

    holder = 0;
    mutex_unlock(&lock);
    pthread_setcancelstate(cancel_state, NULL);
}

bool region_holds_lock(void)
{
    return holder == arch_thread();
}

static void copy_columns(struct region_process *process)
{
    const struct region_events *events = &process->settings->events;
    const struct region_plan *plan = region_plan;

    memcpy(process->columns, events->columns, (size_t)events->column_count * sizeof *events->columns);
    for (int i = 0; i < events->column_count; i++) {
        process->columns[i].type = plan->sources[i].type;
        if (plan->sources[i].counter != COUNTER_AWAITED)
            process->columns[i].awaited = NULL;
    }
}

int region_add_process(void)
{
    const struct region_settings *settings = region_settings;
    size_t columns_size = (size_t)settings->events.column_count * sizeof(struct region_column);
    struct region_process *process = region_memory_for_records(sizeof *process + columns_size);
    struct process_status status = {0};

    if (!process)
        return fail_no_memory();
    process->settings = settings;
    process->columns = (struct region_column *)(process + 1);
    copy_columns(process);
    process->single_calls = settings->entry_budget;
    process->trace_bytes = settings->trace_bytes;
    process->checkpoint_due_ns = settings->checkpoint_ns ? settings->checkpoint_ns : LLONG_MAX;
    region_clock_start(&process->clock);
    note_program_start();
    launch_identify(&process->launch, program_pid, program_start);
    folder_join_own_run(settings->directory, &process->launch);
    launch_read_status(process->launch.pid, &status);
    process->start = status.start;
    region_family_join(&process->family);
    region_process = process;
    return PAPI_OK;
}

int region_add_this_thread(void)
{
    struct region_process *process = region_process;
    struct region_thread *thread = region_memory_for_records(sizeof *thread);
    int status;

    if (!thread)
        return fail_no_memory();
    thread->tid = (pid_t)syscall(SYS_gettid);
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
    thread->record.is_main = thread->tid == process->launch.pid;
    thread->record.clock = &process->clock;
    thread->record.single_calls.budget = &process->single_calls;
    thread->record.trace_bytes.budget = &process->trace_bytes;
    if ((status = region_record_create(&thread->record, process->columns)) != PAPI_OK)
        return status;
    thread->next = process->threads;
    process->threads = region_this_thread = thread;
    return PAPI_OK;
}

void region_pause(const struct region_thread *own, int most_wait_ms)
{
    long long deadline = clock_nanoseconds(CLOCK_MONOTONIC) + (long long)most_wait_ms * MILLISECOND;

    atomic_store(&region_is_paused, true);
    for (struct region_thread *thread = region_process->threads; thread; thread = thread->next)
        while (atomic_load(&thread->busy) && thread != own && clock_nanoseconds(CLOCK_MONOTONIC) < deadline)
            nanosleep(&(struct timespec){.tv_nsec = WAIT_STEP_NSEC}, NULL);
}

void region_resume(void)
{
    atomic_store(&region_is_paused, false);
}

/* The parent's records are left untouched: another thread may have been in the middle of a change. */
void region_forget_parent(void)
{
    if (!first_ancestor)
        first_ancestor = region_process;
    region_process = NULL;
    region_this_thread = NULL;
    region_main_place = NULL;
    region_is_paused = false;
    lock = (struct mutex){0};
    holder = 0;
}
