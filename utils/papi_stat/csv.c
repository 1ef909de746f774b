/* The report as a table. Intervals and totals have the same columns; only intervals have an interval_end. */
#include "utils/common/escape.h"
#include "utils/papi_stat/report.h"

void csv_header(FILE *stream)
{
    fputs("event,count,unit,coverage,note,interval_end,runs,stddev,min,max,wall_time,user_time,system_time\n", stream);
}

static void begin_row(FILE *stream, const struct event_result *event, struct reading reading)
{
    write_csv_text(stream, event->name);
    fputc(',', stream);
    if (reading_has_count(reading))
        fprintf(stream, "%lld", reading.count);
    fputc(',', stream);
    write_csv_text(stream, event->unit);
    fprintf(stream, ",%.6f,%s%s,", coverage_for_print(reading.coverage, 1e-6), verdict_on(event, reading),
            took_turns(event, reading) ? ": try --passes" : "");
}

void csv_interval(const struct report *report, int pass, double seconds)
{
    for (int i = 0; i < report->results->count; i++) {
        const struct event_result *event = &report->results->events[i];

        if (event->pass != pass)
            continue;
        begin_row(report->stream, event, event->interval);
        fprintf(report->stream, "%.6f,,,,,,,\n", seconds);
    }
}

void csv_summary(const struct report *report)
{
    const struct results *results = report->results;

    for (int i = 0; i < results->count; i++) {
        const struct event_result *event = &results->events[i];
        struct reading mean = result_mean(event);

        begin_row(report->stream, event, mean);
        fprintf(report->stream, ",%d,", event->counts.size);
        if (event->counts.size > 1 && reading_has_count(mean))
            fprintf(report->stream, "%.3f,%.0Lf,%.0Lf", series_deviation(&event->counts), event->counts.min,
                    event->counts.max);
        else
            fputs(",,", report->stream);
        fprintf(report->stream, ",%.6Lf,%.6Lf,%.6Lf\n", results->wall.mean / 1e9, results->user.mean / 1e9,
                results->system.mean / 1e9);
    }
}
