#include "utils/papi_stat/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "utils/common/command.h"

static const struct series no_series;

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

static const struct measure_plan *plan_of(const struct results *results)
{
    return &results->selection->plan;
}

static int pass_of(const struct results *results, int counter)
{
    return plan_of(results)->batches[plan_of(results)->counters[counter].batch].pass;
}

void results_create(struct results *results, const struct selection *selection)
{
    *results = (struct results){.selection = selection};
    results->pass_wall = allocated(calloc((size_t)selection->plan.passes, sizeof *results->pass_wall));
    results_sheet(results, &(struct row){.parent = -1});
}

struct sheet *results_sheet(struct results *results, const struct row *row)
{
    const struct measure_plan *plan = plan_of(results);

    for (int i = 0; i < results->sheet_count; i++)
        if (results->sheets[i]->row.id == row->id && results->sheets[i]->row.split == row->split)
            return results->sheets[i];
    struct sheet *sheet = allocated(malloc(sizeof *sheet));
    *sheet = (struct sheet){*row, allocated(calloc((size_t)plan->counter_count, sizeof *sheet->tallies)),
                            allocated(calloc((size_t)plan->event_count, sizeof *sheet->spreads)),
                            allocated(calloc((size_t)plan->event_count, sizeof *sheet->highest))};
    results->sheets = allocated(array_with_room(results->sheets, results->sheet_count, sizeof(struct sheet *)));
    return results->sheets[results->sheet_count++] = sheet;
}

void results_begin_run(struct results *results, int pass)
{
    results->pass = pass;
    for (int i = 0; i < results->sheet_count; i++) {
        for (int counter = 0; counter < plan_of(results)->counter_count; counter++) {
            struct tally *tally = &results->sheets[i]->tallies[counter];

            if (pass_of(results, counter) != pass)
                continue;
            tally->sources = 0;
            tally->is_spoilt = false;
            tally->interval = tally->run = (struct reading){0};
        }
    }
}

static long double as_number(long long bits, int number)
{
    if (number == PAPI_DATATYPE_FP64)
        return number_to_double(bits, number);
    return number == PAPI_DATATYPE_UINT64 ? (long double)(unsigned long long)bits : (long double)bits;
}

void results_add(const struct results *results, struct sheet *sheet, int counter, struct reading reading)
{
    const struct event_type *type = &plan_of(results)->counters[counter].type;
    struct tally *tally = &sheet->tallies[counter];

    if (type->kind != PAPIX_KIND_LEVEL) {
        tally->interval = reading_sum(tally->interval, reading, type->number);
        tally->run = reading_sum(tally->run, reading, type->number);
        return;
    }
    /* The levels of several sources have no sum. */
    tally->is_spoilt = tally->sources > 1;
    tally->interval = tally->run = reading;
    if (!tally->is_spoilt && !(reading.flags & PAPIX_READING_LOST))
        series_add(&tally->samples, as_number(reading.count, type->number));
}

void results_end_interval(struct results *results)
{
    for (int i = 0; i < results->sheet_count; i++)
        for (int counter = 0; counter < plan_of(results)->counter_count; counter++)
            results->sheets[i]->tallies[counter].interval = (struct reading){0};
}

static struct event_value mean_value(const struct tally *tally, int number)
{
    struct event_value value = {0, tally->worst, (double)tally->coverage.mean};

    if (!tally->values.size)
        value.quality = QUALITY_NOT_COUNTED;
    else if (value.quality == QUALITY_EXACT && value.coverage < 1)
        value.quality = QUALITY_ESTIMATE;
    if (number == PAPI_DATATYPE_FP64)
        value.bits = number_from_double((double)tally->values.mean, number);
    else if (tally->values.mean >= 0x1p63L)
        value.bits = (long long)(unsigned long long)tally->values.mean;
    else
        value.bits = llroundl(tally->values.mean);
    return value;
}

static struct event_value raw_value(const struct tally *tally, const struct event_type *type, enum period period)
{
    if (period == MEAN_OF_RUNS)
        return mean_value(tally, type->number);
    if (!tally->sources || tally->is_spoilt)
        return (struct event_value){.quality = QUALITY_NOT_COUNTED};
    return plan_counter_value(type, period == THIS_RUN ? tally->run : tally->interval);
}

/* A 0 from part of the time is no count: all events could lie in the rest. */
static struct event_value counter_value(const struct tally *tally, const struct event_type *type, enum period period)
{
    struct event_value value = raw_value(tally, type, period);

    if (value.bits == 0 && value.coverage < NEARLY_ALWAYS)
        value.quality = QUALITY_NOT_COUNTED;
    return value;
}

