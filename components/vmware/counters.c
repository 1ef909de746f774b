#include "components/vmware/counters.h"

#include <stdlib.h>
#include <string.h>

#include "components/vmware/events.h"
#include "components/vmware/guestlib.h"
#include "components/vmware/pseudo.h"
#include "os/clock.h"

struct sample {
    uint64_t session;
    long long time_ns;
    uint64_t values[VMWARE_EVENTS];
};

/* Differences are summed from sample to sample, so that a migration spoils only the step in which it falls. */
struct tally {
    uint64_t sum;
    long long lost_ns;
};

struct vmware_counters {
    struct counters head;
    guestlib_handle handle; /* NULL in a set of pseudo-counters alone */
    atomic_bool busy;
    bool used[VMWARE_EVENTS];
    struct sample last;
    long long baseline_ns;
    struct tally tallies[VMWARE_EVENTS];
    int count;
    int events[];
};

enum move { KEEP_BASELINE, MOVE_BASELINE };

static int take_sample(const struct vmware_counters *set, struct sample *sample)
{
    *sample = (struct sample){.time_ns = clock_nanoseconds(CLOCK_MONOTONIC)};
    int status = set->handle ? guestlib_update(set->handle, &sample->session) : PAPI_OK;

    for (int event = 0; event < VMWARE_EVENTS && status == PAPI_OK; event++)
        if (set->used[event] && event < VMWARE_STATISTICS)
            status = guestlib_get(set->handle, event, &sample->values[event]);
        else if (set->used[event])
            sample->values[event] = pseudo_counter(event);
    return status;
}

static void add_step(struct vmware_counters *set, const struct sample *now)
{
    for (int event = 0; event < VMWARE_EVENTS; event++) {
        if (!set->used[event] || !vmware_events[event].difference)
            continue;
        if (now->session == set->last.session && now->values[event] >= set->last.values[event]) {
            set->tallies[event].sum += now->values[event] - set->last.values[event];
            continue;
        }
        set->tallies[event].lost_ns += now->time_ns - set->last.time_ns;
        warn_once(&set->head.warned,
                  "the virtual machine migrated or resumed, so vmware:::%s misses what happened "
                  "between two reads",
                  vmware_events[event].name);
    }
}

static void record(struct vmware_counters *set, const struct sample *now, long long *values, enum move move)
{
    if (values)
        add_step(set, now);
    set->last = *now;
    for (int i = 0; values && i < set->count; i++) {
        int event = set->events[i];

        values[i] = (long long)(vmware_events[event].difference ? set->tallies[event].sum : now->values[event]);
    }
    if (move == MOVE_BASELINE) {
        set->baseline_ns = now->time_ns;
        memset(set->tallies, 0, sizeof set->tallies);
    }
}

static int advance(struct counters *counters, long long *values, enum move move)
{
    struct vmware_counters *set = (struct vmware_counters *)counters;
    struct sample now;

    if (atomic_exchange(&set->busy, true))
        return fail(PAPI_ECNFLCT, "this vmware set is being read already; give each thread a set of its own");
    int status = take_sample(set, &now);
    if (status == PAPI_OK)
        record(set, &now, values, move);
    atomic_store(&set->busy, false);
    return status;
}

static int start(struct counters *counters)
{
    return advance(counters, NULL, MOVE_BASELINE);
}

static int read_values(struct counters *counters, long long *values)
{
    return advance(counters, values, KEEP_BASELINE);
}

static int take(struct counters *counters, long long *values)
{
    return advance(counters, values, MOVE_BASELINE);
}

int vmware_open(const int *events, int count, struct counters **counters)
{
    static const struct counter_calls calls = {.start = start, .stop = read_values, .read = read_values, .take = take};
    struct vmware_counters *set = calloc(1, sizeof *set + (size_t)count * sizeof *events);
    int status = PAPI_OK;

    if (!set)
        return fail_no_memory();
    set->head.any_thread = set->head.own_thread = &calls;
    set->count = count;
    for (int i = 0; i < count && status == PAPI_OK; i++) {
        set->events[i] = events[i];
        set->used[events[i]] = true;
        if (events[i] < VMWARE_STATISTICS && !set->handle)
            status = guestlib_open(&set->handle);
    }
    /* Only a sample shows whether the host gives each statistic. */
    if (status == PAPI_OK)
        status = start(&set->head);
    if (status == PAPI_OK)
        *counters = &set->head;
    else
        vmware_close(&set->head);
    return status;
}

void vmware_close(struct counters *counters)
{
    struct vmware_counters *set = (struct vmware_counters *)counters;

    if (set->handle)
        guestlib_close(set->handle);
    free(set);
}

int vmware_coverage(struct counters *counters, double *shares)
{
    const struct vmware_counters *set = (struct vmware_counters *)counters;

    for (int i = 0; i < set->count; i++) {
        long long lost_ns = set->tallies[set->events[i]].lost_ns;

        shares[i] = lost_ns ? 1 - (double)lost_ns / (double)(set->last.time_ns - set->baseline_ns) : 1;
    }
    return PAPI_OK;
}
