#include "utils/papi_report/merge.h"

#include <stdlib.h>
#include <string.h>

#include "utils/papi_report/entries.h"

enum { MAX_COMMAND_WORDS = 64 };

struct merge {
    struct run *run;
    struct report *report;
    bool all_partial;
    struct region **main_regions; /* for each node of the first thread */
    json_t *main_names;           /* name to region id, or to 0 if the name stands at several points of the tree */
};

static bool fits_role(const struct run *run, struct report *report, const char *name, enum role role, size_t *count)
{
    size_t index = index_at(run->event_indexes, name);

    *count += !index;
    if (index && run->quantities[index].role != role)
        snprintf(report->problem, sizeof report->problem, "%.100s is another kind of event in the files before it",
                 name);
    return !report->problem[0];
}

static bool events_fit(const struct run *run, struct report *report)
{
    json_t *ratios = json_object_get(report->header, "ratio_definitions"), *ratio;
    size_t count = json_object_size(run->event_indexes);
    const char *name;

    for (size_t i = FIRST_EVENT_COLUMN; i < report->column_count; i++)
        if (report->columns[i].role != ROLE_MEAN)
            fits_role(run, report, report->columns[i].name, report->columns[i].role, &count);
    json_object_foreach(ratios, name, ratio)
    {
        fits_role(run, report, name, ROLE_RATIO, &count);
    }
    if (count > MAX_EVENTS)
        snprintf(report->problem, sizeof report->problem, "with it the run would have more than %d events", MAX_EVENTS);
    return !report->problem[0];
}

static size_t source_of(struct run *run, const struct report *report, const struct definition *event,
                        const char *origin)
{
    bool of_process = event->scope <= PAPIX_SCOPE_PROCESS && !event->source[0];
    size_t source;
    char *key;

    if (event->scope == PAPIX_SCOPE_THREAD)
        return 0;
    key = text_format("%s\n%s\n%s\n%lld %lld", origin, text_at(report->header, "host"), event->source,
                      of_process ? report->rank : 0, of_process ? report->pid : 0);
    if (!(source = index_at(run->sources, key)))
        set_index(run->sources, key, source = json_object_size(run->sources) + 1);
    free(key);
    return source;
}

static void add_events(struct run *run, struct report *report, struct process *process, const char *origin)
{
    bool counts_process = strcmp(text_at(report->header, "region_scope"), "process") == 0;
    size_t *indexes = array_of(report->column_count, sizeof *indexes);

    for (size_t i = FIRST_EVENT_COLUMN; i < report->column_count; i++) {
        struct definition *event = &report->columns[i];

        if (counts_process && event->scope == PAPIX_SCOPE_THREAD)
            event->scope = PAPIX_SCOPE_PROCESS;
        indexes[i] = event->role == ROLE_MEAN ? indexes[i - 1] + 1 : run_add_event(run, event);
    }
    process->column_count = report->column_count;
    process->use_count = run->quantity_count;
    process->uses = array_of(process->use_count, sizeof *process->uses);
    for (size_t i = 0; i < process->use_count; i++)
        process->uses[i].column = i < EXCLUSIVE_TIME    ? TIME_COLUMN
                                  : i == EXCLUSIVE_TIME ? EXCLUSIVE_COLUMN
                                                        : NO_QUANTITY;
    for (size_t i = FIRST_EVENT_COLUMN; i < report->column_count; i++)
        process->uses[indexes[i]] = (struct column_use){i, source_of(run, report, &report->columns[i], origin)};
    free(indexes);
}

/* An uncounted event has no kind to go by, so it becomes a quantity only when no other file has counted it. */
static void add_events_without_columns(struct run *run, const struct report *report)
{
    json_t *ratios = json_object_get(report->header, "ratio_definitions"), *object;
    json_t *uncounted = json_object_get(report->header, "uncounted_events");
    const char *name;

    json_object_foreach(ratios, name, object)
    {
        run_add_ratio(run, name, object);
    }
    json_object_foreach(uncounted, name, object)
    {
        if (json_object_size(run->uncounted) < MAX_EVENTS && !json_object_get(run->uncounted, name))
            json_object_set(run->uncounted, name, object);
    }
}

