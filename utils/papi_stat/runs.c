#include "utils/papi_stat/runs.h"

#include <limits.h>
#include <math.h>

#include "os/clock.h"
#include "os/error.h"
#include "utils/common/command.h"
#include "utils/papi_stat/attach.h"
#include "utils/papi_stat/cpus.h"
#include "utils/papi_stat/notes.h"

#define SECOND 1000000000LL
#define WATCH_PERIOD (SECOND / 20) /* between looks at a target that is not our child */
#define LEVEL_PERIOD (SECOND / 10) /* between the samples that a level's mean is of */

struct run {
    long long begin, last_interval, last_read, end;
    long long ticks;
    struct cpu_times before;
};

static long long now(void)
{
    return clock_nanoseconds(CLOCK_MONOTONIC);
}

static long long least(long long one, long long other)
{
    return one < other ? one : other;
}

struct place_to_count runs_place(const struct target *target, enum split split)
{
    if (target_is_cpus(target))
        return cpus_place(target, split);
    if (target->kind == TARGET_CGROUP)
        return (struct place_to_count){.kind = PLACE_CGROUP, .id = target->cgroup};
    return (struct place_to_count){.kind = target->kind == TARGET_COMMAND ? PLACE_COMMAND : PLACE_PROCESS,
                                   .with_children = target->with_children};
}

static int cover_target(struct runs *runs)
{
    struct posts *posts = &runs->posts;
    const struct target *target = posts->target;
    struct post_order order = {runs_place(target, posts->split), .takes = TAKES_ALL};

    if (target_is_cpus(target))
        return cpus_cover(posts);
    if (target->task_count)
        return attach_to_tasks(posts);
    if (target->kind == TARGET_COMMAND)
        order.place.id = runs->launcher.child.pid;
    return posts_add(posts, &order);
}

static bool begin_run(struct runs *runs, struct run *run)
{
    struct target *target = runs->posts.target;
    struct launcher *launcher = &runs->launcher;

    if (!launcher_fork(launcher))
        return false;
    runs->failed = cover_target(runs) != PAPI_OK;
    if (runs->failed)
        notice("cannot count %s: %s", target->label, error_text());
    if (target->command)
        launcher->stop_signal = signals_wait(&(struct child){0}, 0);
    if (runs->failed || launcher->stop_signal) {
        if (target->command)
            child_abandon(&launcher->child);
        launcher->child.status = runs->failed ? STATUS_OWN_FAILURE : STATUS_SIGNAL_BASE + launcher->stop_signal;
        return false;
    }
    if (target->kind != TARGET_COMMAND)
        run->before = target_times(target);
    posts_begin(&runs->posts);
    runs->report->origin_nsec = clock_nanoseconds(CLOCK_REALTIME);
    run->ticks = PAPI_get_real_cyc();
    run->begin = run->last_interval = run->last_read = run->end = now();
    return !target->command || child_release(&launcher->child, target->command[0]);
}

static void end_interval(struct runs *runs, struct run *run)
{
    struct results *results = runs->posts.results;

    results->seconds = (double)(run->end - run->begin) / SECOND;
    results->interval_seconds = (double)(run->end - run->last_interval) / SECOND;
    run->last_interval = run->end;
    if (runs->interval_nsec)
        report_interval(runs->report);
    results_end_interval(results);
}

/* Intervals end on a grid from the run's beginning. One that was missed, as when papi_stat was stopped, joins the
 * next. */
static long long next_interval(const struct runs *runs, const struct run *run)
{
    if (!runs->interval_nsec)
        return LLONG_MAX;
    return run->last_interval + runs->interval_nsec - (run->last_interval - run->begin) % runs->interval_nsec;
}

/* How long the counters may go unread. Half of a wrap's time allows for being woken late. */
static long long reading_period(const struct measure_plan *plan)
{
    long long period = plan->read_every_ns ? plan->read_every_ns / 2 : LLONG_MAX / 2;

    for (int i = 0; i < plan->counter_count; i++)
        if (plan->counters[i].type.kind == PAPIX_KIND_LEVEL || plan->counters[i].type.scope == PAPIX_SCOPE_PROCESS)
            period = least(period, LEVEL_PERIOD);
    return period;
}

