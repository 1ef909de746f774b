/* Hardware overflow. A signal only says that it is time to look: two that come together arrive as one, so the counts
 * tell which legs have ended a period.
 *
 * When overflows come too fast, the kernel throttles the event, and since Linux 6.16 its whole group: the count stands
 * still while the running time goes on. Only a record in the ring of the event, or of its leader, says so. */
#include "components/perf_common/periods.h"

#include <string.h>
#include <unistd.h>

#include "components/perf_common/groups.h"

/* No return from a signal handler takes as many cycles or nanoseconds as SAFE_PERIOD. */
enum { STALLS_TO_LENGTHEN = 4, SAFE_PERIOD = 65536, REGISTER_WORDS = 41 };

/* Linux 6.12 on QEMU's RISC-V never leaves its own handler with a period of 1,024 cycles. */
#ifdef __riscv
enum { LEAST_CYCLES = 4096 };
#else
enum { LEAST_CYCLES = 1 };
#endif

static void warn_of_short_period(uint64_t threshold)
{
    static atomic_bool warned;

    warn_once(&warned,
              "an overflow threshold of %llu leaves the program no time to run, so handlers are called less "
              "often; raise it",
              (unsigned long long)threshold);
}

uint64_t periods_bearable(const struct perf_event_attr *attr, uint64_t threshold)
{
    if (!threshold || threshold >= LEAST_CYCLES || attr->type != PERF_TYPE_HARDWARE ||
        attr->config > PERF_COUNT_HW_INSTRUCTIONS)
        return threshold;
    warn_of_short_period(threshold);
    return LEAST_CYCLES;
}

/* A ring that cannot be mapped, as past the limit on locked memory, makes any late signal pass for throttling. */
int periods_prepare(struct perf_counters *set, const struct request *request)
{
    for (struct leg *leg = set->legs; leg < set->legs + set->leg_count; leg++) {
        int error = leg->period ? kernel_route_signal(leg->fd, request->signalled, request->signal_number) : 0;

        if (error)
            return fail(PAPI_ESYS, "the kernel cannot signal a thread on overflow (%s); use PAPI_OVERFLOW_FORCE_SW",
                        strerror(-error));
        if (leg->needs_ring)
            kernel_map(leg->fd, RING_PAGES, &leg->page);
    }
    return PAPI_OK;
}

/* True also if records have been overwritten unread, since one of them may have told. */
static bool read_ring(struct leg *leg)
{
    unsigned long page_size = (unsigned long)getpagesize(), size = RING_PAGES * page_size;
    unsigned long head = (unsigned long)leg->page->data_head;
    unsigned long at = LOAD_RELAXED(leg->ring_read);
    const volatile char *ring = (const volatile char *)leg->page + page_size;
    bool throttled = false;

    atomic_signal_fence(memory_order_seq_cst);
    while (at < head && head - at <= size) {
        const volatile struct perf_event_header *record = (const volatile void *)(ring + at % size);

        if (record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE)
            leg->is_throttled = record->type == PERF_RECORD_THROTTLE;
        throttled |= record->type == PERF_RECORD_THROTTLE;
        at += record->size ? record->size : size;
    }
    STORE_RELAXED(leg->ring_read, head);
    return throttled || at != head;
}

void periods_note_throttling(struct group *group)
{
    for (struct leg *leg = group->legs; leg < group->legs + group->leg_count; leg++)
        if (leg->needs_ring && leg->page && (read_ring(leg) || leg->is_throttled))
            group->flags |= PAPIX_READING_THROTTLED;
}

/* A group that is throttled still is marked again at once. */
void periods_forget_throttling(struct perf_counters *set)
{
    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        group->flags &= ~(unsigned)PAPIX_READING_THROTTLED;
        periods_note_throttling(group);
    }
}

/* A kernel that cannot do this only sends the next signal early. */
static void set_period(struct leg *leg, uint64_t period)
{
    leg->kernel_period = period;
    kernel_ioctl(leg->fd, PERF_EVENT_IOC_PERIOD, &leg->kernel_period);
}

