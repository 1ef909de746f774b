/* The route that needs no system call: the thread that is counted reads the counters itself. Each instruction here is
 * paid at every read; docs/performance.md has the figures. */
#include "components/perf_common/groups.h"

/* False where the event is off the PMU or the kernel has withdrawn user access, which it may do at any time. The
 * kernel changes the sequence number whenever it moves the event or updates the page. */
static ALWAYS_INLINE bool read_total(const volatile struct perf_event_mmap_page *page, uint64_t *total)
{
    const struct perf_event_mmap_page *fields = (const struct perf_event_mmap_page *)page;
    uint32_t sequence;

    do {
        sequence = page->lock;
        atomic_signal_fence(memory_order_seq_cst);
        if (UNLIKELY(!(fields->capabilities & CAPABILITY_USER_READ) ||
                     !arch_read_counter(fields->index, &fields->pmc_width, total)))
            return false;
        *total += (uint64_t)fields->offset;
        atomic_signal_fence(memory_order_seq_cst);
    } while (UNLIKELY(page->lock != sequence));
    return true;
}

/* For the taps from this one on. */
static OUT_OF_LINE int read_rest(struct perf_counters *set, long long *value, struct tap *tap, bool take)
{
    return plain_read_from(set, tap, value - tap->native, take);
}

static ALWAYS_INLINE int read_mapped(struct counters *counters, long long *value, bool take)
{
    struct perf_counters *set = perf_counters_of(counters);
    const struct tap *end = set->taps_end;
    struct tap *tap = set->taps;

    do {
        /* First, so that a reset in a signal handler cannot make the difference negative. */
        uint64_t baseline = tap->baseline, total;

        if (UNLIKELY(!read_total(tap->page, &total)))
            return read_rest(set, value, tap, take);
        *value++ = (long long)(total - baseline);
        if (take)
            tap->baseline = total;
    } while (++tap != end);
    return PAPI_OK;
}

static int mapped_read(struct counters *counters, long long *values)
{
    return read_mapped(counters, values, false);
}

static int mapped_take(struct counters *counters, long long *values)
{
    return read_mapped(counters, values, true);
}

static OUT_OF_LINE int take_baseline_by_read(struct perf_counters *set)
{
    long long unused[MAX_NATIVES];
    int status = plain_read_from(set, set->taps, unused, true);

    return status == PAPI_OK ? status : start_failed(set, status);
}

/* Backwards, since stop reads forwards: the first event then counts the least of the library, however many follow. */
static ALWAYS_INLINE int take_baseline(struct perf_counters *set)
{
    struct tap *tap = set->taps + set->tap_count;

    do {
        uint64_t total;

        if (UNLIKELY(!read_total((--tap)->page, &total)))
            return take_baseline_by_read(set);
        tap->baseline = total;
    } while (tap != set->taps);
    return PAPI_OK;
}

static int mapped_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);
    int status = UNLIKELY(set->has_periods) ? periods_restart(set) : PAPI_OK;

    if (LIKELY(status == PAPI_OK))
        status = group_switch(set->legs, PERF_EVENT_IOC_ENABLE);
    return LIKELY(status == PAPI_OK) ? take_baseline(set) : start_failed(set, status);
}

static OUT_OF_LINE int stop_by_read(struct perf_counters *set, long long *value, struct tap *tap)
{
    int status = read_rest(set, value, tap, false), disabled = group_switch(set->legs, PERF_EVENT_IOC_DISABLE);

    return status == PAPI_OK ? disabled : status;
}

static OUT_OF_LINE int switch_off(const struct perf_counters *set)
{
    return group_switch(set->legs, PERF_EVENT_IOC_DISABLE);
}

static int mapped_stop(struct counters *counters, long long *value)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct tap *tap = set->taps;

    do {
        uint64_t total;

        if (UNLIKELY(!read_total(tap->page, &total)))
            return stop_by_read(set, value, tap);
        *value++ = (long long)(total - tap->baseline);
    } while (++tap != set->taps_end);
    return switch_off(set);
}

const struct counter_calls mapped_calls = {mapped_start, mapped_stop,   mapped_read,
                                           mapped_take,  general_reset, general_read_raw};

bool counters_read_in_user_space(const struct counters *counters)
{
    return counters->own_thread == &mapped_calls && ((const struct perf_counters *)counters)->taps[0].page->index != 0;
}
