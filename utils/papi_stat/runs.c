#include "utils/papi_stat/runs.h"

#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "utils/common/command.h"
#include "utils/metrics/readable.h"

#define SECOND 1000000000LL
#define WATCH_PERIOD (SECOND / 20) /* between looks at a process that is not our child */

static long long now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct run {
    int pass;
    long long begin, last_read, end;
    long long ticks;
    struct cpu_times before, after;
};

static void read_counters(struct runs *runs, struct run *run, bool last)
{
    runs->failed |= !counters_read(runs->counters, run->pass, run->end - run->last_read, last);
    run->last_read = run->end;
    if (runs->interval_nsec)
        report_interval(runs->report, run->pass, (double)(run->end - run->begin) / SECOND);
}

static bool begin_run(struct runs *runs, struct run *run)
{
    const struct target *target = runs->counters->target;
    struct child *child = &runs->child;

    if (target->command && !child_fork(child, target->command))
        return false;
    runs->failed = !counters_start(runs->counters, run->pass, target->kind == TARGET_COMMAND ? child->pid : 0);
    if (target->command)
        runs->stop_signal = signals_wait(&(struct child){0}, 0);
    if (runs->failed || runs->stop_signal) {
        if (target->command)
            child_abandon(child);
        child->status = runs->failed ? STATUS_OWN_FAILURE : STATUS_SIGNAL_BASE + runs->stop_signal;
        return false;
    }
    target_sample(target, &run->before);
    run->after = run->before;
    run->ticks = PAPI_get_real_cyc();
    run->begin = run->last_read = run->end = now();
    return !target->command || child_release(child, target->command[0]);
}

/* An interval that was missed, as when papi_stat was stopped, joins the next. */
static long long next_interval(const struct runs *runs, const struct run *run)
{
    if (!runs->interval_nsec)
        return LLONG_MAX;
    return run->last_read + runs->interval_nsec - (run->last_read - run->begin) % runs->interval_nsec;
}

static void await_end(struct runs *runs, struct run *run)
{
    const struct target *target = runs->counters->target;
    bool shows_progress = !target->command && !runs->interval_nsec;

    for (;;) {
        long long wait = next_interval(runs, run) - now();
        long long longest = target->kind == TARGET_PROCESS ? WATCH_PERIOD : SECOND;
        int signal = signals_wait(&runs->child, wait < 0 ? 0 : wait < longest ? wait : longest);

        run->end = now();
        if (signal)
            runs->stop_signal = signal;
        runs->target_exited = target->kind == TARGET_PROCESS && !target_sample(target, &run->after);
        if ((target->command ? child_ended(&runs->child) : signal != 0) || runs->target_exited)
            return;
        if (run->end >= next_interval(runs, run))
            read_counters(runs, run, false);
        if (shows_progress)
            progress("Counting %.40s for %lld s; Ctrl-C ends it", target->label, (run->end - run->begin) / SECOND);
    }
}

static void keep_times(struct results *results, const struct run *run)
{
    series_add(&results->wall, (long double)(run->end - run->begin));
    series_add(&results->ticks, (long double)run->ticks);
    series_add(&results->user, (run->after.user - run->before.user) * SECOND);
    series_add(&results->system, (run->after.system - run->before.system) * SECOND);
}

/* The kernel takes the counters from a process that gains privilege. The coverage shows that only for the first exec.
 */
static void note_unseen_work(const struct runs *runs, const struct run *run)
{
    const struct counters *counters = runs->counters;
    double counted = (double)counters->witnessed_nsec / SECOND, used = run->after.user + run->after.system;

    if (counters->witness == PAPI_NULL)
        return;
    if (counters->target->kind == TARGET_PROCESS && counted == 0)
        results_note(counters->results, "The process did not run while it was counted.");
    if (counters->target->kind == TARGET_COMMAND && (counted == 0 || used > 2 * counted + 0.05))
        results_note(counters->results,
                     "The counters saw %s of the command's %s of CPU time. The kernel does not let them follow a "
                     "program that is set-uid, set-gid or unreadable; count such a program as its owner.",
                     readable_time(counted * SECOND).text, readable_time(used * SECOND).text);
}