/* papi_stat's own repeats. Ranks are taken to vary independently. */
static void add_repeats(struct run *run, const struct report *report)
{
    json_t *spreads = json_object_get(json_object_get(report->header, "stat"), "spread"), *spread;
    const char *name;

    json_object_foreach(spreads, name, spread)
    {
        size_t index = strcmp(name, "real_time_nsec") == 0 ? THREAD_TIME : index_at(run->event_indexes, name);
        double runs = (double)number_in(json_object_get(spread, "runs"));
        double variance = pow((double)number_in(json_object_get(spread, "stddev")), 2);
        struct quantity *quantity = &run->quantities[index], *elapsed = &run->quantities[ELAPSED_TIME];

        if (!index || !(runs > 1 && runs < 1e9) || !isfinite(variance))
            continue;
        quantity->repeats = quantity->repeats > 0 ? fmin(quantity->repeats, runs) : runs;
        quantity->variance += variance;
        if (index == THREAD_TIME) {
            elapsed->repeats = quantity->repeats;
            elapsed->variance = fmax(elapsed->variance, variance);
        }
    }
}

static void add_settings(struct run *run, const struct report *report)
{
    static const char *const keys[SETTINGS] = {"cpu_info", "domain", "cpus", "region_scope"};
    const char *const unsaid[SETTINGS] = {NULL, NULL, report->version > 1 ? "any" : NULL, "thread"};

    for (size_t i = 0; i < SETTINGS; i++) {
        const char *setting = json_string_value(report_key(report, keys[i]));

        if (!setting || !setting[0])
            setting = report->thread_count > 0 ? unsaid[i] : NULL;
        if (setting && !run->settings[i])
            run->settings[i] = text_copy(setting);
    }
}

static void add_identity(struct run *run, const struct report *report, struct process *process)
{
    const json_t *words = json_object_get(report->header, "command");
    const char *host = text_at(report->header, "host");
    char rank[32], *command = NULL;

    for (size_t i = 0; i < MAX_COMMAND_WORDS && json_is_string(json_array_get(words, i)); i++)
        text_append(&command, " ", line_at(words, i));
    if (!run->name) {
        run->name = text_copy(text_at(report->header, "run"));
        run->command = text_copy(command ? command : "");
        run->expected_ranks = report->ranks;
    }
    run->commands_differ |= strcmp(run->command, command ? command : "") != 0;
    free(command);
    snprintf(rank, sizeof rank, "%lld", report->rank);
    add_count(run->ranks, rank, 1);
    if (host[0])
        add_count(run->hosts, host, 1);
    process->host = host[0] ? json_object_iter_key(json_object_iter_at(run->hosts, host)) : "";
}

static void add_process_key(struct run *run, long long rank, long double pid, bool has_report)
{
    char *key = text_format("%lld %.0Lf", rank, pid);

    if (has_report || !json_object_get(run->children, key))
        json_object_set_new(run->children, key, json_boolean(has_report));
    free(key);
}

static void add_ending(struct run *run, const struct report *report)
{
    const json_t *lost = json_object_get(report->header, "lost_processes");
    const char *cut_short = text_at(report->header, "cut_short");
    long double status = number_in(report_key(report, "exit_status"));
    char *ending = NULL;

    if (strcmp(cut_short, "checkpoint") == 0)
        ending = text_copy("left only a checkpoint: still running, crashed or killed");
    else if (cut_short[0])
        ending = text_format("cut short by %s", cut_short);
    else if (!isnan(status) && status != 0)
        ending = text_format("failed with the exit status %.0Lf", status);
    if (ending)
        add_count(run->endings, ending, 1);
    run->ended_well &= !ending && status == 0;
    free(ending);
    add_process_key(run, report->rank, (long double)report->pid, true);
    for (size_t i = 0; i < json_array_size(lost); i++)
        add_process_key(run, report->rank, number_in(json_array_get(lost, i)), false);
}