static struct figure figure_of(const struct event_type *type, struct event_value value)
{
    return (struct figure){type,
                           value.quality != QUALITY_NOT_COUNTED,
                           as_number(value.bits, type->number),
                           value.quality,
                           value.coverage,
                           .runs = &no_series,
                           .samples = &no_series};
}

struct figure counter_figure(const struct results *results, const struct sheet *sheet, int counter, enum period period)
{
    const struct event_type *type = &plan_of(results)->counters[counter].type;
    const struct tally *tally = &sheet->tallies[counter];
    struct figure figure = figure_of(type, counter_value(tally, type, period));

    figure.flags = period == MEAN_OF_RUNS ? tally->flags
                   : period == THIS_RUN   ? tally->run.flags
                                          : tally->interval.flags;
    figure.took_turns = tally->took_turns && figure.coverage < 1 && figure.quality != QUALITY_LOWER_BOUND;
    if (period == MEAN_OF_RUNS) {
        figure.number = tally->values.mean;
        figure.runs = &tally->values;
        figure.samples = &tally->samples;
    }
    return figure;
}

static bool has_place(const struct results *results, const struct sheet *sheet, int counter, enum period period)
{
    if (period == THIS_INTERVAL && pass_of(results, counter) != results->pass)
        return false;
    return sheet->row.split == SPLIT_NONE || sheet->tallies[counter].was_watched;
}

bool event_figure(const struct results *results, const struct sheet *sheet, int index, enum period period,
                  struct figure *figure)
{
    if (index == LEFT_OUT)
        return false;
    const struct measure_plan *plan = plan_of(results);
    const struct plan_event *event = &plan->events[index];
    struct event_value terms[event->counter_count];
    bool took_turns = false;
    unsigned flags = 0;

    for (int i = 0; i < event->counter_count; i++) {
        int counter = event->counters[i];

        if (!has_place(results, sheet, counter, period))
            return false;
        *figure = counter_figure(results, sheet, counter, period);
        took_turns |= figure->took_turns;
        flags |= figure->flags;
        terms[i] = counter_value(&sheet->tallies[counter], &plan->counters[counter].type, period);
    }
    if (event->type.kind != PAPIX_KIND_RATIO)
        return true;
    *figure = figure_of(&event->type, plan_combine(plan, index, terms));
    figure->took_turns = took_turns;
    figure->flags = flags;
    if (period == MEAN_OF_RUNS)
        figure->runs = &sheet->spreads[index];
    return true;
}

bool metric_figure(const struct results *results, const struct sheet *sheet, int index, enum period period,
                   struct metric_result *result)
{
    static struct metric_input *inputs;
    const struct selection *selection = results->selection;
    const struct metric *metric = &selection->metrics[index];
    const struct series *wall = &results->wall;

    if (!inputs)
        inputs = allocated(calloc((size_t)selection->shown_count, sizeof *inputs));
    if (metric->missing)
        return false;
    for (int i = 0; i < metric->event_count; i++) {
        int event = selection->metric_events[index][i];
        struct figure figure;

        if (!event_figure(results, sheet, event, period, &figure))
            return false;
        inputs[metric->events[i]] = (struct metric_input){(double)figure.number, figure.quality};
        wall = &results->pass_wall[selection->plan.events[event].pass];
    }
    double seconds = period == THIS_RUN ? results->seconds : results->interval_seconds;
    *result = metric_evaluate(metric, inputs, period == MEAN_OF_RUNS ? (double)wall->mean / 1e9 : seconds);
    return true;
}

static void keep_tally(struct tally *tally, const struct event_type *type)
{
    struct event_value value = raw_value(tally, type, THIS_RUN);

    series_add(&tally->coverage, value.coverage);
    tally->flags |= tally->run.flags;
    if (value.quality == QUALITY_NOT_COUNTED)
        return;
    series_add(&tally->values, as_number(value.bits, type->number));
    if (value.quality > tally->worst)
        tally->worst = value.quality;
}

void results_keep_run(struct results *results)
{
    const struct measure_plan *plan = plan_of(results);
    struct figure figure;

    for (int i = 0; i < results->sheet_count; i++) {
        struct sheet *sheet = results->sheets[i];

        for (int counter = 0; counter < plan->counter_count; counter++)
            if (pass_of(results, counter) == results->pass)
                keep_tally(&sheet->tallies[counter], &plan->counters[counter].type);
        for (int event = 0; event < plan->event_count; event++)
            if (plan->events[event].pass == results->pass && event_figure(results, sheet, event, THIS_RUN, &figure) &&
                figure.has_count)
                series_add(&sheet->spreads[event], figure.number);
    }
}

int results_runs(const struct results *results)
{
    return results->pass_wall[0].size;
}
