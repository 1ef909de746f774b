#include "regions/counters.h"

#include <stdlib.h>

#include "api/implicit.h"
#include "os/error.h"
#include "papi_ext.h"

static void left_out(const struct meter *meter, int counter)
{
    (void)meter;
    region_event_failed(&region_settings.events[counter], error_text());
}

int region_counters_create(struct region_counters *counters)
{
    *counters = (struct region_counters){.direct_set = PAPI_NULL,
                                         .width = slot_of(ROW_MISSED, 0),
                                         .meter = {.plan = &region_settings.plan, .left_out = left_out},
                                         .now = calloc((size_t)slot_of(SAMPLE_ROWS, 0), sizeof *counters->now)};
    if (counters->now && meter_create(&counters->meter) == PAPI_OK)
        return PAPI_OK;
    free(counters->now);
    return fail_no_memory();
}

void region_counters_free(struct region_counters *counters)
{
    meter_free(&counters->meter);
    free(counters->now);
}

void region_counters_start(struct region_counters *counters)
{
    static atomic_bool given;
    bool hushed = implicit_hush(true);

    implicit_init(PAPI_HIGH_LEVEL_INITED);
    counters->generation = implicit_generation();
    counters->running = true;
    meter_forget(&counters->meter);
    meter_start(&counters->meter);
    counters->direct_set = counters->meter.direct_set;
    for (int i = 0; i < region_settings.countable; i++) {
        if (meter_multiplexes(&counters->meter, i))
            region_settings.events[i].multiplexed = true;
        if (region_settings.events[i].instant)
            counters->direct_set = PAPI_NULL;
    }
    if (counters->meter.multiplexed && !region_settings.multiplex)
        warn_once(&given, "the regions' events do not all fit the free counters, so they are multiplexed: counts are "
                          "estimates, and the report gives their coverage; list fewer in PAPI_EVENTS for exact ones");
    implicit_hush(hushed);
}

void region_counters_stop(struct region_counters *counters)
{
    if (counters->running && counters->generation == implicit_generation())
        meter_stop(&counters->meter);
    counters->running = false;
    counters->direct_set = PAPI_NULL;
}

static long long rounded(double value)
{
    const double limit = 9.2e18;

    if (value > limit || value < -limit)
        value = value > 0 ? limit : -limit;
    return (long long)(value < 0 ? value - 0.5 : value + 0.5);
}

void region_counters_sample(struct region_counters *counters)
{
    counters->running &= counters->generation == implicit_generation();
    if (counters->running)
        meter_sample(&counters->meter);
    for (int event = 0; counters->running && event < region_settings.countable; event++) {
        const PAPIX_reading_t *reading = &counters->meter.sample[event];
        bool is_timed = counters->meter.direct_set == PAPI_NULL;

        counters->now[slot_of(ROW_COUNT, event)] = reading->count;
        counters->now[slot_of(ROW_MISSED, event)] = is_timed ? reading->wanted_ns - reading->running_ns : 0;
        counters->now[slot_of(ROW_WANTED, event)] = is_timed ? reading->wanted_ns : 0;
        if (reading->flags & METER_LOSSES) {
            counters->now[slot_of(ROW_GAPS, event)]++;
            counters->direct_set = PAPI_NULL;
            region_event_failed(&region_settings.events[event], "its counter was lost");
        }
    }
    sample_clocks(counters->now);
}

static long long grown(const long long *start, const long long *now, int row, int event)
{
    int slot = slot_of(row, event);
    bool from_zero = region_settings.events[event].instant && row != ROW_GAPS;

    return from_zero ? now[slot] : now[slot] - start[slot];
}

void region_result_between(const struct region_counters *counters, const long long *start, long long *result)
{
    const long long *now = counters->now;
    long long all_the_time;

    result[SLOT_CYCLES] = now[SLOT_CYCLES] - start[SLOT_CYCLES];
    result[SLOT_NSEC] = now[SLOT_NSEC] - start[SLOT_NSEC];
    all_the_time = result[SLOT_NSEC] > 0 ? result[SLOT_NSEC] : 1;
    for (int event = 0; event < region_settings.countable; event++) {
        long long missed = grown(start, now, ROW_MISSED, event), wanted = grown(start, now, ROW_WANTED, event);

        if (grown(start, now, ROW_GAPS, event) > 0 || (missed > 0 && missed >= wanted)) {
            result[slot_of(ROW_COUNT, event)] = 0;
            result[slot_of(ROW_MISSED, event)] = all_the_time;
        } else {
            result[slot_of(ROW_COUNT, event)] = grown(start, now, ROW_COUNT, event);
            result[slot_of(ROW_MISSED, event)] =
                missed > 0 ? rounded((double)all_the_time * (double)missed / (double)wanted) : 0;
        }
    }
}

void region_result_add(long long *total, const long long *result)
{
    for (int slot = 0; slot < slot_of(RESULT_ROWS, 0); slot++)
        total[slot] += result[slot];
    for (int event = 0; event < region_settings.countable; event++)
        if (region_settings.events[event].instant)
            total[slot_of(ROW_COUNT, event)] = result[slot_of(ROW_COUNT, event)];
}

double region_result_coverage(const long long *result, int event)
{
    long long missed = result[slot_of(ROW_MISSED, event)];

    if (missed == 0)
        return 1;
    return missed >= result[SLOT_NSEC] ? 0 : 1 - (double)missed / (double)result[SLOT_NSEC];
}

long long region_result_value(const long long *result, int slot)
{
    double coverage = slot < SLOT_EVENTS ? 1 : region_result_coverage(result, slot - SLOT_EVENTS);

    return coverage > 0 && coverage < 1 ? rounded((double)result[slot] / coverage) : result[slot];
}
