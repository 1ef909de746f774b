/* Sums each native's taps into a reading, and gives that, or the value that it stands for. A plain read changes
 * nothing in the set, since a signal handler or another thread may be reading too. Natives are summed a few at a time,
 * to spare small stacks. */
#include "components/perf_common/general.h"

#include <string.h>

#include "components/perf_common/groups.h"
#include "components/perf_common/pages.h"
#include "components/perf_common/periods.h"
#include "values/reading.h"

enum { AT_A_TIME = 16, FAIR_SAMPLE_NS = 500000, BETWEEN_READS_NS = 5000 };

/* A busy target runs on while its groups are read, which can pass for a short wait. */
#define NEARLY_ALL 0.995

enum source {
    FROM_KERNEL,
    FROM_PAGES, /* where a group has them */
    FROM_STORE
};

struct pass {
    struct perf_counters *set;
    enum source source;
    bool marks_loss; /* as opposed to failing */
    bool awaits_exec;
    bool is_unfollowed;
};

/* The kernel drops a process's counters at the exec of a set-uid program, and no read says so. No program starts
 * without a page fault, so a witness that counts those tells. */
static int look_for_exec(struct perf_counters *set)
{
    struct sample sample;

    for (struct group *group = set->groups; group < set->groups + set->group_count && !set->has_seen_exec; group++) {
        int status = group->tap_count == 0 ? group_sample(set, group, &sample) : PAPI_OK;

        if (status != PAPI_OK)
            return status;
        if (group->tap_count == 0 && sample.legs[0].value > 0)
            set->has_seen_exec = true;
    }
    return PAPI_OK;
}

static int begin_pass(struct pass *pass, struct counters *counters, bool marks_loss)
{
    struct perf_counters *set = perf_counters_of(counters);
    bool running = is_running(set);
    int status = running && set->start_on_exec ? look_for_exec(set) : PAPI_OK;

    *pass = (struct pass){.set = set,
                          .source = !running                 ? FROM_STORE
                                    : pages_are_current(set) ? FROM_PAGES
                                                             : FROM_KERNEL,
                          .marks_loss = marks_loss,
                          .awaits_exec = set->start_on_exec && !set->has_seen_exec,
                          .is_unfollowed = LOAD_RELAXED(set->watch.has_missed)};
    return status;
}

static int sample_group(const struct pass *pass, struct group *group, struct sample *sample)
{
    bool from_pages = pass->source == FROM_PAGES && group->is_mapped && pages_sample(pass->set, group, sample);
    int status = from_pages ? PAPI_OK : group_sample(pass->set, group, sample);

    if (pass->set->has_periods)
        periods_note_throttling(group);
    if (status != PAPI_ECLOST || !pass->marks_loss)
        return status;
    if (!group_sample_lost(group, sample)) {
        memset(sample, 0, sizeof *sample);
        group->flags |= PAPIX_READING_LOST;
    }
    return PAPI_OK;
}

static int store_counts(const struct pass *pass)
{
    struct perf_counters *set = pass->set;
    struct sample sample;

    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        int status = group->tap_count ? sample_group(pass, group, &sample) : PAPI_OK;

        if (status != PAPI_OK)
            return status;
        for (struct tap *tap = group->taps; tap < group->taps + group->tap_count; tap++)
            tap->stored = counts_in(set, tap, &sample);
    }
    return PAPI_OK;
}

static void add_tap(const struct tap *tap, struct counts now, struct conversion *conversion, struct reading *sum)
{
    sum->count += (long long)since(now.value, tap->baseline.value);
    sum->wanted_ns += tap->adds_enabled ? (long long)since(now.enabled, tap->baseline.enabled) : 0;
    sum->running_ns += (long long)since(now.running, tap->baseline.running);
    if (now.value && LOAD_RELAXED(conversion->unproved))
        STORE_RELAXED(conversion->unproved, false);
}

