/* The summary in the format of docs/report-format.md, and intervals as lines before it. Every number is a string. */
#include "utils/common/json.h"

#include "utils/papi_stat/report.h"

#ifdef HAVE_JANSSON
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/papi_stat/notes.h"
#include "utils/papi_stat/words.h"

/* The objects of the document that have a key for each event. */
struct tables {
    json_t *definitions, *ratios, *uncounted, *entry, *spread;
    json_t *coverage, *lower_bounds, *extremes, *means, *fractions;
    bool has_shared_source;
};

static json_t *whole(long double number)
{
    return json_sprintf("%.0Lf", number);
}

static json_t *number_of(long double number, const struct event_type *type)
{
    return json_string(plain_number(number, type).text);
}

static json_t *share(double coverage)
{
    return json_sprintf("%.6f", coverage_for_print(coverage, 1e-6));
}

/* Takes over the value, and leaves out one that has nothing to say. */
static void put_filled(json_t *object, const char *key, json_t *value)
{
    if (json_object_size(value) || json_array_size(value))
        json_put(object, key, value);
    else
        json_decref(value);
}

static void write_line(FILE *stream, json_t *document)
{
    json_dumpf(document, stream, JSON_COMPACT | JSON_ENSURE_ASCII);
    fputc('\n', stream);
    json_decref(document);
}

static void put_metrics(json_t *object, const struct results *results, const struct sheet *sheet, enum period period)
{
    json_t *values = json_object(), *estimates = json_array();
    struct metric_result result;

    for (int i = 0; i < results->selection->metric_count; i++) {
        const char *name = results->selection->metrics[i].name;

        if (!metric_figure(results, sheet, i, period, &result) || result.quality == QUALITY_NOT_COUNTED)
            continue;
        json_put(values, name, json_sprintf("%.12g", result.value));
        if (result.quality != QUALITY_EXACT)
            json_array_append_new(estimates, json_text(name));
    }
    json_put(object, "metrics", values);
    put_filled(object, "estimated_metrics", estimates);
}

static void put_sheet(json_t *object, const struct results *results, const struct sheet *sheet, enum period period)
{
    const struct selection *selection = results->selection;
    json_t *events = json_object(), *coverage = json_object(), *lower_bounds = json_object();
    struct figure figure;

    for (const struct shown_event *shown = selection->shown; shown < selection->shown + selection->shown_count;
         shown++) {
        if (!event_figure(results, sheet, shown->event, period, &figure))
            continue;
        if (figure.has_count)
            json_put(events, shown->name, number_of(figure.number, figure.type));
        if (figure.coverage < 1)
            json_put(coverage, shown->name, share(figure.coverage));
        if (figure.quality == QUALITY_LOWER_BOUND)
            json_put(lower_bounds, shown->name, json_string(shortfall_word(figure.flags)));
    }
    json_put(object, "events", events);
    put_filled(object, "coverage", coverage);
    put_filled(object, "lower_bounds", lower_bounds);
    put_metrics(object, results, sheet, period);
}

static json_t *list_rows(const struct results *results, enum period period)
{
    json_t *rows = json_array();

    for (int i = 1; i < results->sheet_count; i++) {
        const struct row *row = &results->sheets[i]->row;
        json_t *object = json_pack("{ss so}", "per", split_word(row->split), "id", whole(row->id));

        if (row->parent >= 0)
            json_put(object, "within", whole(row->parent));
        if (*row->name)
            json_put(object, "name", json_text(row->name));
        put_sheet(object, results, results->sheets[i], period);
        json_array_append_new(rows, object);
    }
    return rows;
}

void json_interval(const struct report *report, FILE *stream)
{
    const struct results *results = report->results;
    json_t *line = json_pack("{so so}", "interval_end", json_sprintf("%.6f", results->seconds), "seconds",
                             json_sprintf("%.6f", results->interval_seconds));

    put_sheet(line, results, results->sheets[0], THIS_INTERVAL);
    put_filled(line, "rows", list_rows(results, THIS_INTERVAL));
    write_line(stream, line);
}

/* An entry has its own "cycles". */
static const char *key_of(const char *name)
{
    return strcmp(name, "cycles") ? name : "perf::cycles";
}

static void put_spread(const struct tables *tables, const char *key, const struct series *runs,
                       const struct event_type *type)
{
    if (runs->size > 1)
        json_put(tables->spread, key,
                 json_pack("{so so so so}", "runs", whole(runs->size), "stddev",
                           json_sprintf("%.3f", series_deviation(runs)), "min", number_of(runs->min, type), "max",
                           number_of(runs->max, type)));
}

