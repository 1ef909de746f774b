#include "regions/counters.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/implicit.h"
#include "os/error.h"
#include "papi_ext.h"

static void divide_into_sets(struct region_counters *counters)
{
    const struct region_event *events = region_settings.events;
    clockid_t thread_clock = CLOCK_THREAD_CPUTIME_ID;

    pthread_getcpuclockid(pthread_self(), &thread_clock);
    for (int i = 0; i < region_settings.countable; i++) {
        if (i == 0 || events[i].component != events[i - 1].component)
            counters->sets[counters->set_count++] = (struct region_set){
                .handle = PAPI_NULL, .first = i, .clock = events[i].component == 0 ? thread_clock : CLOCK_MONOTONIC};
        counters->sets[counters->set_count - 1].count++;
        counters->plain &= !events[i].instant;
    }
}

int region_counters_create(struct region_counters *counters)
{
    size_t room = (size_t)region_settings.countable + 1;

    *counters = (struct region_counters){
        .plain = true,
        .direct_set = PAPI_NULL,
        .width = slot_of(ROW_MISSED, 0),
        .sets = calloc(room, sizeof *counters->sets),
        .now = calloc((size_t)slot_of(SAMPLE_ROWS, 0), sizeof *counters->now),
        .added = calloc(room, sizeof *counters->added),
        .values = calloc(room, sizeof *counters->values),
        .coverage = calloc(room, sizeof *counters->coverage),
    };
    if (!counters->sets || !counters->now || !counters->added || !counters->values || !counters->coverage) {
        region_counters_free(counters);
        return fail_no_memory();
    }
    divide_into_sets(counters);
    return PAPI_OK;
}

void region_counters_free(struct region_counters *counters)
{
    free(counters->sets);
    free(counters->now);
    free(counters->added);
    free(counters->values);
    free(counters->coverage);
}

static void leave_out(struct region_counters *counters, int event)
{
    counters->added[event] = false;
    counters->plain = false;
    counters->direct_set = PAPI_NULL;
    region_event_failed(&region_settings.events[event], error_text());
}

static void destroy(struct region_set *set)
{
    int state = 0;

    if (set->handle == PAPI_NULL)
        return;
    if (PAPI_state(set->handle, &state) == PAPI_OK && (state & PAPI_RUNNING))
        PAPI_stop(set->handle, NULL);
    PAPI_cleanup_eventset(set->handle);
    PAPI_destroy_eventset(&set->handle);
    set->handle = PAPI_NULL;
}

static void drop(struct region_counters *counters, struct region_set *set)
{
    for (int event = set->first; event < set->first + set->count; event++)
        leave_out(counters, event);
    destroy(set);
}

static bool turn_to_multiplexing(struct region_set *set)
{
    if (set->multiplexed)
        return false;
    set->multiplexed = PAPI_multiplex_init() == PAPI_OK && PAPI_set_multiplex(set->handle) == PAPI_OK;
    return set->multiplexed;
}

static int add_events(struct region_counters *counters, struct region_set *set)
{
    int added = 0;

    for (int event = set->first; event < set->first + set->count; event++) {
        const char *name = region_settings.events[event].name;
        int status = PAPI_add_named_event(set->handle, name);

        if (status == PAPI_ECNFLCT && turn_to_multiplexing(set))
            status = PAPI_add_named_event(set->handle, name);
        counters->added[event] = true;
        if (status == PAPI_OK)
            added++;
        else
            leave_out(counters, event);
    }
    return added;
}

static void announce_multiplexing(struct region_counters *counters, const struct region_set *set, bool asked_for)
{
    static atomic_bool given;

    counters->plain = false;
    for (int event = set->first; event < set->first + set->count; event++)
        if (counters->added[event])
            region_settings.events[event].multiplexed = true;
    if (!asked_for)
        warn_once(&given, "the regions' events do not all fit the free counters, so they are multiplexed: counts are "
                          "estimates, and the report gives their coverage; list fewer in PAPI_EVENTS for exact ones");
}