static int add_taps(const struct pass *pass, int first, int end, struct reading *sums)
{
    struct perf_counters *set = pass->set;
    struct sample sample;

    memset(sums, 0, (size_t)(end - first) * sizeof *sums);
    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        const struct tap *tap = group->taps, *last = tap + group->tap_count;

        while (tap < last && tap->native < first)
            tap++;
        if (tap == last || tap->native >= end)
            continue;
        int status = pass->source == FROM_STORE ? PAPI_OK : sample_group(pass, group, &sample);
        if (status != PAPI_OK)
            return status;
        for (; tap < last && tap->native < end; tap++) {
            add_tap(tap, pass->source == FROM_STORE ? tap->stored : counts_in(set, tap, &sample),
                    &set->conversions[tap->native], &sums[tap->native - first]);
            sums[tap->native - first].flags |= LOAD_RELAXED(group->flags);
        }
    }
    return PAPI_OK;
}

/* How much of the time that earlier accums missed this interval makes up for. A sliver of running time is mostly the
 * kernel's own rotation, and must not stand for all of it. */
static long long made_up_ns(const struct conversion *conversion, const struct reading *sum)
{
    if (conversion->carried_ns == 0 || sum->running_ns == 0)
        return 0;
    if (sum->running_ns >= FAIR_SAMPLE_NS)
        return conversion->carried_ns;
    return 1 + (long long)scale_count((uint64_t)conversion->carried_ns - 1, (uint64_t)sum->running_ns, FAIR_SAMPLE_NS);
}

/* The groups of two kinds of core are read one after the other, so their times never quite add up. That is no reason
 * to call a count an estimate, unless the program expects estimates anyway. */
static long long slack_ns(const struct perf_counters *set, const struct conversion *conversion, long long wanted_ns)
{
    if (!conversion->spans_kinds || set->multiplexed)
        return 0;
    return wanted_ns / 2 < BETWEEN_READS_NS ? (wanted_ns + 1) / 2 : BETWEEN_READS_NS;
}

static struct reading reading_of(const struct pass *pass, struct conversion *conversion, struct reading sum)
{
    long long slack = slack_ns(pass->set, conversion, sum.wanted_ns), made_up = made_up_ns(conversion, &sum);

    if (pass->awaits_exec)
        return (struct reading){.flags = PAPIX_READING_UNFOLLOWED};
    if (pass->set->is_untimed)
        sum.wanted_ns = 0;
    if (conversion->never_waits || sum.running_ns + slack >= sum.wanted_ns || (conversion->is_level && sum.running_ns))
        sum.running_ns = sum.wanted_ns;
    sum.wanted_ns += made_up;
    if (conversion->scale != 1)
        sum.count = number_from_double((double)sum.count * conversion->scale, PAPI_DATATYPE_INT64);
    if (LOAD_RELAXED(conversion->unproved) && (sum.running_ns || pass->set->is_untimed))
        sum.flags |= PAPIX_READING_UNPROVED;
    sum.flags |=
        (conversion->is_tied ? PAPIX_READING_TIED : 0U) | (pass->is_unfollowed ? PAPIX_READING_UNFOLLOWED : 0U);
    return sum;
}

static const char *why_not_counted(const struct pass *pass, struct reading reading)
{
    if (pass->awaits_exec)
        return "the target has not called exec, or ran a set-uid program";
    if (reading.flags & PAPIX_READING_UNPROVED)
        return "it has never been seen to count under this hypervisor";
    return reading.flags & PAPIX_READING_TIED
               ? "the thread never ran on its CPU or kind of core"
               : "it never got a counter; measure for longer, or count fewer events at once";
}

static void warn_unless_exact(const struct pass *pass, const char *name, struct reading reading)
{
    atomic_bool *warned = &pass->set->head.warned;
    enum quality quality = reading_quality(reading);

    if (reading.flags & PAPIX_READING_THROTTLED)
        warn_once(warned, "%s is too low: overflows came so fast that the kernel throttled it; raise the threshold",
                  name);
    else if (pass->is_unfollowed)
        warn_once(warned, "%s is too low: the kernel hid some of the work, as it does a set-uid program's", name);
    else if (quality == QUALITY_NOT_COUNTED)
        warn_once(warned,
                  "%s was not counted, so its 0 means nothing: %s; PAPIX_read_coverage tells which events were counted",
                  name, why_not_counted(pass, reading));
    else if (quality == QUALITY_ESTIMATE && !pass->set->multiplexed && reading_coverage(reading) < NEARLY_ALL)
        warn_once(warned,
                  "%s is an estimate: others held its counter part of the time, or the thread ran on a core that has "
                  "none; PAPIX_read_coverage tells how long",
                  name);
}

