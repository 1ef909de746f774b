/* The report for people. */
#include <math.h>
#include <string.h>

#include "utils/metrics/readable.h"
#include "utils/papi_stat/report.h"

enum { COUNT_WIDTH = 19, WIDEST_NAME = 48 };

struct widths {
    int name, unit;
};

static int wider(int width, const char *text)
{
    size_t length = strlen(text);

    return length > (size_t)width && length <= WIDEST_NAME ? (int)length : width;
}

static struct widths measure(const struct results *results)
{
    struct widths widths = {(int)strlen("FP instruction rate"), (int)strlen("Unit")};

    for (int i = 0; i < results->count; i++) {
        widths.name = wider(widths.name, results->events[i].name);
        widths.unit = wider(widths.unit, results->events[i].unit);
    }
    return widths;
}

static void print_coverage(FILE *stream, double coverage)
{
    if (coverage >= 1)
        fprintf(stream, "  %8s", "100%");
    else if (coverage > 0)
        fprintf(stream, "  %7.2f%%", 100 * coverage_for_print(coverage, 1e-4));
}

static void print_reading(FILE *stream, struct widths widths, const struct event_result *event, struct reading reading,
                          const char *count)
{
    if (!reading_has_count(reading))
        count = verdict_on(event, reading);
    fprintf(stream, "%-*s  %*s", widths.name, event->name, COUNT_WIDTH, count);
    if (reading.coverage > 0)
        fprintf(stream, "  %-*s", widths.unit, event->unit);
    print_coverage(stream, reading.coverage);
}

static void end_row(FILE *stream, const struct event_result *event, struct reading reading)
{
    if (reading_has_count(reading) && reading.coverage < 1)
        fprintf(stream, "  %s", verdict_on(event, reading));
    fputc('\n', stream);
}

void text_interval(const struct report *report, FILE *stream, int pass, double seconds)
{
    struct widths widths = measure(report->results);

    for (int i = 0; i < report->results->count; i++) {
        const struct event_result *event = &report->results->events[i];

        if (event->pass != pass)
            continue;
        fprintf(stream, "%10.3f s  ", seconds);
        print_reading(stream, widths, event, event->interval, readable_exact(event->interval.count).text);
        end_row(stream, event, event->interval);
    }
}

static void print_spread(FILE *stream, const struct series *series)
{
    if (series->size > 1)
        fprintf(stream, "  +- %6.2f%%",
                series->mean != 0 ? 100 * series_deviation(series) / fabs((double)series->mean) : 0);
}

static void print_event(FILE *stream, struct widths widths, const struct event_result *event)
{
    struct reading mean = result_mean(event);
    struct readable count = readable_exact(mean.count);

    if (event->counts.min < event->counts.max && fabsl(event->counts.mean) < 100)
        count = readable_metric((double)event->counts.mean, "");
    fputs("  ", stream);
    print_reading(stream, widths, event, mean, count.text);
    if (reading_has_count(mean))
        print_spread(stream, &event->counts);
    end_row(stream, event, mean);
}

static void print_metrics(FILE *stream, struct widths widths, const struct results *results)
{
    struct metric metrics[MAX_METRICS];
    double values[MAX_METRICS];
    int count = report_metrics(results, metrics, values);

    for (int i = 0; i < count; i++) {
        bool estimate =
            results->events[metrics[i].numerator].coverage.mean < 1 ||
            (metrics[i].denominator != METRIC_WALL_TIME && results->events[metrics[i].denominator].coverage.mean < 1);

        fprintf(stream, "%s  %-*s  %*s%s\n", i ? "" : "\n", widths.name, metrics[i].label, COUNT_WIDTH,
                readable_metric(values[i], metrics[i].unit).text, estimate ? "  estimate" : "");
    }
}

static void print_time(FILE *stream, struct widths widths, const char *label, const struct series *nsec)
{
    fprintf(stream, "  %-*s  %*s", widths.name, label, COUNT_WIDTH, readable_time((double)nsec->mean).text);
    if (nsec->size > 1)
        fprintf(stream, "  %*s  %8s", widths.unit, "", "");
    print_spread(stream, nsec);
    fputc('\n', stream);
}

static void print_title(FILE *stream, const struct report *report)
{
    const struct results *results = report->results;
    const char *domain = domain_word(results->domain);

    fprintf(stream, "\nCounts for %s (%s mode", report->target->label,
            strcmp(domain, "all") ? domain : "user and kernel");
    if (report->launch.ranks != 1)
        fprintf(stream, ", rank %d on %s", report->launch.rank, report->launch.host);
    if (results->passes > 1)
        fprintf(stream, ", %d passes", results->passes);
    if (results->events[0].coverage.size > 1)
        fprintf(stream, ", mean of %d runs", results->events[0].coverage.size);
    fputs(")\n\n", stream);
}

void text_summary(const struct report *report, FILE *stream)
{
    const struct results *results = report->results;
    struct widths widths = measure(results);

    print_title(stream, report);
    fprintf(stream, "  %-*s  %*s  %-*s  Coverage%s\n", widths.name, "Event", COUNT_WIDTH, "Count", widths.unit, "Unit",
            results->events[0].coverage.size > 1 ? "      Spread" : "");
    for (int i = 0; i < results->count; i++)
        print_event(stream, widths, &results->events[i]);
    print_metrics(stream, widths, results);
    fputc('\n', stream);
    print_time(stream, widths, "Wall time", &results->wall);
    print_time(stream, widths, "User time", &results->user);
    print_time(stream, widths, "System time", &results->system);
    for (int i = 0; i < results->note_count; i++)
        fprintf(stream, "%s%s\n", i ? "" : "\n", results->notes[i]);
}