static int start_set(struct region_counters *counters, struct region_set *set)
{
    bool asked_for = region_settings.multiplex && region_settings.events[set->first].component == 0;
    int status = PAPI_create_eventset(&set->handle);

    if (status != PAPI_OK)
        return status;
    set->multiplexed = false;
    if (asked_for)
        turn_to_multiplexing(set);
    if (add_events(counters, set) == 0)
        return PAPI_ENOEVNT;
    status = PAPI_start(set->handle);
    if (status == PAPI_ECNFLCT && turn_to_multiplexing(set))
        status = PAPI_start(set->handle);
    if (status == PAPI_OK && set->multiplexed) {
        set->sampled_at = clock_nanoseconds(set->clock);
        announce_multiplexing(counters, set, asked_for);
    }
    return status;
}

void region_counters_start(struct region_counters *counters)
{
    int status = implicit_init(PAPI_HIGH_LEVEL_INITED);
    bool hushed = implicit_hush(true);

    counters->generation = implicit_generation();
    counters->running = true;
    for (struct region_set *set = counters->sets; set < counters->sets + counters->set_count; set++) {
        set->handle = PAPI_NULL;
        if (status < 0 || start_set(counters, set) != PAPI_OK)
            drop(counters, set);
    }
    counters->direct_set = counters->plain && counters->set_count == 1 ? counters->sets->handle : PAPI_NULL;
    implicit_hush(hushed);
}

void region_counters_stop(struct region_counters *counters)
{
    if (counters->running && counters->generation == implicit_generation())
        for (int i = 0; i < counters->set_count; i++)
            destroy(&counters->sets[i]);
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

static int read_whole(struct region_counters *counters, const struct region_set *set)
{
    const long long *value = counters->values;
    int status = PAPI_read(set->handle, counters->values);

    for (int event = set->first; status == PAPI_OK && event < set->first + set->count; event++)
        if (counters->added[event])
            counters->now[slot_of(ROW_COUNT, event)] = *value++;
    return status;
}

/* The difference of two estimates can be negative, or hold counts from outside the interval. So each interval's
 * estimate is turned back into what the counter saw, and a region is scaled by its own share of the time. */
static int read_shares(struct region_counters *counters, struct region_set *set)
{
    long long before = set->sampled_at, wanted;
    int status = PAPIX_read_coverage(set->handle, counters->coverage), position = 0;

    memset(counters->values, 0, (size_t)set->count * sizeof *counters->values);
    if (status == PAPI_OK)
        status = PAPI_accum(set->handle, counters->values);
    set->sampled_at = clock_nanoseconds(set->clock);
    wanted = set->sampled_at > before ? set->sampled_at - before : 1;
    for (int event = set->first; status == PAPI_OK && event < set->first + set->count; event++) {
        if (!counters->added[event])
            continue;
        counters->now[slot_of(ROW_COUNT, event)] +=
            rounded((double)counters->values[position] * counters->coverage[position]);
        counters->now[slot_of(ROW_MISSED, event)] += rounded((double)wanted * (1 - counters->coverage[position]));
        counters->now[slot_of(ROW_WANTED, event)] += wanted;
        position++;
    }
    return status;
}

void region_counters_sample(struct region_counters *counters)
{
    counters->running &= counters->generation == implicit_generation();
    for (int i = 0; counters->running && i < counters->set_count; i++) {
        struct region_set *set = &counters->sets[i];

        if (set->handle != PAPI_NULL &&
            (set->multiplexed ? read_shares(counters, set) : read_whole(counters, set)) != PAPI_OK)
            drop(counters, set);
    }
    for (int event = 0; counters->running && event < region_settings.countable; event++)
        counters->now[slot_of(ROW_GAPS, event)] += !counters->added[event];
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
