#include "regions/view.h"

#include <string.h>

#include "regions/results.h"

/* Not on the stack, which may be a small one for signals. */
static struct region_view the_view;
static struct reading unfinished_values[MAX_COLUMNS];
static union {
    struct region_entry entry;
    char room[sizeof(struct region_entry) + MAX_COLUMNS * sizeof(struct reading)];
} shown;
static struct region_spread shown_spreads[MAX_COLUMNS + 1];

/* A read that runs a vendor's or the program's code is left to the thread itself. Its latest sample is then too old. */
void region_view_sample(struct region_process *process)
{
    for (struct region_thread *thread = process->threads; thread; thread = thread->next) {
        struct region_samples *samples = &thread->record.samples;

        if (thread->busy || !thread->record.open->parent)
            continue;
        if (!process->settings->events.runs_foreign_code)
            region_samples_take(samples);
        thread->is_sampled = true;
    }
}

/* Thread ids wrap round, and the main thread's is the first. */
static bool comes_before(const struct region_thread *one, const struct region_thread *other, pid_t pid)
{
    return (unsigned)(one->tid - pid) < (unsigned)(other->tid - pid);
}

static struct region_thread *merge(struct region_thread *one, struct region_thread *other, pid_t pid)
{
    struct region_thread *first = NULL, **end = &first;

    while (one && other) {
        struct region_thread **taken = comes_before(other, one, pid) ? &other : &one;

        *end = *taken;
        end = &(*taken)->next_shown;
        *taken = *end;
    }
    *end = one ? one : other;
    return first;
}

/* qsort may allocate. runs[i] holds 2^i threads or none. */
static struct region_thread *sorted(const struct region_process *process)
{
    struct region_thread *runs[32] = {0}, *all = NULL;

    for (struct region_thread *thread = process->threads; thread; thread = thread->next) {
        struct region_thread *run = thread;
        int i = 0;

        thread->next_shown = NULL;
        for (; runs[i]; runs[i++] = NULL)
            run = merge(run, runs[i], process->launch.pid);
        runs[i] = run;
    }
    for (size_t i = 0; i < sizeof runs / sizeof runs[0]; i++)
        all = merge(all, runs[i], process->launch.pid);
    return all;
}

static void weigh_threads(struct region_view *view)
{
    view->cpu_ns = clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - view->process->flusher_cpu_ns;
    view->unwatched_cpu_ns = view->others_cpu_ns = view->cpu_ns;
    for (struct region_thread *thread = view->threads; thread; thread = thread->next_shown) {
        struct timespec used;

        if (!thread->has_ended && clock_gettime(thread->cpu_clock, &used) == 0)
            thread->cpu_ns = used.tv_sec * 1000000000LL + used.tv_nsec;
        view->unwatched_cpu_ns -= thread->cpu_ns;
        view->others_cpu_ns -= thread->record.is_main ? thread->cpu_ns : 0;
    }
}

static void mark_open_paths(const struct region_thread *thread, bool is_open)
{
    for (struct region_path *path = thread->record.open; path->parent; path = path->parent)
        path->is_shown_open = is_open;
}

static void find_counted(struct region_view *view, const struct region_thread *thread)
{
    for (const struct region_entry *kept = thread->record.entries; kept; kept = kept->next) {
        const struct region_entry *entry = region_view_entry(view, thread, kept);

        view->has_entries |= entry != NULL;
        for (int i = 0; entry && i < view->width; i++)
            view->is_counted[i] =
                view->is_counted[i] || reading_quality(region_view_reading(view, entry, i)) != QUALITY_NOT_COUNTED;
    }
}

/* When a process that has ended was last heard of. */
static long long last_ticks(const struct region_process *process)
{
    long long last = 0;

    for (const struct region_thread *thread = process->threads; thread; thread = thread->next) {
        const struct region_record *record = &thread->record;

        last = record->latest->began > last ? record->latest->began : last;
        last = record->samples.now_ticks > last ? record->samples.now_ticks : last;
    }
    return last;
}

const struct region_view *region_view_open(struct region_process *process, bool is_own)
{
    struct region_view *view = memset(&the_view, 0, sizeof the_view);

    view->process = process;
    view->columns = process->columns;
    view->width = process->settings->events.column_count;
    view->scale = region_clock_scale(&process->clock);
    view->now_ticks = is_own ? ticks_now(process->clock.counts_cycles) : last_ticks(process);
    view->threads = sorted(process);
    if (is_own && !process->settings->counts_process)
        weigh_threads(view);
    for (struct region_thread *thread = view->threads; thread; thread = thread->next_shown) {
        thread->is_sampled &= is_own;
        mark_open_paths(thread, true);
        find_counted(view, thread);
    }
    return view;
}

void region_view_close(const struct region_view *view)
{
    for (struct region_thread *thread = view->threads; thread; thread = thread->next_shown) {
        mark_open_paths(thread, false);
        thread->is_sampled = false;
    }
}

bool region_view_unfinished(const struct region_view *view, const struct region_thread *thread,
                            const struct region_path *path, struct unfinished_call *call)
{
    const struct region_samples *samples = &thread->record.samples;

    if (path->cut_off)
        *call = (struct unfinished_call){path->ended, path->result_ticks, path->result};
    if (path->cut_off || !path->is_shown_open)
        return path->cut_off;
    region_call_so_far(path, view->columns, view->width, thread->is_sampled ? samples->now : NULL, unfinished_values);
    for (int i = 0; view->process->settings->events.runs_foreign_code && i < view->width; i++)
        unfinished_values[i].flags |= PAPIX_READING_INTERRUPTED;
    *call = (struct unfinished_call){view->now_ticks, region_call_ticks(path, view->now_ticks), unfinished_values};
    return true;
}

const struct region_entry *region_view_entry(const struct region_view *view, const struct region_thread *thread,
                                             const struct region_entry *entry)
{
    size_t width = (size_t)view->width;
    struct unfinished_call call;

    if (entry != entry->path->entry || !region_view_unfinished(view, thread, entry->path, &call))
        return entry->calls > 0 ? entry : NULL; /* a signal came in the middle of its begin */
    if (entry->calls > 0 && !entry->spreads)
        return entry; /* or of its end */
    memcpy(shown.room, entry, sizeof *entry + width * sizeof *entry->values);
    if (entry->spreads)
        shown.entry.spreads = memcpy(shown_spreads, entry->spreads, (width + 1) * sizeof *shown_spreads);
    region_entry_add(&shown.entry, view->columns, view->width, entry->path->began, call.ticks, call.values);
    shown.entry.faults[FAULT_LEFT_OPEN]++;
    return &shown.entry;
}

/* Calls that were read as bare counts had their counters all the time. */
struct reading region_view_reading(const struct region_view *view, const struct region_entry *entry, int column)
{
    struct reading reading = entry->values[column];
    long long exact_ns = ticks_times(entry->ticks - entry->timed_ticks, view->scale.nsec);

    reading.wanted_ns += exact_ns;
    reading.running_ns += exact_ns;
    return reading;
}
