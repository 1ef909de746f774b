/* The report in the format of docs/report-format.md, where every number is a string. */
#include "utils/common/json.h"

#include <unistd.h>

#include "utils/papi_stat/report.h"

#ifdef HAVE_JANSSON
#include <string.h>

static json_t *whole(long double number)
{
    return json_sprintf("%.0Lf", number);
}

/* An entry has its own "cycles". */
static const char *key_of(const struct event_result *event)
{
    return strcmp(event->name, "cycles") ? event->name : "perf::cycles";
}

static json_t *spread_of(const struct series *series)
{
    return json_pack("{so so so so}", "runs", whole(series->size), "stddev",
                     json_sprintf("%.3f", series_deviation(series)), "min", whole(series->min), "max",
                     whole(series->max));
}

/* The objects of the document that have a key for each event. */
struct tables {
    json_t *definitions, *entry, *coverage, *spread;
};

static void put_value(const struct tables *tables, const char *key, const struct series *series)
{
    json_put(tables->entry, key, whole(series->mean));
    if (series->size > 1)
        json_put(tables->spread, key, spread_of(series));
}

static void put_event(const struct tables *tables, const struct event_result *event)
{
    struct reading mean = result_mean(event);
    json_t *definition =
        json_pack("{ss ss}", "component", event->component, "type", event->is_level ? "instant" : "delta");

    if (*event->unit)
        json_put(definition, "units", json_text(event->unit));
    if (took_turns(event, mean))
        json_put(definition, "multiplexed", json_string("yes"));
    json_put(tables->definitions, key_of(event), definition);
    if (reading_has_count(mean))
        put_value(tables, key_of(event), &event->counts);
    if (mean.coverage < 1)
        json_put(tables->coverage, key_of(event), json_sprintf("%.6f", coverage_for_print(mean.coverage, 1e-6)));
}

static void put_time(const struct tables *tables, const char *key, const struct series *nsec)
{
    json_put(tables->definitions, key, json_pack("{ss ss ss}", "component", "rusage", "type", "delta", "units", "ns"));
    put_value(tables, key, nsec);
}

static json_t *describe_run(const struct report *report)
{
    const struct launch *launch = &report->launch;
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    json_t *command = json_array();
    json_t *document = json_pack("{ss ss so}", "tally_format", "1", "run", launch->run, "rank", whole(launch->rank));

    if (launch->ranks)
        json_put(document, "ranks", whole(launch->ranks));
    json_put(document, "host", json_text(launch->host));
    json_put(document, "pid", whole(report->target->pid ? report->target->pid : getpid()));
    json_put(document, "started", json_string(launch->started));
    for (char *const *word = report->target->command; word && *word; word++)
        json_array_append_new(command, json_text(*word));
    json_put(document, "command", command);
    json_put(document, "papi_version",
             json_sprintf("%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION),
                          PAPI_VERSION_REVISION(PAPI_VERSION), PAPI_VERSION_INCREMENT(PAPI_VERSION)));
    if (hardware) {
        json_put(document, "cpu_info", json_text(hardware->model_string));
        json_put(document, "max_cpu_rate_mhz", whole(hardware->cpu_max_mhz));
        json_put(document, "min_cpu_rate_mhz", whole(hardware->cpu_min_mhz));
    }
    return document;
}

static json_t *describe_method(const struct report *report, json_t *spread)
{
    const struct results *results = report->results;
    struct metric metrics[MAX_METRICS];
    double values[MAX_METRICS];
    int metric_count = report_metrics(results, metrics, values);
    json_t *metric_values = json_object(), *notes = json_array();

    for (int i = 0; i < metric_count; i++)
        json_put(metric_values, metrics[i].key, json_sprintf("%.6g", values[i]));
    for (int i = 0; i < results->note_count; i++)
        json_array_append_new(notes, json_text(results->notes[i]));

    json_t *method =
        json_pack("{so ss so so so so so}", "target", json_text(report->target->label), "domain",
                  domain_word(results->domain), "passes", whole(results->passes), "runs",
                  whole(results->events[0].coverage.size), "spread", spread, "metrics", metric_values, "notes", notes);
    if (report->status != NO_STATUS)
        json_put(method, "exit_status", whole(report->status));
    return method;
}

void json_summary(const struct report *report)
{
    const struct results *results = report->results;
    struct tables tables = {json_object(), json_pack("{ss ss}", "name", "command", "parent_region_id", "-1"),
                            json_object(), json_object()};
    json_t *document = describe_run(report);

    json_put(tables.entry, "cycles", whole(results->ticks.mean));
    put_value(&tables, "real_time_nsec", &results->wall);
    for (int i = 0; i < results->count; i++)
        put_event(&tables, &results->events[i]);
    put_time(&tables, "user_time", &results->user);
    put_time(&tables, "system_time", &results->system);

    json_put(document, "event_definitions", tables.definitions);
    json_put(document, "threads",
             json_pack("{s{s{so} s{so}}}", "0", "regions", "0", tables.entry, "coverage", "0", tables.coverage));
    json_put(document, "stat", describe_method(report, tables.spread));
    json_print(report->stream, document);
}
#endif
