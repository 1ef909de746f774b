/* Reading an event from its page, which only the thread that it counts may do. The kernel changes the page's lock
 * whenever it moves the event or writes the page, and may withdraw user access at any time. Each instruction here is
 * paid at every read; docs/performance.md has the figures. */
#ifndef PERF_COMMON_PAGES_H
#define PERF_COMMON_PAGES_H

#include "components/perf_common/set.h"

static ALWAYS_INLINE const struct perf_event_mmap_page *page_begin(const volatile struct perf_event_mmap_page *page,
                                                                   uint32_t *lock)
{
    *lock = page->lock;
    atomic_signal_fence(memory_order_seq_cst);
    return (const struct perf_event_mmap_page *)page;
}

static ALWAYS_INLINE bool page_changed(const volatile struct perf_event_mmap_page *page, uint32_t lock)
{
    atomic_signal_fence(memory_order_seq_cst);
    return UNLIKELY(page->lock != lock);
}

/* False where the event is off the PMU. */
static ALWAYS_INLINE bool page_count(const volatile struct perf_event_mmap_page *page, uint64_t *count)
{
    uint32_t lock;

    do {
        const struct perf_event_mmap_page *fields = page_begin(page, &lock);

        if (UNLIKELY(!fields->cap_user_rdpmc || !arch_read_counter(fields->index, &fields->pmc_width, count)))
            return false;
        *count += (uint64_t)fields->offset;
    } while (page_changed(page, lock));
    return true;
}

/* The timer in nanoseconds. Added to any page's time_offset, it gives the time since that page was written. */
static ALWAYS_INLINE uint64_t page_clock(const volatile struct perf_event_mmap_page *page)
{
    const struct perf_event_mmap_page *fields = (const struct perf_event_mmap_page *)page;
    uint64_t cycles = arch_cycles(), shift = fields->time_shift & 63U;

    if (fields->cap_user_time_short)
        cycles = fields->time_cycles + ((cycles - fields->time_cycles) & fields->time_mask);
    uint64_t high = cycles >> shift;
    return high * fields->time_mult + (((cycles - (high << shift)) * fields->time_mult) >> shift);
}

/* The count and times at that clock, also of an event that waits for a counter: *is_live is set if it does not. False
 * if the page has no times, or was written later than the clock was read. */
static ALWAYS_INLINE bool page_counts(const volatile struct perf_event_mmap_page *page, uint64_t clock,
                                      struct counts *counts, bool *is_live)
{
    uint32_t lock;
    const struct perf_event_mmap_page *fields = page_begin(page, &lock);
    uint64_t age = fields->time_offset + clock, raw;

    if (UNLIKELY(!fields->cap_user_rdpmc || !fields->cap_user_time || (int64_t)age < 0))
        return false;
    *counts = (struct counts){(uint64_t)fields->offset, fields->time_enabled + age, fields->time_running};
    if (arch_read_counter(fields->index, &fields->pmc_width, &raw)) {
        counts->value += raw;
        counts->running += age;
        *is_live = true;
    }
    return !page_changed(page, lock);
}

/* Whether the calling thread may now take the set's mapped groups from their pages. */
bool pages_are_current(struct perf_counters *set);

/* After that, for a mapped group. False if it takes read() after all. */
bool pages_sample(const struct perf_counters *set, const struct group *group, struct sample *sample);

/* Whether this kernel keeps the times right on the page of an event that waits for a counter. */
bool pages_time_waiting_events(void);

#endif
