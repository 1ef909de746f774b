/* The route that needs no system call: the thread that is counted reads the counters itself. Each instruction here is
 * paid at every read; docs/performance.md has the figures. */
#include "components/perf_common/groups.h"

/* False where the event is off the PMU or the kernel has withdrawn user access, which it may do at any time. The
 * kernel changes the sequence number whenever it moves the event or updates the page. */
static ALWAYS_INLINE bool read_total(const volatile struct event_page *page, uint64_t *total)
{
    uint32_t sequence;

    do {
        sequence = page->sequence;
        uint32_t index = page->index;
        if (UNLIKELY(!index || !(page->capabilities & CAPABILITY_USER_READ)))
            return false;
        unsigned spare_bits = -(unsigned)page->counter_width % 64;
        uint64_t offset = (uint64_t)page->offset;
        *total = offset + (uint64_t)((int64_t)(arch_read_counter(index) << spare_bits) >> spare_bits);
    } while (UNLIKELY(page->sequence != sequence));
    return true;
}

static ALWAYS_INLINE int read_mapped(struct counters *counters, long long *values, bool take)
{
    struct perf_counters *set = perf_counters_of(counters);
    const struct tap *end = set->taps_end;
    struct tap *tap = set->taps;
    long long *value = values;

    do {
        uint64_t baseline = tap->baseline, total;

        if (UNLIKELY(!read_total(tap->page, &total)))
            return plain_read_from(set, tap, values, take);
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

static int mapped_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);
    const struct tap *end = set->taps_end;
    struct tap *tap = set->taps;
    int status = set->has_periods ? periods_restart(set) : PAPI_OK;

    if (status == PAPI_OK)
        status = groups_switch(set, EVENT_IOC_ENABLE);
    if (UNLIKELY(status != PAPI_OK))
        return start_failed(set, status);
    do {
        uint64_t total;

        if (UNLIKELY(!read_total(tap->page, &total)))
            return take_baseline_by_read(set);
        tap->baseline = total;
    } while (++tap != end);
    return PAPI_OK;
}

static int mapped_stop(struct counters *counters, long long *values)
{
    int status = read_mapped(counters, values, false);
    int disabled = groups_switch(perf_counters_of(counters), EVENT_IOC_DISABLE);

    return status == PAPI_OK ? disabled : status;
}

const struct counter_calls mapped_calls = {mapped_start, mapped_stop, mapped_read, mapped_take};

bool counters_read_in_user_space(const struct counters *counters)
{
    return counters->own_thread == &mapped_calls && ((const struct perf_counters *)counters)->taps[0].page->index != 0;
}
