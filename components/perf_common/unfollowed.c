#include "components/perf_common/unfollowed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "os/kernel.h"

/* The fields of /proc/PID/stat, counted from 1. Each time is rounded down to a tick. */
enum { STATE = 3, UTIME = 14, STIME, CUTIME, CSTIME, NUM_THREADS = 20, SLACK_TICKS = 5 };
enum { MANY_THREADS = 32 };

struct task_times {
    struct used_time own, children;
    long long threads;
};

static bool read_times(const struct watch *watch, const char *path, struct task_times *times)
{
    long long fields[NUM_THREADS + 1] = {0};
    char text[400];
    const char *at = kernel_read_file(path, text, sizeof text) > 0 ? strrchr(text, ')') : NULL;

    for (int field = STATE; field <= NUM_THREADS && at; field++)
        if ((at = strchr(at, ' ')))
            fields[field] = strtoll(++at, NULL, 10);
    times->own = (struct used_time){fields[UTIME] * watch->tick_ns, (fields[UTIME] + fields[STIME]) * watch->tick_ns};
    times->children =
        (struct used_time){fields[CUTIME] * watch->tick_ns, (fields[CUTIME] + fields[CSTIME]) * watch->tick_ns};
    times->threads = fields[NUM_THREADS];
    return at;
}

static struct used_time plus(struct used_time one, int sign, struct used_time other)
{
    return (struct used_time){one.user_ns + sign * other.user_ns, one.all_ns + sign * other.all_ns};
}

static struct used_time followed_part(const struct watch *watch, const struct task_times *times)
{
    return plus(times->own, watch->children, times->children);
}

void watch_prepare(struct watch *watch, const struct request *request)
{
    const struct scope *scope = &request->scope;
    pid_t pid = scope->attached ? scope->attached : getpid();
    clockid_t clock;

    /* Only a process's first thread has a clock that others may read, and only that one outlives an exec. */
    if (request->trial || !(scope->attached || scope->inherit) || clock_getcpuclockid(pid, &clock) != 0)
        return;
    *watch = (struct watch){.is_on = true,
                            .is_attached = scope->attached,
                            .inherits = scope->inherit,
                            .is_process = scope->granularity == PAPI_GRN_PROC,
                            .start_on_exec = request->start_on_exec,
                            .pid = pid,
                            .tick_ns = 1000000000 / sysconf(_SC_CLK_TCK)};
    snprintf(watch->process_file, sizeof watch->process_file, "/proc/%d/stat", pid);
    snprintf(watch->thread_file, sizeof watch->thread_file, "/proc/%d/task/%d/stat", pid, pid);
    snprintf(watch->children_file, sizeof watch->children_file, "/proc/%d/task/%d/children", pid, pid);
}

/* The pid of the only child in a list of children, 0 if it has none, and -1 if it has more or cannot be read. */
static long only_child(const char *path)
{
    char text[32], *rest;

    if (kernel_read_file(path, text, sizeof text) < 0)
        return -1;
    long pid = strtol(text, &rest, 10);
    return strtol(rest, NULL, 10) ? -1 : pid;
}

/* Threads and children that exist already are not inherited, so their time must not be expected. An exec ends the other
 * threads. */
void watch_restart(struct watch *watch)
{
    struct task_times times, ours;

    if (!watch->is_on)
        return;
    watch->has_missed = false;
    watch->seen_ns = 0;
    bool is_known = read_times(watch, watch->process_file, &times),
         is_alone = is_known && (times.threads == 1 || watch->start_on_exec);
    watch->is_dear = is_known && times.threads > MANY_THREADS;
    watch->all_threads = watch->is_process || (is_alone && watch->inherits);
    watch->children = is_alone && watch->inherits && (watch->start_on_exec || only_child(watch->children_file) == 0);
    if (is_known && !watch->all_threads)
        is_known = watch->is_attached && read_times(watch, watch->thread_file, &times);
    watch->before = is_known ? followed_part(watch, &times) : (struct used_time){-1, -1};
    watch->is_only_child = watch->children && watch->is_attached &&
                           only_child("/proc/thread-self/children") == watch->pid &&
                           read_times(watch, "/proc/self/stat", &ours) && ours.threads == 1;
    if (watch->is_only_child)
        watch->ours_before = ours.children;
}

bool watch_is_due(struct watch *watch)
{
    long second = watch->is_dear ? (long)(kernel_clock_ns() / 1000000000) : 0;

    return !watch->is_dear || atomic_exchange(&watch->looked_at, second) != second;
}

struct used_time watch_used(const struct watch *watch)
{
    struct task_times times;

    if (watch->before.all_ns < 0)
        return (struct used_time){0};
    if (read_times(watch, watch->all_threads ? watch->process_file : watch->thread_file, &times))
        return plus(followed_part(watch, &times), -1, watch->before);
    if (watch->is_only_child && read_times(watch, "/proc/self/stat", &times))
        return plus(plus(times.children, -1, watch->ours_before), -1, watch->before);
    return (struct used_time){0};
}

/* The counters miss part of the kernel's work for any process, above all at its exit, but none of its user time. */
bool watch_judge(struct watch *watch, struct used_time used, long long seen_ns)
{
    long long seen = watch->seen_ns + seen_ns, slack = SLACK_TICKS * watch->tick_ns;

    if (used.user_ns > seen + seen / 20 + slack || used.all_ns > 2 * seen + slack)
        watch->has_missed = true;
    return watch->has_missed;
}