/* Gives whether threads without regions did a real share of the process's work. */
static bool add_unwatched(struct run *run, const struct report *report)
{
    const json_t *unwatched = json_object_get(report->header, "unwatched");
    long double part = number_in(json_object_get(unwatched, "cpu_nsec"));
    long double whole = number_in(json_object_get(unwatched, "process_cpu_nsec"));

    if (!(part >= 0 && whole > 0))
        return false;
    run->unwatched_nsec += part;
    run->process_cpu_nsec += whole;
    return part >= REAL_SHARE * whole;
}

static void add_texts(struct run *run, const struct report *report)
{
    const json_t *notes = report_key(report, "notes");
    const char *metrics = text_at(report->header, "metric_definitions");

    for (size_t i = 0; i < json_array_size(notes); i++)
        if (line_at(notes, i)[0])
            run_note(run, "%s", line_at(notes, i));
    if (metrics[0] && json_array_size(run->stored_metrics) == 0)
        add_line(run->stored_metrics, text_copy(metrics));
}

/* A worker starts with no region open. Its top region goes under the one that the main thread was in; but if the main
 * thread had already entered the same region, as in a parallel loop, the two are one. Older files do not say where the
 * main thread was, so there it joins the main thread's one region of that name. */
static struct region *region_of_worker(const struct merge *merge, const struct node *node)
{
    const struct report *report = merge->report;
    struct run *run = merge->run;
    const struct entry_node *under =
        report->main_entry_count > 0 && report->threads[0].number == 0
            ? bsearch(&node->under, report->main_entries, report->main_entry_count, sizeof *under, by_entry_number)
            : NULL;
    size_t joined = report->version < 2 ? index_at(merge->main_names, node->name) : 0;
    struct region *above = under ? merge->main_regions[under->node] : run->regions[0];

    for (struct region *open = above; open->parent; open = open->parent)
        if (strcmp(open->name, node->name) == 0)
            return open;
    return joined ? run->regions[joined] : run_add_region(run, above, node->name);
}

static struct region *region_of(struct merge *merge, const struct thread *thread, const struct node *node,
                                struct region *const *regions)
{
    struct run *run = merge->run;
    bool is_first = thread == merge->report->threads;
    struct region *region;

    if (run->flat)
        return run_add_region(run, run->regions[0], node->name);
    if (node->parent == NO_NODE && !is_first)
        return region_of_worker(merge, node);
    region = run_add_region(run, node->parent == NO_NODE ? run->regions[0] : regions[node->parent], node->name);
    if (is_first && merge->report->thread_count > 1 && merge->report->version < 2)
        set_index(merge->main_names, node->name, json_object_get(merge->main_names, node->name) ? 0 : region->id);
    return region;
}

static bool is_inside_itself(const struct thread *thread, const struct node *node)
{
    for (size_t above = node->parent; above != NO_NODE; above = thread->nodes[above].parent)
        if (thread->nodes[above].name == node->name)
            return true;
    return false;
}

static struct value joined_value(const struct definition *column, struct value one, struct value other,
                                 const double *times, const double *calls)
{
    const double *weights = column->role == ROLE_MEAN ? calls : times;
    struct sum sum = {0};

    sum_add(&sum, one, weights[0]);
    sum_add(&sum, other, weights[1]);
    if (column->role == ROLE_TIME || column->role == ROLE_TOTAL)
        return sum_total(&sum, column->gaps == GAPS_STAY ? GAPS_STAY : GAPS_EXTEND, column->floating);
    if (column->role == ROLE_MEAN && is_counted(one) && is_counted(other))
        return sum_grade(&sum, (one.number * calls[0] + other.number * calls[1]) / fmax(calls[0] + calls[1], 1));
    return sum_grade(&sum, is_counted(other) ? other.number : one.number);
}

static void join_calls(struct share *share, const struct calls *more, size_t width)
{
    if (!more) {
        calls_free(share->timed);
        share->timed = NULL;
    }
    for (size_t i = 0; share->timed && i < more->count; i++)
        memcpy(add_call(share->timed, more->calls[i], width), more->values + i * width, width * sizeof *more->values);
}

