#include "regions/samples.h"

#include <limits.h>

#include "api/implicit.h"
#include "os/error.h"
#include "regions/sampler.h"

static atomic_llong doomed_generation = -1;

void region_samples_expect_shutdown(void)
{
    doomed_generation = implicit_generation();
}

size_t region_samples_size(int width)
{
    return (size_t)width * (sizeof(PAPIX_reading_t) + sizeof(long long));
}

static void lose_all(struct region_samples *samples)
{
    for (int i = 0; i < samples->width; i++) {
        samples->now[i].size = sizeof *samples->now;
        samples->now[i].flags |= PAPIX_READING_LOST;
    }
}

void region_samples_create(struct region_samples *samples, struct region_column *columns,
                           const struct region_clock *clock, void *room)
{
    samples->width = region_settings->events.column_count;
    samples->counts_cycles = clock->counts_cycles;
    samples->columns = columns;
    samples->plan = region_plan;
    samples->counts = room;
    samples->now = (PAPIX_reading_t *)(samples->counts + samples->width);
    lose_all(samples);
}

static void left_out(const struct meter *meter, int counter)
{
    const struct region_samples *samples = meter->context;

    for (int i = 0; i < samples->width; i++)
        if (samples->plan->sources[i].counter == counter)
            region_column_failed(&samples->columns[i], error_text());
}

static void announce_multiplexing(const struct region_samples *samples)
{
    static atomic_bool given;

    for (int i = 0; i < samples->width; i++)
        if (samples->plan->sources[i].counter >= 0 &&
            meter_multiplexes(&samples->meter, samples->plan->sources[i].counter))
            samples->columns[i].multiplexed = true;
    if (samples->plan->measure.fitting != FIT_MULTIPLEX)
        warn_once(&given, "the regions' events do not all fit the free counters, so they are multiplexed: counts are "
                          "estimates, and the report gives their coverage; list fewer in PAPI_EVENTS for exact ones");
}

static void choose_route(struct region_samples *samples)
{
    const struct meter *meter = &samples->meter;

    if (meter->multiplexed)
        announce_multiplexing(samples);
    samples->set = meter->direct_set != PAPI_NULL ? meter->direct_set : meter->only_set;
    if (!samples->plan->is_plain || samples->set == PAPI_NULL || region_settings->trace_bytes ||
        sampler_is_listening() || samples->generation == doomed_generation)
        samples->route = ROUTE_GENERAL;
    else
        samples->route = meter->direct_set != PAPI_NULL ? ROUTE_COUNTS : ROUTE_READINGS;
}

static bool awaited_event_has_come(const struct region_samples *samples)
{
    bool hushed = implicit_hush(true);
    bool has_come = region_plan_is_outdated(samples->plan, samples->columns, samples->width);

    implicit_hush(hushed);
    return has_come;
}

bool region_samples_need_start(const struct region_samples *samples)
{
    return !samples->running || samples->generation != implicit_generation() ||
           (samples->plan->awaits && awaited_event_has_come(samples));
}

/* If another thread is at it, this one goes on with the old plan and tries again at its next begin. */
static void renew_plan(struct region_samples *samples)
{
    static atomic_int is_being_renewed;
    struct region_plan *renewed;

    if (atomic_exchange(&is_being_renewed, true))
        return;
    samples->plan = region_plan;
    renewed = awaited_event_has_come(samples) ? region_plan_renew(region_plan, samples->columns, samples->width) : NULL;
    if (renewed) {
        region_plan = renewed;
        samples->plan = renewed;
    }
    is_being_renewed = false;
}

void region_samples_start(struct region_samples *samples)
{
    bool hushed = implicit_hush(true);
    int status = implicit_init(PAPI_HIGH_LEVEL_INITED);

    region_samples_stop(samples);
    if (status >= 0 && samples->plan->awaits)
        renew_plan(samples);
    samples->meter = (struct meter){.plan = &samples->plan->measure,
                                    .place = samples->plan->measure.place,
                                    .left_out = left_out,
                                    .context = samples};
    samples->generation = implicit_generation();
    samples->running = status >= 0 && meter_create(&samples->meter) == PAPI_OK;
    if (samples->running) {
        meter_start(&samples->meter);
        choose_route(samples);
    }
    for (int i = 0; !samples->running && i < samples->width; i++)
        region_column_failed(&samples->columns[i], error_text());
    implicit_hush(hushed);
}

void region_samples_stop(struct region_samples *samples)
{
    if (samples->is_frozen)
        return;
    bool hushed = implicit_hush(true);

    if (samples->running) {
        if (samples->generation == implicit_generation())
            meter_stop(&samples->meter);
        else
            meter_forget(&samples->meter);
        meter_free(&samples->meter);
    }
    samples->running = samples->has_loss = false;
    samples->route = ROUTE_GENERAL;
    lose_all(samples);
    implicit_hush(hushed);
}

void region_samples_take(struct region_samples *samples)
{
    bool is_current = samples->running && samples->generation == implicit_generation();
    unsigned flags = 0;

    if (!is_current)
        lose_all(samples);
    else if (!samples->is_frozen)
        meter_sample(&samples->meter);
    samples->now_ticks = ticks_now(samples->counts_cycles);
    for (int i = 0; is_current && i < samples->width; i++) {
        int counter = samples->plan->sources[i].counter;

        if (counter >= 0) {
            samples->now[i] = samples->meter.sample[counter];
            flags |= samples->now[i].flags;
        }
    }
    samples->has_loss = flags & METER_LOSSES;
    if (samples->has_loss)
        samples->route = ROUTE_GENERAL;
    else if (flags && samples->route == ROUTE_COUNTS)
        samples->route = ROUTE_READINGS; /* a bare count would hide the flag */
}

bool region_samples_may_recover(const struct region_samples *samples)
{
    return samples->has_loss && clock_nanoseconds(CLOCK_MONOTONIC) >= samples->meter.retry_at_ns;
}

void region_samples_recover(struct region_samples *samples)
{
    bool hushed = implicit_hush(true);

    if (meter_recover(&samples->meter))
        choose_route(samples);
    implicit_hush(hushed);
}

struct reading region_reading_between(struct reading start, struct reading now, const struct event_type *type)
{
    if (start.wanted_ns < 0) {
        now.flags |= now.running_ns < now.wanted_ns ? PAPIX_READING_INTERRUPTED : 0;
        start.wanted_ns = now.wanted_ns;
        start.running_ns = now.running_ns;
    }
    return meter_between(start, now, type);
}

struct reading region_reading_add(struct reading total, struct reading later, const struct event_type *type)
{
    return type->kind == PAPIX_KIND_LEVEL ? later : reading_sum(total, later, type->number);
}

bool region_spread_is_empty(const struct region_spread *spread)
{
    return spread->least == LLONG_MAX && spread->greatest == LLONG_MIN;
}

void region_spread_note(struct region_spread *spread, struct reading reading, const struct event_type *type)
{
    bool is_first = region_spread_is_empty(spread);
    double value = number_to_double(reading.count, type->number);

    if (reading_quality(reading) != QUALITY_EXACT)
        return;
    spread->sum += value;
    spread->count++;
    if (type->number != PAPI_DATATYPE_FP64) {
        spread_note_whole(spread, reading.count);
        return;
    }
    if (is_first || value < number_to_double(spread->least, type->number))
        spread->least = reading.count;
    if (is_first || value > number_to_double(spread->greatest, type->number))
        spread->greatest = reading.count;
}
