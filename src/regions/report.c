#include "regions/report.h"

#include <stdio.h>
#include <string.h>

#include "regions/entries.h"

enum { REPORT_FORMAT = 2 };

static void put_if_any(struct json_output *out, const char *key, const char *text)
{
    if (text && *text)
        json_put_text(out, key, text);
}

static void put_flag(struct json_output *out, const char *key, bool is_set)
{
    put_if_any(out, key, is_set ? "yes" : NULL);
}

/* folder.c looks for these near the start. */
static void put_identity(struct json_output *out, const struct launch *launch)
{
    json_put_whole(out, "tally_format", REPORT_FORMAT);
    json_put_text(out, "run", launch->run);
    json_put_whole(out, "rank", launch->rank);
    if (launch->ranks)
        json_put_whole(out, "ranks", launch->ranks);
    json_put_text(out, "process", launch->process);
    json_put_text(out, "started", launch->started);
    json_put_text(out, "host", launch->host);
    json_put_whole(out, "pid", launch->pid);
    put_flag(out, "copy", launch->is_copy);
}

static void put_program(struct json_output *out, const struct region_report *report)
{
    const struct region_view *view = report->view;
    const struct region_settings *settings = view->process->settings;

    json_open_line(out, "command", '[');
    for (size_t at = 0; at < settings->command_size; at += strlen(settings->command + at) + 1)
        json_put_text(out, NULL, settings->command + at);
    json_close(out);
    json_put_whole(out, "time_origin_nsec", view->process->clock.unix_origin_nsec);
    put_if_any(out, "cut_short", report->cut_short);
    if (report->exit_status != NO_EXIT_STATUS)
        json_put_whole(out, "exit_status", report->exit_status);
    put_if_any(out, "region_scope", settings->counts_process ? "process" : NULL);
    if (view->has_entries && view->unwatched_cpu_ns > 0) {
        json_open_line(out, "unwatched", '{');
        json_put_whole(out, "cpu_nsec", view->unwatched_cpu_ns);
        json_put_whole(out, "process_cpu_nsec", view->cpu_ns);
        json_close(out);
    }
    json_open(out, "notes", '[');
    put_if_any(out, NULL, report->note);
    put_if_any(out, NULL, settings->events.metric_fault);
    json_close(out);
}

static void put_machine(struct json_output *out, const struct region_settings *settings)
{
    bool user = settings->domain & PAPI_DOM_USER, kernel = settings->domain & PAPI_DOM_KERNEL;
    char version[32];

    snprintf(version, sizeof version, "%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION),
             PAPI_VERSION_REVISION(PAPI_VERSION), PAPI_VERSION_INCREMENT(PAPI_VERSION));
    if (settings->domain > 0)
        json_put_text(out, "domain", user && kernel ? "all" : kernel ? "kernel" : "user");
    json_put_text(out, "papi_version", version);
    json_put_text(out, "cpu_info", settings->cpu.name);
    json_put_whole(out, "max_cpu_rate_mhz", settings->max_mhz);
    json_put_whole(out, "min_cpu_rate_mhz", settings->min_mhz);
}

static void put_type(struct json_output *out, const struct event_type *type)
{
    json_put_text(out, "component", type->component_name);
    if (type->kind != PAPIX_KIND_RATIO)
        json_put_text(out, "type", type->kind == PAPIX_KIND_LEVEL ? "instant" : "delta");
    json_put_text(out, "kind", kind_name(type->kind));
    json_put_text(out, "scope", scope_name(type->scope));
    if (type->number != PAPI_DATATYPE_INT64)
        json_put_text(out, "number", type->number == PAPI_DATATYPE_FP64 ? "floating" : "unsigned");
    put_if_any(out, "units", type->unit);
    put_flag(out, "tied", type->is_tied);
}

static void put_definitions(struct json_output *out, const struct region_view *view)
{
    json_open(out, "event_definitions", '{');
    json_keep(out);
    for (int i = 0; i < view->width; i++) {
        const struct region_column *column = &view->columns[i];

        if (!view->is_counted[i])
            continue;
        json_open_line(out, column->key, '{');
        put_type(out, &column->type);
        put_flag(out, "multiplexed", column->multiplexed);
        put_flag(out, "term", column->is_term);
        put_if_any(out, "error", column->error);
        json_close(out);
    }
    json_close(out);
}