/* Two call paths of one thread can be one region. What a region spent inside itself is in its values already. */
static void join_share(struct share *share, const struct node *node, const struct report *report, bool recursive)
{
    const double times[] = {share->values[TIME_COLUMN].rounded, node->values[TIME_COLUMN].rounded};
    const double calls[] = {share->calls, node->calls};

    for (size_t i = 0; i < report->column_count; i++)
        if (!recursive || i == EXCLUSIVE_COLUMN)
            share->values[i] = pack_value(joined_value(&report->columns[i], unpack_value(share->values[i]),
                                                       unpack_value(node->values[i]), times, calls));
    if (!recursive)
        join_calls(share, node->timed, report->column_count);
    share->calls += node->calls;
}

static void add_share(struct merge *merge, struct region *region, const struct thread *thread, struct node *node)
{
    uint32_t serial = (uint32_t)merge->run->thread_count;

    if (region->share_count > 0 && region->shares[region->share_count - 1].thread == serial) {
        join_share(&region->shares[region->share_count - 1], node, merge->report,
                   merge->run->flat && is_inside_itself(thread, node));
    } else {
        region->shares = with_room(region->shares, region->share_count, sizeof *region->shares);
        region->shares[region->share_count++] =
            (struct share){.thread = serial, .calls = node->calls, .values = node->values, .timed = node->timed};
        node->timed = NULL;
    }
    region->shares[region->share_count - 1].partial |= node->partial || merge->all_partial;
}

static void add_fault(struct run *run, const struct fault *fault, struct region *const *regions)
{
    struct share *share;

    if (fault->node == NO_NODE) {
        char *description = fault->name ? text_format("%s of '%s'", fault->kind, fault->name) : text_copy(fault->kind);

        add_count(run->loose_faults, description, fault->count);
        free(description);
        return;
    }
    share = &regions[fault->node]->shares[regions[fault->node]->share_count - 1];
    if (!share->faults)
        share->faults = json_object();
    add_count(share->faults, fault->kind, fault->count);
}

static void add_thread(struct merge *merge, struct thread *thread)
{
    struct run *run = merge->run;
    struct region **regions = array_of(thread->node_count, sizeof(struct region *));

    for (size_t i = 0; i < thread->node_count; i++) {
        regions[i] = region_of(merge, thread, &thread->nodes[i], regions);
        add_share(merge, regions[i], thread, &thread->nodes[i]);
    }
    for (size_t i = 0; i < thread->fault_count; i++)
        add_fault(run, &thread->faults[i], regions);
    for (size_t i = 0; i < thread->trace.count; i++)
        thread->trace.calls[i].node = regions[thread->trace.calls[i].node]->id;
    run->calls_not_traced += (long double)thread->calls_not_traced;
    run->threads = with_room(run->threads, run->thread_count, sizeof *run->threads);
    run->threads[run->thread_count++] =
        (struct run_thread){run->process_count, thread->number,      thread->tid,   thread->label,
                            thread->trace,      thread->trace_width, thread->values};
    thread->values = NULL;
    thread->label = NULL;
    thread->trace = (struct calls){0};
    if (merge->main_regions)
        free(regions);
    else
        merge->main_regions = regions;
}

bool run_merge(struct run *run, struct report *report, const char *path, const char *origin)
{
    struct process process = {.rank = report->rank, .pid = report->pid, .time_origin = report->time_origin};
    struct merge merge = {.run = run, .report = report};

    if (!events_fit(run, report))
        return false;
    process.path = text_copy(path);
    process.trace_events = json_incref(json_object_get(report->header, "trace_events"));
    add_events(run, report, &process, origin);
    add_events_without_columns(run, report);
    add_repeats(run, report);
    add_identity(run, report, &process);
    add_settings(run, report);
    add_ending(run, report);
    add_texts(run, report);
    merge.all_partial = add_unwatched(run, report) && !report->marks_entries;
    merge.main_names = json_object();
    for (size_t i = 0; i < report->thread_count; i++)
        add_thread(&merge, &report->threads[i]);
    run->processes = with_room(run->processes, run->process_count, sizeof process);
    run->processes[run->process_count++] = process;
    json_decref(merge.main_names);
    free(merge.main_regions);
    return true;
}
