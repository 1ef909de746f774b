/* The route for one pinned group whose taps are the natives, in order. It keeps no times. */
#include "components/perf_common/plain.h"

#include "components/perf_common/general.h"
#include "components/perf_common/groups.h"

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

int plain_switch_on(struct perf_counters *set)
{
    if (UNLIKELY(set->tid))
        linger_await(set);
    STORE_RELAXED(set->groups->flags, 0);
    set->stop_status = PAPI_OK;
    int status = group_switch(set->legs, PERF_EVENT_IOC_ENABLE);
    return LIKELY(status == PAPI_OK) ? status : start_failed(set, status);
}

int plain_switch_off(const struct perf_counters *set)
{
    return group_switch(set->legs, PERF_EVENT_IOC_DISABLE);
}

/* The read also shows whether the group got its counters. */
int plain_start_anew(struct perf_counters *set)
{
    int status = plain_switch_on(set);

    if (status == PAPI_OK && (status = plain_reset(&set->head)) != PAPI_OK)
        return start_failed(set, status);
    return status;
}

/* Software events always get to count, and their last stop has read where they stand. */
static int plain_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);

    set_running(set, true);
    if (linger_end(set) && plain_reset(counters) == PAPI_OK)
        return PAPI_OK;
    if (!set->is_at_rest)
        return plain_start_anew(set);
    set->is_at_rest = false;
    for (struct tap *tap = set->taps; tap < set->taps_end; tap++)
        tap->baseline.value = tap->stored.value;
    return plain_switch_on(set);
}

int plain_stop_from(struct perf_counters *set, struct tap *first, long long *value)
{
    if (UNLIKELY(plain_read_from(set, first, value, GIVES_VALUES | STORES) != PAPI_OK))
        return general_stop(&set->head, value - first->native);
    return plain_finish_stop(set);
}

static int plain_stop(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    if (set->needs_counters || set->tid)
        return plain_stop_from(set, set->taps, values);
    int status = plain_switch_off(set);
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
