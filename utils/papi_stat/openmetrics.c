/* The text that Prometheus' textfile collector reads: totals as counters since the start, and all else as gauges of the
 * latest interval. Where there are rows, the total is written only for what has none, so that sum() is right. */
#include <stdlib.h>
#include <string.h>

#include "utils/common/escape.h"
#include "utils/papi_stat/report.h"
#include "utils/papi_stat/words.h"

enum family { COUNTERS, GAUGES, COVERAGE, METRICS, FAMILIES };

static const struct {
    const char *name, *type, *help;
} families[FAMILIES] = {
    {"papi_events_total", "counter", "What an event has counted since papi_stat began."},
    {"papi_event_value", "gauge", "A level as it last stood, or a ratio over the latest interval."},
    {"papi_event_coverage_ratio", "gauge", "The share of the latest interval in which an event was counted."},
    {"papi_metric_value", "gauge", "A metric over the latest interval."},
};

static void write_label(FILE *stream, const char *before, const char *label, const char *text)
{
    char *repaired = utf8_repaired(text);

    fprintf(stream, "%s%s=\"", before, label);
    for (const char *next = repaired; *next; next++) {
        if (strchr("\\\"\n", *next))
            fputc('\\', stream);
        fputc(*next == '\n' ? 'n' : (unsigned char)*next < ' ' ? ' ' : *next, stream);
    }
    fputc('"', stream);
    free(repaired);
}

static void begin_sample(const struct report *report, FILE *stream, enum family family, const struct row *row,
                         const char *name, const char *unit)
{
    fputs(families[family].name, stream);
    write_label(stream, "{", family == METRICS ? "metric" : "event", name);
    write_label(stream, ",", "target", report->target->label);
    if (*unit && family != COVERAGE)
        write_label(stream, ",", "unit", unit);
    if (row->split != SPLIT_NONE)
        fprintf(stream, ",%s=\"%d\"", split_word(row->split), row->id);
    if (*row->name)
        write_label(stream, ",", "name", row->name);
    fputs("} ", stream);
}

static bool has_rows(const struct results *results, int event)
{
    struct figure figure;

    for (int i = 1; i < results->sheet_count; i++)
        if (event_figure(results, results->sheets[i], event, THIS_RUN, &figure))
            return true;
    return false;
}

static void write_event(const struct report *report, FILE *stream, enum family family, const struct sheet *sheet,
                        int index)
{
    const struct results *results = report->results;
    const struct plan_event *event = &results->selection->plan.events[index];
    enum period period = family == COUNTERS || !report->has_intervals ? THIS_RUN : THIS_INTERVAL;
    struct figure figure;

    if (event->is_copy || (family != COVERAGE && (family == COUNTERS) != (event->type.kind == PAPIX_KIND_TOTAL)) ||
        !event_figure(results, sheet, index, period, &figure) || (family != COVERAGE && !figure.has_count) ||
        (sheet->row.split == SPLIT_NONE && has_rows(results, index)))
        return;
    /* An estimate can shrink, which Prometheus would take for a restart. */
    if (family == COUNTERS && figure.quality == QUALITY_ESTIMATE && figure.number < sheet->highest[index])
        figure.number = sheet->highest[index];
    if (family == COUNTERS)
        sheet->highest[index] = figure.number;
    begin_sample(report, stream, family, &sheet->row, event->name, event->type.unit);
    if (family == COVERAGE)
        fprintf(stream, "%g\n", coverage_for_print(figure.coverage, 1e-4));
    else
        fprintf(stream, "%s\n", plain_number(figure.number, figure.type).text);
}

static void write_metric(const struct report *report, FILE *stream, const struct sheet *sheet, int index)
{
    const struct metric *metric = &report->results->selection->metrics[index];
    struct metric_result result;

    if (!metric_figure(report->results, sheet, index, report->has_intervals ? THIS_INTERVAL : THIS_RUN, &result) ||
        result.quality == QUALITY_NOT_COUNTED)
        return;
    begin_sample(report, stream, METRICS, &sheet->row, metric->name, metric->unit);
    fprintf(stream, "%.12g\n", result.value);
}

void openmetrics_write(const struct report *report, FILE *stream)
{
    const struct results *results = report->results;

    for (enum family family = 0; family < FAMILIES; family++) {
        fprintf(stream, "# HELP %s %s\n# TYPE %s %s\n", families[family].name, families[family].help,
                families[family].name, families[family].type);
        for (int i = 0; i < results->sheet_count; i++) {
            for (int event = 0; event < results->selection->plan.event_count && family != METRICS; event++)
                write_event(report, stream, family, results->sheets[i], event);
            for (int metric = 0; metric < results->selection->metric_count && family == METRICS; metric++)
                write_metric(report, stream, results->sheets[i], metric);
        }
    }
    fputs("# EOF\n", stream);
}
