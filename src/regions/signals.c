#include "regions/signals.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "regions/output.h"

/* Times are in milliseconds after the signal. */
enum {
    RETRY_MS = 1,
    LOCK_WAIT_MS = 600,
    THREAD_WAIT_MS = 200,
    RANKS_WAIT_MS = 900,
    SAMPLING_UNTIL_MS = 950,
    DEATH_MS = 1800,
    KILL_MS = 2000
};
enum { MILLISECOND = 1000000 };
enum stage { STAGE_WAITING, STAGE_LOCKING, STAGE_SAMPLING, STAGE_WRITING };

static const struct fatal_signal {
    int number;
    const char *name;
} fatal_signals[] = {{SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}, {SIGHUP, "SIGHUP"}, {SIGXCPU, "SIGXCPU"}, {0, NULL}};

static _Atomic(const struct fatal_signal *) caught;
static atomic_llong caught_at_ns;
static atomic_int stage, timer = -1;
static atomic_uintptr_t writer;
static atomic_bool came_from_parent;

static long long elapsed_ms(void)
{
    long long since = caught_at_ns;

    return since ? (clock_nanoseconds(CLOCK_MONOTONIC) - since) / MILLISECOND : 0;
}

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
}

/* By system calls, since libc's timer_create may allocate. */
static int make_timer(int number)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
    int id;

    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &id) == 0 ? id : -1;
}

static void set_timer(int id, long long first_ms, long every_ms)
{
    long first = first_ms > 0 ? (long)first_ms : 1;
    const long times[4] = {every_ms / 1000, every_ms % 1000 * MILLISECOND, first / 1000, first % 1000 * MILLISECOND};

    syscall(SYS_timer_settime, id, 0, times, NULL);
}

static void unblock(int number)
{
    sigset_t one;

    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

static void die_of(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    unblock(number);
    raise(number);
}

/* By its id, since a thread's first use of a loaded library's thread-local storage allocates. */
static const struct region_thread *busy_self(void)
{
    pid_t tid = (pid_t)syscall(SYS_gettid);

    for (const struct region_thread *thread = region_process->threads; thread; thread = thread->next)
        if (thread->busy && thread->tid == tid)
            return thread;
    return NULL;
}

static bool move_on(int from, int to)
{
    return atomic_compare_exchange_strong(&stage, &from, to);
}

/* A launcher may kill the other ranks as soon as one has died. Open MPI does, and after a second in any case. */
static void wait_for_other_ranks(const struct launch *launch)
{
    while (launch->ranks != 1 && !launch->is_forked && elapsed_ms() < RANKS_WAIT_MS)
        nap();
}

/* That is how a pool, such as Python's, sends its workers home when they have nothing left to do. */
static bool is_idle_worker_dismissed(const struct region_process *process)
{
    for (const struct region_thread *thread = process->threads; thread; thread = thread->next)
        if (thread->record.open->parent)
            return false;
    return process->launch.is_forked && caught->number == SIGTERM && came_from_parent;
}

static void write_and_die(void)
{
    writer = arch_thread();
    region_output_at_signal(is_idle_worker_dismissed(region_process) ? NULL : caught->name);
    wait_for_other_ranks(&region_process->launch);
    die_of(caught->number);
}

/* Returns if another thread has taken over. */
static void lock_sample_and_write(void)
{
    bool has_lock;

    writer = arch_thread();
    set_timer(timer, SAMPLING_UNTIL_MS - elapsed_ms(), DEATH_MS - SAMPLING_UNTIL_MS);
    unblock(caught->number);
    /* Its holder may be writing a large checkpoint, which is then the best that there is. */
    while (!(has_lock = region_try_lock()) && elapsed_ms() < DEATH_MS)
        nap();
    if (!has_lock || region_process->is_reported)
        die_of(caught->number);
    region_pause(busy_self(), THREAD_WAIT_MS);
    stage = STAGE_SAMPLING;
    if (elapsed_ms() < SAMPLING_UNTIL_MS)
        region_view_sample(region_process);
    if (move_on(STAGE_SAMPLING, STAGE_WRITING))
        write_and_die();
}

/* The thread would have died at the signal, so it does not go back to the program. */
static void wait_for_death(void)
{
    while (elapsed_ms() < DEATH_MS)
        nap();
    die_of(caught->number);
}

static void go_on_dying(void)
{
    bool is_inside = busy_self() || region_holds_lock();

    if (elapsed_ms() >= DEATH_MS)
        die_of(caught->number);
    if (elapsed_ms() >= SAMPLING_UNTIL_MS && move_on(STAGE_SAMPLING, STAGE_WRITING))
        write_and_die();
    if (stage != STAGE_WAITING && writer == arch_thread())
        return;
    if (is_inside && (stage != STAGE_WAITING || region_holds_lock() || (timer >= 0 && elapsed_ms() < LOCK_WAIT_MS))) {
        region_is_paused = true; /* so that its next call comes to region_signals_finish */
        return;
    }
    if (move_on(STAGE_WAITING, STAGE_LOCKING))
        lock_sample_and_write();
    wait_for_death();
}

static void on_signal(int number, siginfo_t *info, void *context);

static bool is_ours(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_sigaction == on_signal;
}

/* Or by the program, whose workers may be the children of a fork server. There is no info if the program has put this
 * handler back with signal(). */
static bool was_sent_by_parent(const struct launch *launch, int number, const siginfo_t *info)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && (action.sa_flags & SA_SIGINFO) && info &&
           info->si_code == SI_USER && (info->si_pid == getppid() || info->si_pid == launch->program_pid);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    const struct region_process *process = region_process;
    const struct fatal_signal *fatal = fatal_signals, *none = NULL;
    int saved = errno;

    (void)context;
    while (fatal->number && fatal->number != number)
        fatal++;
    /* Otherwise a handler of the program's has called this one, and decides what follows. */
    if (fatal->number && is_ours(number)) {
        if (!process || process->launch.pid != getpid()) {
            die_of(number);
        } else {
            if (atomic_compare_exchange_strong(&caught, &none, fatal)) {
                came_from_parent = was_sent_by_parent(&process->launch, number, info);
                caught_at_ns = clock_nanoseconds(CLOCK_MONOTONIC);
                set_timer(make_timer(SIGKILL), KILL_MS, 0); /* no handler runs in a thread that waits for a disk */
                timer = make_timer(number);
                set_timer(timer, RETRY_MS, RETRY_MS);
            }
            go_on_dying();
        }
    }
    errno = saved;
}

void region_signals_finish(void)
{
    sigset_t all;

    if (!caught)
        return;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    go_on_dying();
}

/* The default action of a container's first process is to ignore them. */
void region_signals_take(void)
{
    struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK}, old;

    sigfillset(&ours.sa_mask);
    for (const struct fatal_signal *fatal = fatal_signals; fatal->number && getpid() != 1; fatal++)
        if (sigaction(fatal->number, NULL, &old) == 0 && old.sa_handler == SIG_DFL &&
            sigaction(fatal->number, &ours, &old) == 0 && old.sa_handler != SIG_DFL)
            sigaction(fatal->number, &old, NULL); /* another thread was quicker */
}

void region_signals_release(void)
{
    for (const struct fatal_signal *fatal = fatal_signals; fatal->number; fatal++)
        if (is_ours(fatal->number))
            sigaction(fatal->number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (caught)
        die_of(caught->number);
}

void region_signals_note_fork(void)
{
    caught = NULL;
    caught_at_ns = 0;
    stage = STAGE_WAITING;
    timer = -1;
}
