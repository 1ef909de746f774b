/* The route for one pinned group whose taps are the natives, in order. It keeps no times. */
#include "components/perf_common/plain.h"

#include "components/perf_common/general.h"
#include "components/perf_common/groups.h"
#include "components/perf_common/linger.h"

static ALWAYS_INLINE int read_taps(struct perf_counters *set, struct tap *tap, long long *value, unsigned effects)
{
    struct sample sample;
    int status = group_read(set->groups, &sample);

    if (UNLIKELY(status != PAPI_OK))
        return status;
    for (; tap < set->taps_end; tap++) {
        uint64_t count = LIKELY(tap->leg >= 0) ? sample.legs[tap->leg].value : sample.running;

        if (effects & GIVES_VALUES)
            *value++ = (long long)since(count, tap->baseline.value);
        if (effects & ADDS_TO_VALUES)
            add_to(value++, since(count, tap->baseline.value));
        if (effects & MOVES_BASELINE)
            tap->baseline.value = count;
        if (effects & STORES)
            tap->stored.value = count;
    }
    return PAPI_OK;
}

int plain_read_from(struct perf_counters *set, struct tap *first, long long *value, unsigned effects)
{
    return read_taps(set, first, value, effects);
}

static int plain_read(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    return read_taps(set, set->taps, values, GIVES_VALUES);
}

static int plain_take(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    return plain_read_from(set, set->taps, values, GIVES_VALUES | MOVES_BASELINE);
}

static int plain_accum(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    return plain_read_from(set, set->taps, values, ADDS_TO_VALUES | MOVES_BASELINE);
}

static int plain_reset(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);

    return plain_read_from(set, set->taps, NULL, MOVES_BASELINE);
}

/* The read also shows whether the group got its counters. */
int plain_start_anew(struct perf_counters *set)
{
    atomic_store_explicit(&set->groups->flags, 0, memory_order_relaxed);
    set->stop_status = PAPI_OK;
    int status = group_switch(set->legs, PERF_EVENT_IOC_ENABLE);
    if (status == PAPI_OK)
        status = plain_reset(&set->head);
    return status == PAPI_OK ? status : start_failed(set, status);
}

/* Software events always get to count, and their last stop has read where they stand. */
static int plain_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);

    set_running(set, true);
    if (UNLIKELY(set->fast_start) && linger_end(set) && plain_reset(counters) == PAPI_OK)
        return PAPI_OK;
    if (!set->is_at_rest)
        return plain_start_anew(set);
    set->is_at_rest = false;
    for (struct tap *tap = set->taps; tap < set->taps_end; tap++)
        tap->baseline.value = tap->stored.value;
    int status = group_switch(set->legs, PERF_EVENT_IOC_ENABLE);
    return LIKELY(status == PAPI_OK) ? status : start_failed(set, status);
}

int plain_finish_stop(struct perf_counters *set, int status, long long *values)
{
    if (UNLIKELY(status != PAPI_OK))
        return general_stop(&set->head, values);
    set_running(set, false);
    return UNLIKELY(set->fast_start) && linger_begin(set) ? PAPI_OK : group_switch(set->legs, PERF_EVENT_IOC_DISABLE);
}

static int plain_stop(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    if (set->needs_counters || set->fast_start)
        return plain_finish_stop(set, plain_read_from(set, set->taps, values, GIVES_VALUES | STORES), values);
    int status = group_switch(set->legs, PERF_EVENT_IOC_DISABLE);
    if (LIKELY(status == PAPI_OK))
        status = plain_read_from(set, set->taps, values, GIVES_VALUES | STORES);
    if (UNLIKELY(status != PAPI_OK))
        return general_stop(counters, values);
    set_running(set, false);
    set->is_at_rest = true;
    return PAPI_OK;
}

const struct counter_calls plain_calls = {plain_start, plain_stop,       plain_read, plain_take,
                                          plain_reset, general_read_raw, plain_accum};