int periods_restart(struct perf_counters *set)
{
    struct sample sample;

    set->stalls = 0;
    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        int status = group_sample(set, group, &sample);

        if (status != PAPI_OK && (status != PAPI_ECLOST || !group_sample_lost(group, &sample)))
            return status;
        periods_note_throttling(group);
        for (int i = 0; i < group->leg_count; i++) {
            struct leg *leg = &group->legs[i];

            if (leg->period)
                set_period(leg, leg->period);
            leg->due = sample.legs[i].value + leg->period;
            leg->is_throttled = false;
        }
    }
    return PAPI_OK;
}

static long long periods_ended(struct leg *leg, uint64_t count, bool signalled)
{
    /* A clock's timer can fire just before its count gets there. */
    if (!leg->period || count + (signalled ? leg->period / 2 : 0) < leg->due)
        return 0;
    uint64_t missed = count > leg->due ? (count - leg->due) / leg->period : 0;
    /* Like the kernel, start afresh after falling a whole period behind. */
    leg->due = (missed ? count : leg->due) + leg->period;
    return (long long)missed + 1;
}

/* If the way back from the handler takes a whole period, the next signal comes before the program has run at all, for
 * ever. Its registers are then the same each time. */
static bool is_stalled(struct perf_counters *set, const ucontext_t *context)
{
    unsigned long words[REGISTER_WORDS] = {0};
    uint64_t digest = 0;

    memcpy(words, &context->uc_mcontext,
           sizeof context->uc_mcontext < sizeof words ? sizeof context->uc_mcontext : sizeof words);
    for (size_t i = 0; i < REGISTER_WORDS; i++)
        digest = digest * 1000003 + words[i];
    set->stalls = digest != set->interrupted_at ? 0 : set->stalls + (set->stalls < STALLS_TO_LENGTHEN);
    set->interrupted_at = digest;
    return set->stalls == STALLS_TO_LENGTHEN;
}

static void lengthen_period(struct leg *leg)
{
    if (leg->kernel_period >= SAFE_PERIOD)
        return;
    set_period(leg, 2 * leg->kernel_period);
    warn_of_short_period(leg->period);
}

static int collect_periods(struct perf_counters *set, struct group *group, int fd, bool stalled, long long *periods)
{
    struct sample sample;
    int status = group_sample(set, group, &sample);

    if (status != PAPI_OK)
        return status == PAPI_ECLOST ? PAPI_OK : status;
    periods_note_throttling(group);
    for (int i = 0; i < group->leg_count; i++) {
        struct leg *leg = &group->legs[i];
        long long ended = periods_ended(leg, sample.legs[i].value, leg->fd == fd);

        if (ended > 1 && leg->needs_ring && !(leg->page && group->legs->page))
            group->flags |= PAPIX_READING_THROTTLED;
        if (ended && stalled && leg->needs_ring)
            lengthen_period(leg);
        for (const struct tap *tap = group->taps; tap < group->taps + group->tap_count; tap++)
            periods[tap->native] += tap->leg == i ? ended : 0;
    }
    return PAPI_OK;
}

/* Pausing keeps the handler out of the counts, and from causing the next overflow itself. */
int counters_overflowed(struct counters *counters, int fd, const void *context, long long *periods)
{
    struct perf_counters *set = perf_counters_of(counters);
    int status = PAPI_OK;

    groups_switch(set, PERF_EVENT_IOC_DISABLE);
    bool stalled = is_stalled(set, context);
    memset(periods, 0, (size_t)set->native_count * sizeof *periods);
    for (int i = 0; i < set->group_count; i++) {
        int collected = collect_periods(set, &set->groups[i], fd, stalled, periods);

        status = status == PAPI_OK ? collected : status;
    }
    return status;
}

/* Enabling a lost group would hide the loss. Since Linux 6.15 it would also raise the next signal, for ever. */
void counters_resume(struct counters *counters)
{
    static atomic_bool warned;
    const struct perf_counters *set = perf_counters_of(counters);

    for (const struct group *group = set->groups; group < set->groups + set->group_count; group++)
        if (!(group->flags & PAPIX_READING_INTERRUPTED) && group_switch(group->legs, PERF_EVENT_IOC_ENABLE) != PAPI_OK)
            warn_once(&warned, "a set stopped counting at an overflow: %s", error_text());
}