const char *region_report_why_uncounted(const struct region_view *view, int column)
{
    const struct region_column *event = &view->columns[column];

    if (view->is_counted[column] || !view->has_entries)
        return NULL;
    if (event->error || event->awaited)
        return event->error ? event->error : event->awaited;
    if (event->type.is_tied)
        return "it is tied to a CPU or a kind of core on which no region ran";
    if (event->multiplexed)
        return "no region lasted until its turn on a counter; list fewer events, or mark longer regions";
    return "it could not be read in any region";
}

/* The first of its terms that has no count, or -1. */
static int uncounted_term(const struct region_view *view, const struct region_ratio *ratio)
{
    for (int i = 0; i < ratio->term_count; i++)
        if (!view->is_counted[ratio->terms[i]])
            return ratio->terms[i];
    return -1;
}

static void put_ratios(struct json_output *out, const struct region_view *view)
{
    json_open(out, "ratio_definitions", '{');
    for (const struct region_ratio *ratio = view->process->settings->events.ratios; ratio; ratio = ratio->next) {
        if (uncounted_term(view, ratio) >= 0)
            continue;
        json_open_line(out, ratio->name, '{');
        put_type(out, &ratio->type);
        json_put_text(out, "formula", ratio->formula);
        json_open(out, "terms", '[');
        for (int i = 0; i < ratio->term_count; i++)
            json_put_text(out, NULL, view->columns[ratio->terms[i]].key);
        json_close(out);
        json_close(out);
    }
    json_close(out);
}

static void put_error(struct json_output *out, const char *key, const char *reason)
{
    json_open_line(out, key, '{');
    put_if_any(out, "error", reason);
    json_close(out);
}

static void put_uncounted(struct json_output *out, const struct region_view *view)
{
    const struct region_events *events = &view->process->settings->events;

    json_open(out, "uncounted_events", '{');
    for (const struct region_refusal *refusal = events->refusals; refusal; refusal = refusal->next)
        put_error(out, refusal->name, refusal->reason);
    for (int i = 0; i < view->width; i++)
        if (!view->columns[i].is_term)
            put_error(out, view->columns[i].key, region_report_why_uncounted(view, i));
    for (const struct region_ratio *ratio = events->ratios; ratio; ratio = ratio->next)
        if (uncounted_term(view, ratio) >= 0)
            put_error(out, ratio->name, region_report_why_uncounted(view, uncounted_term(view, ratio)));
    json_close(out);
}

static void put_metrics(struct json_output *out, const struct region_events *events)
{
    static const char separators[] = ",; \t\r\n\"'";

    put_if_any(out, "metric_definitions", events->metric_definitions);
    json_open_line(out, "metric_groups", '[');
    for (const char *at = events->metric_groups; at && *(at += strspn(at, separators)); at += strcspn(at, separators))
        json_put_part(out, NULL, at, strcspn(at, separators));
    json_close(out);
}

static void put_threads(struct json_output *out, const struct region_view *view)
{
    long long number = 0;

    json_open_line(out, "trace_events", '[');
    for (int i = 0; view->process->settings->trace_bytes && i < view->width; i++)
        if (view->is_counted[i])
            json_put_text(out, NULL, view->columns[i].key);
    json_close(out);
    json_open(out, "threads", '{');
    json_keep(out);
    for (const struct region_thread *thread = view->threads; thread; thread = thread->next_shown) {
        json_open_numbered(out, number++, false);
        region_write_thread(out, view, thread);
        json_close(out);
    }
    json_close(out);
}

int region_report_write(int file, const void *report)
{
    static struct json_output out;
    const struct region_view *view = ((const struct region_report *)report)->view;

    json_output_begin(&out, file);
    put_identity(&out, &view->process->launch);
    put_program(&out, report);
    put_machine(&out, view->process->settings);
    put_definitions(&out, view);
    put_ratios(&out, view);
    put_uncounted(&out, view);
    put_metrics(&out, &view->process->settings->events);
    put_threads(&out, view);
    return json_output_end(&out);
}
