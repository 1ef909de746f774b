/* The reads of a multiplexed set in which each native is one tap on a page, with nothing to convert. One reading of
 * the timer serves all the pages. */
#include "components/perf_common/general.h"
#include "components/perf_common/pages.h"
#include "values/reading.h"

/* The tap's differences since the baseline. */
static ALWAYS_INLINE bool read_tap(const struct tap *tap, uint64_t clock, struct counts *change, bool *is_live)
{
    struct counts baseline = tap->baseline, now;

    if (UNLIKELY(!page_counts(tap->page, clock, &now, is_live)))
        return false;
    *change =
        (struct counts){now.value - baseline.value, now.enabled - baseline.enabled, now.running - baseline.running};
    if (UNLIKELY(tap->leg == TAP_CLOCK))
        change->value = change->running = change->enabled;
    /* A page's times can be a little ahead of those that the kernel later settles on. */
    return LIKELY((int64_t)(change->value | change->running | (change->enabled - change->running)) >= 0);
}

static int timed_read(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);
    const struct tap *tap = set->taps, *end = set->taps_end;
    uint64_t clock = page_clock(tap->page);
    bool is_live = false;

    if (UNLIKELY(set->carries_time))
        return general_read(counters, values);
    do {
        struct counts change;

        if (UNLIKELY(!read_tap(tap, clock, &change, &is_live)))
            return general_read(counters, values);
        if (change.running == change.enabled)
            values[tap->native] = (long long)change.value;
        else if (LIKELY(change.running))
            values[tap->native] = (long long)scale_count(change.value, change.enabled, change.running);
        else if (LOAD_RELAXED(counters->warned))
            values[tap->native] = 0;
        else
            return general_read(counters, values);
    } while (++tap != end);
    return LIKELY(is_live) ? PAPI_OK : general_read(counters, values);
}

static int timed_read_raw(struct counters *counters, PAPIX_reading_t *readings)
{
    struct perf_counters *set = perf_counters_of(counters);
    const struct tap *tap = set->taps, *end = set->taps_end;
    uint64_t clock = page_clock(tap->page);
    bool is_live = false;

    if (UNLIKELY(set->carries_time || !is_running(set)))
        return general_read_raw(counters, readings);
    do {
        PAPIX_reading_t *reading = &readings[tap->native];
        struct counts change;

        if (UNLIKELY(!read_tap(tap, clock, &change, &is_live)))
            return general_read_raw(counters, readings);
        reading->count = (long long)change.value;
        reading->wanted_ns = (long long)change.enabled;
        reading->running_ns = (long long)change.running;
        reading->flags = 0;
    } while (++tap != end);
    return LIKELY(is_live) ? PAPI_OK : general_read_raw(counters, readings);
}

const struct counter_calls timed_calls = {general_start, general_stop,   timed_read, general_take,
                                          general_reset, timed_read_raw, NULL};
