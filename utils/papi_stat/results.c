#include "utils/papi_stat/results.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* The times of an inherited event can differ a little although it always had its counter. */
#define NEARLY_ALWAYS 0.99

void series_add(struct series *series, long double value)
{
    long double step = value - series->mean;

    if (!series->size || value < series->min)
        series->min = value;
    if (!series->size || value > series->max)
        series->max = value;
    series->mean += step / ++series->size;
    series->squares += step * (value - series->mean);
}

double series_deviation(const struct series *series)
{
    return series->size < 2 ? (double)NAN : sqrt((double)series->squares / (series->size - 1));
}

void result_add_interval(struct event_result *event, double weight)
{
    struct reading interval = event->interval;

    if (event->is_level) {
        event->run = (struct run_total){0};
        weight = 1;
    }
    /* An idle interval has no weight: it must not pass for one in which the event had a counter. */
    if (interval.count && weight == 0)
        weight = 1;
    event->run.count += interval.count;
    event->run.unscaled += (double)interval.count * interval.coverage;
    event->run.weight += weight;
    event->run.covered += weight * interval.coverage;
}

void result_end_run(struct event_result *event, bool keep)
{
    struct run_total run = event->run;
    double coverage = run.weight > 0 ? run.covered / run.weight : event->interval.coverage;

    event->run = (struct run_total){0};
    if (!keep)
        return;
    series_add(&event->coverage, coverage);
    if (coverage > 0 && took_turns(event, (struct reading){run.count, coverage}))
        series_add(&event->counts, run.unscaled / coverage);
    else if (coverage > 0)
        series_add(&event->counts, (long double)run.count);
}

struct reading result_mean(const struct event_result *event)
{
    return (struct reading){llroundl(event->counts.mean), (double)event->coverage.mean};
}

bool reading_has_count(struct reading reading)
{
    return reading.coverage >= NEARLY_ALWAYS || (reading.coverage > 0 && reading.count);
}

bool took_turns(const struct event_result *event, struct reading reading)
{
    return event->multiplexed && !event->is_tied && reading.coverage < 1;
}

void results_note(struct results *results, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (results->note_count < MAX_NOTES && vasprintf(&results->notes[results->note_count], format, arguments) >= 0)
        results->note_count++;
    va_end(arguments);
}