/* For an accum: time in which an event never ran is left for a later interval to make up. */
static void carry_time(struct perf_counters *set, struct conversion *conversion, const struct reading *sum)
{
    if (conversion->never_waits || conversion->is_tied || conversion->is_level)
        return;
    conversion->carried_ns += sum->running_ns ? -made_up_ns(conversion, sum) : sum->wanted_ns;
    set->carries_time |= conversion->carried_ns != 0;
}

static int give_values(const struct pass *pass, long long *values, bool carries)
{
    struct perf_counters *set = pass->set;
    struct reading sums[AT_A_TIME];

    for (int i = 0; i < set->native_count; i++) {
        struct reading *sum = &sums[i % AT_A_TIME];
        int end = i + AT_A_TIME < set->native_count ? i + AT_A_TIME : set->native_count;
        int status = i % AT_A_TIME ? PAPI_OK : add_taps(pass, i, end, sums);

        if (status != PAPI_OK)
            return status;
        struct reading reading = reading_of(pass, &set->conversions[i], *sum);
        values[i] = reading.count;
        if (reading.flags || reading.running_ns < reading.wanted_ns) {
            if (!reading_value(reading, PAPI_DATATYPE_INT64, &values[i]))
                values[i] = 0;
            warn_unless_exact(pass, set->conversions[i].name, reading);
        }
        if (carries)
            carry_time(set, &set->conversions[i], sum);
    }
    return PAPI_OK;
}

/* The CPU time that the counters saw since the baseline. */
static long long stored_cpu_ns(struct perf_counters *set)
{
    struct reading first;

    add_taps(&(struct pass){.set = set, .source = FROM_STORE}, 0, 1, &first);
    return first.wanted_ns;
}

static void move_baselines(struct perf_counters *set)
{
    for (struct tap *tap = set->taps; tap < set->taps_end; tap++) {
        tap->baseline = tap->stored;
        if (set->conversions[tap->native].is_level)
            tap->baseline.value = 0;
    }
}

int general_read(struct counters *counters, long long *values)
{
    struct pass pass;
    int status = begin_pass(&pass, counters, false);

    return status == PAPI_OK ? give_values(&pass, values, false) : status;
}

/* The baselines move only after the last group, so that a read that fails half-way loses nothing. */
int general_take(struct counters *counters, long long *values)
{
    struct pass pass;
    int status = begin_pass(&pass, counters, false);

    if (status == PAPI_OK)
        status = store_counts(&pass);
    if (status != PAPI_OK)
        return status;
    pass.source = FROM_STORE;
    pass.set->carries_time = false;
    give_values(&pass, values, !pass.awaits_exec);
    if (pass.awaits_exec)
        return PAPI_OK;
    if (pass.set->watch.is_on)
        pass.set->watch.seen_ns += stored_cpu_ns(pass.set);
    move_baselines(pass.set);
    return PAPI_OK;
}

static void forget_missed_time(struct perf_counters *set)
{
    for (int i = 0; i < set->native_count && set->carries_time; i++)
        set->conversions[i].carried_ns = 0;
    set->carries_time = false;
    if (set->has_periods)
        periods_forget_throttling(set);
}

/* The watch compares CPU time with the time that was seen. Another process runs on while we look, so its CPU time is
 * taken inside that interval. Our own is taken outside, or the counters would count the looking. */
int general_reset(struct counters *counters)
{
    struct watch *watch = &perf_counters_of(counters)->watch;
    struct pass pass;

    if (watch->is_on && !watch->is_attached)
        watch_restart(watch);
    int status = begin_pass(&pass, counters, false);
    if (status != PAPI_OK || pass.awaits_exec)
        return status;
    status = store_counts(&pass);
    if (status != PAPI_OK)
        return status;
    move_baselines(pass.set);
    forget_missed_time(pass.set);
    if (watch->is_attached)
        watch_restart(watch);
    return PAPI_OK;
}