/* Gives whether more runs may follow. One that is cut short would spoil a mean, so only the first is kept anyway. */
static bool run_once(struct runs *runs, int pass)
{
    struct results *results = runs->counters->results;
    const struct target *target = runs->counters->target;
    struct run run = {.pass = pass};
    bool first = !results->wall.size;

    if (!begin_run(runs, &run))
        return false;
    await_end(runs, &run);
    run.ticks = PAPI_get_real_cyc() - run.ticks;
    read_counters(runs, &run, true);
    target_sample(target, &run.after);
    if (target->kind == TARGET_COMMAND)
        run.after = (struct cpu_times){seconds_of(runs->child.usage.ru_utime), seconds_of(runs->child.usage.ru_stime)};

    bool whole = !runs->stop_signal && !runs->child.signal && !runs->target_exited && !runs->failed;
    for (int i = 0; i < results->count; i++)
        if (results->events[i].pass == pass)
            result_end_run(&results->events[i], whole || first);
    if (whole || first)
        keep_times(results, &run);
    if (first)
        note_unseen_work(runs, &run);
    return whole;
}

/* Whole lines, and few: the command may be writing to the same terminal. */
static void show_progress(const struct runs *runs, long long done, long long total)
{
    static long long shown;
    const struct results *results = runs->counters->results;

    if (total == 1 || (done && now() - shown < SECOND) || !isatty(STDERR_FILENO))
        return;
    shown = now();
    if (done)
        notice("run %lld of %lld, about %s left", done + 1, total,
               readable_time((double)results->wall.mean * (double)(total - done)).text);
    else
        notice("run 1 of %lld", total);
}

/* An open pipe that nobody writes to, as under ssh or a batch system, is no cause for a note. */
static bool input_is_pipe_in_use(void)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    struct stat file;

    return fstat(STDIN_FILENO, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) &&
           poll(&input, 1, 0) == 1;
}

static void note_ending(const struct runs *runs, long long total, bool statuses_differ)
{
    struct results *results = runs->counters->results;

    if (runs->child.signal)
        results_note(results, "The command was killed by signal %d (%s).", runs->child.signal,
                     strsignal(runs->child.signal));
    else if (statuses_differ)
        results_note(results, "The runs did not all end with the same status, so their work may differ.");
    else if (runs->status)
        results_note(results, "The command ended with status %d.", runs->status);
    if (runs->target_exited)
        results_note(results, "The process exited%s.", runs->child.pid ? " before the command ended" : "");
    if (results->wall.size < total)
        results_note(results, "The counts are from %d of the %lld runs.", results->wall.size, total);
    if (total > 1 && input_is_pipe_in_use())
        results_note(results, "Standard input is a pipe, so what one run read the next did not get; a file is given "
                              "to each run whole.");
}

void runs_measure(struct runs *runs)
{
    struct results *results = runs->counters->results;
    long long total = (long long)runs->repeats * results->passes;
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    bool statuses_differ = false, go_on = true;

    signals_hold(runs->counters->target->command != NULL);
    for (long long done = 0; done < total && go_on; done++) {
        if (done && input_start >= 0)
            lseek(STDIN_FILENO, input_start, SEEK_SET);
        show_progress(runs, done, total);
        go_on = run_once(runs, (int)(done % results->passes));
        statuses_differ |= done && go_on && runs->child.status != runs->status;
        if (runs->child.status)
            runs->status = runs->child.status;
    }
    note_ending(runs, total, statuses_differ);
}

int runs_finish(struct runs *runs)
{
    while (!child_ended(&runs->child))
        signals_wait(&runs->child, SECOND);
    if (runs->failed)
        return STATUS_OWN_FAILURE;
    return runs->child.status ? runs->child.status : runs->status;
}