/* What follows the target is as wide as the target, whatever it would be in a thread. */
static void put_source(struct tables *tables, json_t *definition, const struct target *target,
                       const struct plan_batch *batch, PAPIX_scope_t scope)
{
    if (target->kind != TARGET_COMMAND && batch->reach == REACH_PLACE)
        scope = target_is_cpus(target) ? PAPIX_SCOPE_CPU : PAPIX_SCOPE_PROCESS;
    json_put(definition, "scope", json_string(scope_name(scope)));
    if (target->kind != TARGET_COMMAND && batch->reach != REACH_WHOLE)
        json_put(definition, "source", json_text(target->label));
    tables->has_shared_source |= scope != PAPIX_SCOPE_THREAD;
}

static json_t *define(const struct figure *figure)
{
    const struct event_type *type = figure->type;
    json_t *definition = json_pack("{ss ss ss}", "component", type->component_name, "type",
                                   type->kind == PAPIX_KIND_TOTAL ? "delta" : "instant", "kind", kind_name(type->kind));

    if (type->number != PAPI_DATATYPE_INT64)
        json_put(definition, "number", json_string(type->number == PAPI_DATATYPE_FP64 ? "floating" : "unsigned"));
    if (*type->unit)
        json_put(definition, "units", json_text(type->unit));
    if (figure->took_turns)
        json_put(definition, "multiplexed", json_string("yes"));
    if (type->is_tied)
        json_put(definition, "tied", json_string("yes"));
    return definition;
}

static void put_counter(struct tables *tables, const struct report *report, const char *key, int counter, bool is_term)
{
    const struct measure_plan *plan = &report->results->selection->plan;
    struct figure figure = counter_figure(report->results, report->results->sheets[0], counter, MEAN_OF_RUNS);

    if (!figure.has_count) {
        json_put(tables->uncounted, key, json_pack("{ss}", "error", verdict_on(&figure)));
        return;
    }
    json_t *definition = define(&figure);
    put_source(tables, definition, report->target, &plan->batches[plan->counters[counter].batch], figure.type->scope);
    if (is_term)
        json_put(definition, "term", json_string("yes"));
    json_put(tables->definitions, key, definition);
    json_put(tables->entry, key, whole(figure.number));
    put_spread(tables, key, figure.runs, figure.type);
    if (figure.coverage < 1)
        json_put(tables->coverage, key, share(figure.coverage));
    if (figure.quality == QUALITY_LOWER_BOUND)
        json_put(tables->lower_bounds, key, json_string(shortfall_word(figure.flags)));
    if (figure.type->number == PAPI_DATATYPE_FP64)
        json_put(tables->fractions, key, number_of(figure.number, figure.type));
    if (figure.samples->size > 1) {
        json_put(tables->means, key, json_sprintf("%.15g", (double)figure.samples->mean));
        json_put(tables->extremes, key,
                 json_pack("[oo]", number_of(figure.samples->min, figure.type),
                           number_of(figure.samples->max, figure.type)));
    }
}

static void put_ratio(struct tables *tables, const struct report *report, const char *key, int index)
{
    const struct measure_plan *plan = &report->results->selection->plan;
    const struct plan_event *event = &plan->events[index];
    json_t *terms = json_array();
    struct figure figure;

    for (int i = 0; i < event->counter_count; i++) {
        const char *term = key_of(plan->counters[event->counters[i]].name);

        if (!json_object_get(tables->definitions, term))
            put_counter(tables, report, term, event->counters[i], true);
        json_array_append_new(terms, json_text(term));
    }
    event_figure(report->results, report->results->sheets[0], index, MEAN_OF_RUNS, &figure);
    json_t *definition = define(&figure);
    json_put(definition, "scope", json_string(scope_name(event->type.scope)));
    json_put(definition, "formula", json_text(event->formula_text));
    json_put(definition, "terms", terms);
    json_put(tables->ratios, key, definition);
    put_spread(tables, key, figure.runs, figure.type);
}

static void put_events(struct tables *tables, const struct report *report, bool ratios)
{
    const struct selection *selection = report->results->selection;

    for (const struct shown_event *shown = selection->shown; shown < selection->shown + selection->shown_count;
         shown++) {
        const struct plan_event *event = shown->event == LEFT_OUT ? NULL : &selection->plan.events[shown->event];

        if (event && ratios && event->formula)
            put_ratio(tables, report, key_of(shown->name), shown->event);
        else if (event && !ratios && !event->formula)
            put_counter(tables, report, key_of(shown->name), event->counters[0], false);
    }
}

static void put_time(const struct tables *tables, const char *key, const struct series *nsec, bool is_event)
{
    if (!nsec->size)
        return;
    if (is_event)
        json_put(tables->definitions, key,
                 json_pack("{ss ss ss ss ss}", "component", "rusage", "type", "delta", "kind", "total", "scope",
                           "thread", "units", "ns"));
    json_put(tables->entry, key, whole(nsec->mean));
    put_spread(tables, key, nsec, &(struct event_type){.number = PAPI_DATATYPE_INT64});
}