int general_read_raw(struct counters *counters, PAPIX_reading_t *readings)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct reading sums[AT_A_TIME];
    struct pass pass;
    bool watches = set->watch.is_on && is_running(set) && watch_is_due(&set->watch);
    struct used_time used = watches ? watch_used(&set->watch) : (struct used_time){0};
    int status = begin_pass(&pass, counters, true);

    for (int i = 0; i < set->native_count && status == PAPI_OK; i++) {
        int end = i + AT_A_TIME < set->native_count ? i + AT_A_TIME : set->native_count;

        if (i % AT_A_TIME == 0 && (status = add_taps(&pass, i, end, sums)) != PAPI_OK)
            break;
        if (i == 0 && watches && !pass.awaits_exec)
            pass.is_unfollowed = watch_judge(&set->watch, used, sums[0].wanted_ns);
        struct reading reading = reading_of(&pass, &set->conversions[i], sums[i % AT_A_TIME]);
        readings[i].count = reading.count;
        readings[i].wanted_ns = reading.wanted_ns;
        readings[i].running_ns = reading.running_ns;
        readings[i].flags = reading.flags | (pass.source == FROM_STORE && set->stop_status ? PAPIX_READING_LOST : 0U);
    }
    return status;
}

static void note_start_times(struct perf_counters *set)
{
    for (struct group *group = set->groups; group < set->groups + set->group_count; group++)
        if (group->cpu >= 0) {
            group->enabled_at_start = group->taps->baseline.enabled;
            set->started_ns = -1;
        }
    /* Not 0, which turns the check off. */
    if (set->started_ns)
        set->started_ns = kernel_clock_ns() + 1;
}

/* Start takes its baseline last and stop reads first, to keep the library out of the counts. Intel's top-down metrics
 * need that too: only the read of an enabled group clears their register. Groups that have never run need no
 * baseline, which halves the calls on a process with many threads. */
int general_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);
    bool needs_baseline = !set->start_on_exec && !(set->reads_singly && set->is_at_rest);
    int status = set->has_periods ? periods_restart(set) : PAPI_OK;

    for (int i = 0; i < set->group_count; i++)
        set->groups[i].flags = 0;
    set->is_at_rest = false;
    set->started_ns = set->stop_status = 0;
    set_running(set, true);
    if (!needs_baseline)
        watch_restart(&set->watch);
    if (status == PAPI_OK && !set->start_on_exec)
        status = groups_switch(set, PERF_EVENT_IOC_ENABLE);
    if (status == PAPI_OK && needs_baseline)
        status = general_reset(counters);
    if (status != PAPI_OK)
        return start_failed(set, status);
    note_start_times(set);
    return PAPI_OK;
}

static bool has_lost_a_group(const struct perf_counters *set)
{
    for (int i = 0; i < set->group_count; i++)
        if (set->groups[i].flags & PAPIX_READING_INTERRUPTED)
            return true;
    return false;
}

int general_stop(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct used_time used = set->watch.is_attached ? watch_used(&set->watch) : (struct used_time){0};
    struct pass pass;
    int status = begin_pass(&pass, counters, true);

    set->stop_status = status = status == PAPI_OK ? store_counts(&pass) : status;
    set_running(set, false);
    int disabled = groups_switch(set, PERF_EVENT_IOC_DISABLE);
    if (status != PAPI_OK || disabled != PAPI_OK)
        return status == PAPI_OK ? disabled : status;
    /* Sampling the group has left the sentence. */
    if (has_lost_a_group(set))
        return PAPI_ECLOST;
    pass.source = FROM_STORE;
    if (set->watch.is_on && !set->watch.is_attached)
        used = watch_used(&set->watch);
    if (set->watch.is_on && !pass.awaits_exec)
        pass.is_unfollowed = watch_judge(&set->watch, used, stored_cpu_ns(set));
    return give_values(&pass, values, false);
}

const struct counter_calls general_calls = {general_start, general_stop,     general_read, general_take,
                                            general_reset, general_read_raw, NULL};
