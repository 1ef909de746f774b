/* The route for any set: sums over groups, and estimates for events that had a counter only part of the time. */
#include "components/perf_common/groups.h"

#include <limits.h>
#include <string.h>

/* A native's differences since the baseline. */
struct total {
    uint64_t count;
    uint64_t enabled;
    uint64_t running;
    bool awaits_exec; /* which has not come, or was of a set-uid program, which the kernel does not count */
};

static uint64_t since(uint64_t now, uint64_t baseline)
{
    return now > baseline ? now - baseline : 0;
}

static void add_group(struct group *group, const struct sample *sample, bool take, struct total *totals)
{
    uint64_t enabled = since(sample->enabled, group->enabled), running = since(sample->running, group->running);

    for (struct tap *tap = group->taps; tap < group->taps + group->tap_count; tap++) {
        struct total *total = &totals[tap->native];

        total->enabled += tap->adds_enabled ? enabled : 0;
        total->running += running;
        if (tap->leg < 0)
            continue;
        total->count += since(sample->legs[tap->leg].total, tap->baseline);
        if (take)
            group->legs[tap->leg].taken = sample->legs[tap->leg].total;
    }
    if (take) {
        group->taken_enabled = sample->enabled;
        group->taken_running = sample->running;
    }
}

/* Only after the last group, so that a read that fails half-way loses nothing. */
static void move_baselines(struct perf_counters *set)
{
    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        for (struct tap *tap = group->taps; tap < group->taps + group->tap_count; tap++)
            if (tap->leg >= 0 && !set->conversions[tap->native].is_level)
                tap->baseline = group->legs[tap->leg].taken;
        group->enabled = group->taken_enabled;
        group->running = group->taken_running;
    }
}

static int add_groups(struct perf_counters *set, bool take, struct total *totals)
{
    bool awaits_exec = set->start_on_exec;
    struct sample sample;

    memset(totals, 0, (size_t)set->native_count * sizeof *totals);
    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        int status = group_sample(set, group, &sample);

        if (status != PAPI_OK)
            return status;
        add_group(group, &sample, take, totals);
        awaits_exec &= !group->is_witness || sample.legs[0].total == 0;
    }
    if (take && !awaits_exec)
        move_baselines(set);
    for (int i = 0; i < set->native_count && awaits_exec; i++)
        totals[i] = (struct total){.enabled = 1, .awaits_exec = true};
    return PAPI_OK;
}

/* Both times are 0 for a thread that slept throughout, and its count of 0 is exact. */
static bool is_complete(const struct perf_counters *set, const struct conversion *conversion, const struct total *total)
{
    /* The groups of two kinds of core are started and read at slightly different times. */
    uint64_t slack = conversion->spans_kinds ? total->enabled / 200 : 0;

    if (total->awaits_exec)
        return false;
    return conversion->always_counts || (set->pinned && !conversion->partial) ||
           total->running + slack >= total->enabled;
}

static uint64_t estimate(const struct total *total)
{
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 scaled = (unsigned __int128)total->count * total->enabled / total->running;
#else
    long double scaled = (long double)total->count * total->enabled / total->running;
#endif
    return scaled < LLONG_MAX ? (uint64_t)scaled : LLONG_MAX;
}

static void warn_incomplete(struct perf_counters *set, const struct conversion *conversion, const struct total *total)
{
    if (total->running == 0)
        warn_once(&set->head.warned,
                  "%s was not counted, so its 0 means nothing: %s; PAPIX_read_coverage tells which events were counted",
                  conversion->name,
                  total->awaits_exec    ? "the target has not called exec, or ran a set-uid program"
                  : conversion->partial ? "the thread never ran on its CPU or kind of core"
                                        : "it never got a counter; measure for longer, or count fewer events at once");
    else if (!set->multiplexed && !conversion->partial)
        warn_once(&set->head.warned,
                  "%s is an estimate: other sets or programs held its counter part of the time; PAPIX_read_coverage "
                  "tells how long",
                  conversion->name);
}

static long long convert(struct perf_counters *set, const struct conversion *conversion, const struct total *total)
{
    uint64_t count = total->count;

    if (!is_complete(set, conversion, total)) {
        warn_incomplete(set, conversion, total);
        if (total->running > 0 && !conversion->partial && !conversion->is_level)
            count = estimate(total);
    }
    if (conversion->scale == 1)
        return count < LLONG_MAX ? (long long)count : LLONG_MAX;
    double scaled = (double)count * conversion->scale + 0.5;
    return scaled < 0x1p63 ? (long long)scaled : LLONG_MAX;
}

static int read_groups(struct perf_counters *set, bool take, long long *values)
{
    struct total totals[MAX_NATIVES];
    int status = add_groups(set, take, totals);

    for (int i = 0; i < set->native_count && status == PAPI_OK && values; i++)
        values[i] = convert(set, &set->conversions[i], &totals[i]);
    return status;
}

static int general_read(struct counters *counters, long long *values)
{
    return read_groups(perf_counters_of(counters), false, values);
}

static int general_take(struct counters *counters, long long *values)
{
    return read_groups(perf_counters_of(counters), true, values);
}

/* Pinned groups take their baseline last and are read first, to keep the library out of the counts. Rotating groups
 * are sampled while they are off, so that the coverage of a stopped set is that of its values. */
static int general_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);
    bool baseline_last = set->pinned && !set->start_on_exec;
    int status = set->has_periods ? periods_restart(set) : PAPI_OK;

    if (status == PAPI_OK && !baseline_last)
        status = read_groups(set, true, NULL);
    if (status == PAPI_OK && !set->start_on_exec)
        status = groups_switch(set, PERF_EVENT_IOC_ENABLE);
    if (status == PAPI_OK && baseline_last)
        status = read_groups(set, true, NULL);
    return status == PAPI_OK ? status : start_failed(set, status);
}

static int general_stop(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);
    int status = set->pinned ? read_groups(set, false, values) : PAPI_OK;
    int disabled = groups_switch(set, PERF_EVENT_IOC_DISABLE);

    if (!set->pinned)
        status = read_groups(set, false, values);
    return status == PAPI_OK ? disabled : status;
}

int general_reset(struct counters *counters)
{
    return read_groups(perf_counters_of(counters), true, NULL);
}

int general_read_raw(struct counters *counters, PAPIX_reading_t *readings)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct total totals[MAX_NATIVES];
    int status = add_groups(set, false, totals);

    for (int i = 0; i < set->native_count && status == PAPI_ECLOST; i++)
        readings[i] = (PAPIX_reading_t){.size = readings[i].size, .flags = PAPIX_READING_LOST};
    for (int i = 0; i < set->native_count && status == PAPI_OK; i++) {
        const struct conversion *conversion = &set->conversions[i];

        readings[i].count = conversion->scale == 1 ? (long long)totals[i].count
                                                   : (long long)((double)totals[i].count * conversion->scale + 0.5);
        readings[i].wanted_ns = (long long)totals[i].enabled;
        readings[i].running_ns =
            (long long)(is_complete(set, conversion, &totals[i]) ? totals[i].enabled : totals[i].running);
        readings[i].flags = conversion->partial ? PAPIX_READING_TIED : 0;
    }
    return status == PAPI_ECLOST ? PAPI_OK : status;
}

const struct counter_calls general_calls = {general_start, general_stop,  general_read,
                                            general_take,  general_reset, general_read_raw};
