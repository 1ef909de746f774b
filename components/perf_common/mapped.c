/* The plain route without its system call: the thread that is counted reads the counters itself. Each call comes in
 * two forms, so that only a set with the task clock pays for looking for it. */
#include "components/perf_common/general.h"
#include "components/perf_common/pages.h"
#include "components/perf_common/plain.h"

static ALWAYS_INLINE bool read_running_time(const volatile struct perf_event_mmap_page *page, uint64_t *time)
{
    uint32_t lock;

    do {
        const struct perf_event_mmap_page *fields = page_begin(page, &lock);

        if (UNLIKELY(!fields->cap_user_time || fields->index == 0))
            return false;
        *time = fields->time_running + fields->time_offset + page_clock(page);
    } while (page_changed(page, lock));
    return true;
}

static ALWAYS_INLINE bool read_tap(const struct tap *tap, bool has_clock, uint64_t *count)
{
    return has_clock && tap->leg == TAP_CLOCK ? read_running_time(tap->page, count) : page_count(tap->page, count);
}

/* Gives NULL, or the tap from which on it takes read(). */
static ALWAYS_INLINE struct tap *read_pages(struct perf_counters *set, long long **value, bool has_clock,
                                            unsigned effects)
{
    const struct tap *end = set->taps_end;
    struct tap *tap = set->taps;

    do {
        /* First, so that a reset in a signal handler cannot make the difference negative. */
        uint64_t baseline = tap->baseline.value, count;

        if (UNLIKELY(!read_tap(tap, has_clock, &count)))
            return tap;
        if (effects & GIVES_VALUES)
            *(*value)++ = (long long)(count - baseline);
        if (effects & ADDS_TO_VALUES)
            add_to((*value)++, count - baseline);
        if (effects & MOVES_BASELINE)
            tap->baseline.value = count;
        if (effects & STORES)
            tap->stored.value = count;
    } while (++tap != end);
    return NULL;
}

static ALWAYS_INLINE int read_set(struct counters *counters, long long *value, bool has_clock, unsigned effects)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct tap *rest = read_pages(set, &value, has_clock, effects);

    return LIKELY(!rest) ? PAPI_OK : plain_read_from(set, rest, value, effects);
}

/* Backwards, since stop reads forwards: the first event then counts the least of the library, however many follow. */
static ALWAYS_INLINE int take_baseline(struct perf_counters *set, bool has_clock)
{
    struct tap *tap = &set->taps[set->taps_end - set->taps];

    do {
        uint64_t count;

        if (UNLIKELY(!read_tap(--tap, has_clock, &count)))
            return plain_start_anew(set);
        tap->baseline.value = count;
    } while (tap != set->taps);
    return PAPI_OK;
}

static ALWAYS_INLINE int start_set(struct counters *counters, bool has_clock)
{
    struct perf_counters *set = perf_counters_of(counters);

    set_running(set, true);
    int status = linger_end(set) ? PAPI_OK : plain_switch_on(set);
    return LIKELY(status == PAPI_OK) ? take_baseline(set, has_clock) : status;
}

static ALWAYS_INLINE int stop_set(struct counters *counters, long long *value, bool has_clock)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct tap *rest = read_pages(set, &value, has_clock, GIVES_VALUES | STORES);

    return LIKELY(!rest) ? plain_finish_stop(set) : plain_stop_from(set, rest, value);
}

#define DEFINE_ROUTE(route, has_clock)                                                                                 \
    static int route##_start(struct counters *counters)                                                                \
    {                                                                                                                  \
        return start_set(counters, has_clock);                                                                         \
    }                                                                                                                  \
    static int route##_stop(struct counters *counters, long long *values)                                              \
    {                                                                                                                  \
        return stop_set(counters, values, has_clock);                                                                  \
    }                                                                                                                  \
    static int route##_read(struct counters *counters, long long *values)                                              \
    {                                                                                                                  \
        return read_set(counters, values, has_clock, GIVES_VALUES);                                                    \
    }                                                                                                                  \
    static int route##_take(struct counters *counters, long long *values)                                              \
    {                                                                                                                  \
        return read_set(counters, values, has_clock, GIVES_VALUES | MOVES_BASELINE);                                   \
    }                                                                                                                  \
    static int route##_accum(struct counters *counters, long long *values)                                             \
    {                                                                                                                  \
        return read_set(counters, values, has_clock, ADDS_TO_VALUES | MOVES_BASELINE);                                 \
    }                                                                                                                  \
    static int route##_reset(struct counters *counters)                                                                \
    {                                                                                                                  \
        return read_set(counters, NULL, has_clock, MOVES_BASELINE);                                                    \
    }                                                                                                                  \
    const struct counter_calls route##_calls = {route##_start, route##_stop,     route##_read, route##_take,           \
                                                route##_reset, general_read_raw, route##_accum}

DEFINE_ROUTE(mapped, false);
DEFINE_ROUTE(clocked, true);