static void await_end(struct runs *runs, struct run *run)
{
    struct target *target = runs->posts.target;
    long long period = reading_period(&runs->posts.results->selection->plan), last_look = run->begin;
    bool is_watched = target->task_count || target->kind == TARGET_CGROUP;

    for (;;) {
        long long due = least(next_interval(runs, run), run->last_read + period);
        long long wait = least(due, is_watched ? last_look + WATCH_PERIOD : run->end + SECOND) - now();
        bool is_over = launcher_wait(&runs->launcher, wait < 0 ? 0 : wait);

        run->end = now();
        if (is_watched && (is_over || run->end >= last_look + WATCH_PERIOD)) {
            runs->target_ended = target_has_ended(target);
            last_look = run->end;
        }
        if (is_over || runs->target_ended)
            return;
        if (run->end >= due) {
            posts_read(&runs->posts);
            run->last_read = run->end;
        }
        if (run->end >= next_interval(runs, run))
            end_interval(runs, run);
        if (!target->command && !runs->interval_nsec)
            progress("Counting %.40s for %lld s; Ctrl-C ends it", target->label, (run->end - run->begin) / SECOND);
    }
}

static struct cpu_times times_of_run(const struct runs *runs, const struct run *run)
{
    const struct launcher *launcher = &runs->launcher;

    if (runs->posts.target->kind == TARGET_COMMAND)
        return (struct cpu_times){true, timeval_seconds(launcher->child.usage.ru_utime) + launcher->orphans_user,
                                  timeval_seconds(launcher->child.usage.ru_stime) + launcher->orphans_system};
    struct cpu_times after = target_times(runs->posts.target);
    struct cpu_times used = {true, after.user - run->before.user, after.system - run->before.system};

    /* A descendant that has left the family takes its time with it. */
    used.are_known = after.are_known && run->before.are_known && used.user > -1e-3 && used.system > -1e-3;
    used.user = round(fmax(used.user, 0) * 1e6) / 1e6;
    used.system = round(fmax(used.system, 0) * 1e6) / 1e6;
    return used;
}

static void keep_run(struct results *results, const struct run *run, struct cpu_times times)
{
    results_keep_run(results);
    series_add(&results->wall, (long double)(run->end - run->begin));
    series_add(&results->pass_wall[results->pass], (long double)(run->end - run->begin));
    series_add(&results->ticks, (long double)run->ticks);
    if (!times.are_known)
        return;
    series_add(&results->user, times.user * SECOND);
    series_add(&results->system, times.system * SECOND);
}

/* Gives whether more runs may follow. One that is cut short would spoil a mean, so only the first is kept anyway. */
static bool count_run(struct runs *runs, struct run *run)
{
    struct results *results = runs->posts.results;
    const struct target *target = runs->posts.target;
    struct launcher *launcher = &runs->launcher;

    await_end(runs, run);
    run->ticks = PAPI_get_real_cyc() - run->ticks;
    posts_read(&runs->posts);
    launcher_end_run(launcher, target->kind == TARGET_COMMAND && target->with_children);
    end_interval(runs, run);

    bool is_whole = !launcher->stop_signal && !launcher->child.signal && !runs->target_ended;
    if (is_whole || !results->wall.size)
        keep_run(results, run, times_of_run(runs, run));
    return is_whole;
}

/* The last run's counters are left to the exit, which closes thousands much faster. */
static bool run_once(struct runs *runs, int pass)
{
    struct run run = {0};

    posts_close(&runs->posts);
    results_begin_run(runs->posts.results, pass);
    return begin_run(runs, &run) && count_run(runs, &run);
}

static void note_end_of_target(const struct runs *runs)
{
    const struct target *target = runs->posts.target;
    const char *when = runs->launcher.child.pid ? " before the command ended" : "";

    if (runs->target_ended && target->kind == TARGET_CGROUP)
        note("The control group was removed%s.", when);
    else if (runs->target_ended && target->task_count == 1)
        note("The %s exited%s.", target->kind == TARGET_THREADS ? "thread" : "process", when);
    for (int i = 0; i < target->task_count && target->task_count > 1; i++) {
        char id[16];

        snprintf(id, sizeof id, "%d", (int)target->tasks[i].task.id);
        if (target->tasks[i].is_gone || target->tasks[i].task.has_exited)
            note_about("Exited while it was counted:", id, "the counts go up to its end");
    }
}

void runs_measure(struct runs *runs)
{
    const struct target *target = runs->posts.target;
    const struct results *results = runs->posts.results;
    int passes = results->selection->plan.passes;
    long long total = (long long)runs->repeats * passes;

    launcher_prepare(&runs->launcher, target->command, total);
    if (target->kind == TARGET_COMMAND && target->with_children)
        launcher_adopt_orphans();
    for (long long done = 0; done < total && run_once(runs, (int)(done % passes));)
        done++;
    launcher_end(&runs->launcher, results->wall.size);
    note_end_of_target(runs);
}