static void put_ending(json_t *object, const struct report *report)
{
    json_t *notes = json_array();

    for (int i = 0; note_at(i); i++)
        json_array_append_new(notes, json_text(note_at(i)));
    json_put(object, "domain", json_string(domain_word(report->results->selection->domain)));
    json_put(object, "notes", notes);
    if (report->status != NO_STATUS)
        json_put(object, "exit_status", whole(report->status));
}

static json_t *describe_run(const struct report *report)
{
    const struct launch *launch = &report->launch;
    const struct target *target = report->target;
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    json_t *command = json_array();
    json_t *document = json_pack("{ss ss so}", "tally_format", "2", "run", launch->run, "rank", whole(launch->rank));

    if (launch->ranks)
        json_put(document, "ranks", whole(launch->ranks));
    json_put(document, "host", json_text(launch->host));
    json_put(document, "pid", whole(target->task_count ? target->tasks->process : getpid()));
    json_put(document, "started", json_string(launch->started));
    json_put(document, "time_origin_nsec", whole(report->origin_nsec));
    for (char *const *word = target->command; word && *word; word++)
        json_array_append_new(command, json_text(*word));
    json_put(document, "command", command);
    if (report->signal)
        json_put(document, "cut_short", json_sprintf("signal %d", report->signal));
    if (target_is_cpus(target))
        json_put(document, "cpus", json_text(target->cpus_text));
    json_put(document, "papi_version",
             json_sprintf("%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION),
                          PAPI_VERSION_REVISION(PAPI_VERSION), PAPI_VERSION_INCREMENT(PAPI_VERSION)));
    if (hardware) {
        json_put(document, "cpu_info", json_text(hardware->model_string));
        json_put(document, "max_cpu_rate_mhz", whole(hardware->cpu_max_mhz));
        json_put(document, "min_cpu_rate_mhz", whole(hardware->cpu_min_mhz));
    }
    put_ending(document, report);
    return document;
}

static json_t *describe_method(const struct report *report, json_t *spread)
{
    const struct results *results = report->results;
    const char *verdict = topdown_sentence(results, MEAN_OF_RUNS);
    json_t *method =
        json_pack("{so so so so}", "target", json_text(report->target->label), "passes",
                  whole(results->selection->plan.passes), "runs", whole(results_runs(results)), "spread", spread);

    put_sheet(method, results, results->sheets[0], MEAN_OF_RUNS);
    put_filled(method, "rows", list_rows(results, MEAN_OF_RUNS));
    if (verdict)
        json_put(method, "verdict", json_text(verdict));
    put_ending(method, report);
    return method;
}

static void put_beside(json_t *thread, const char *key, json_t *table)
{
    if (json_object_size(table))
        json_put(thread, key, json_pack("{so}", "0", table));
    else
        json_decref(table);
}

static json_t *describe_thread(const struct report *report, const struct tables *tables)
{
    json_t *thread = json_pack("{s{so}}", "regions", "0", tables->entry);

    put_beside(thread, "coverage", tables->coverage);
    put_beside(thread, "lower_bounds", tables->lower_bounds);
    put_beside(thread, "extremes", tables->extremes);
    put_beside(thread, "means", tables->means);
    put_beside(thread, "fractions", tables->fractions);
    if (tables->has_shared_source && report->results->wall.size == 1)
        json_put(thread, "begins", json_pack("{ss}", "0", "0"));
    return thread;
}

void json_summary(const struct report *report, FILE *stream)
{
    const struct results *results = report->results;
    json_t *document = describe_run(report);
    struct tables tables = {
        json_object(), json_object(), json_object(), json_pack("{ss ss}", "name", "command", "parent_region_id", "-1"),
        json_object(), json_object(), json_object(), json_object(),
        json_object(), json_object(), false};
    char *definitions;

    json_put(tables.entry, "cycles", whole(results->ticks.mean));
    put_time(&tables, "real_time_nsec", &results->wall, false);
    put_events(&tables, report, false);
    put_events(&tables, report, true);
    put_time(&tables, "user_time", &results->user, true);
    put_time(&tables, "system_time", &results->system, true);

    json_put(document, "event_definitions", tables.definitions);
    put_filled(document, "ratio_definitions", tables.ratios);
    put_filled(document, "uncounted_events", tables.uncounted);
    if (results->selection->metrics_were_asked_for &&
        metrics_store(results->selection->definitions, &definitions) == PAPI_OK) {
        json_put(document, "metric_definitions", json_text(definitions));
        free(definitions);
    }
    json_put(document, "threads", json_pack("{so}", "0", describe_thread(report, &tables)));
    json_put(document, "stat", describe_method(report, tables.spread));
    (report->has_intervals ? write_line : json_print)(stream, document);
}
#endif
