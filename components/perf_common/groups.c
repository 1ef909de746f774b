/* The system calls on an open group, and the route for sets that are one pinned group. */
#include "components/perf_common/groups.h"

#include <errno.h>
#include <string.h>

#include "os/kernel.h"

int explain_lost_descriptor(const struct leg *leg, long result)
{
    if (result < 0 && result != -EBADF && result != -ENOTTY) {
        errno = (int)-result;
        return fail(PAPI_ESYS,
                    "a system call on the counter's descriptor %d failed (%s); try again, or fill the set anew",
                    leg->fd, strerror((int)-result));
    }
    errno = EBADF;
    return fail(PAPI_ESYS,
                "the program has closed descriptor %d, which held a counter; leave it open, or clean up the set and "
                "fill it anew",
                leg->fd);
}

static int explain_short_read(const struct leg *leg, ssize_t length)
{
    /* That is how a pinned group says that it could not be scheduled. */
    if (length == 0)
        return fail(PAPI_ECLOST, "the set lost its counters to another set or program, or its CPU went offline; stop "
                                 "the other, or use PAPI_set_multiplex");
    return explain_lost_descriptor(leg, length);
}

static int sample_singly(const struct group *group, struct sample *sample)
{
    for (int i = group->leg_count - 1; i >= 0; i--) {
        const struct leg *leg = &group->legs[i];
        struct {
            uint64_t total, enabled, running, id;
        } single;
        ssize_t length = kernel_read(leg->fd, &single, sizeof single);

        if (length != (ssize_t)sizeof single || (leg->id && single.id != leg->id))
            return explain_short_read(leg, length);
        sample->legs[i].total = single.total;
        sample->enabled = single.enabled;
        sample->running = single.running;
    }
    return PAPI_OK;
}

static ALWAYS_INLINE int sample_together(const struct group *group, struct sample *sample)
{
    const struct leg *leader = group->legs;
    size_t size = offsetof(struct sample, legs) + (size_t)group->leg_count * sizeof *sample->legs;
    ssize_t length = kernel_read(leader->fd, sample, size);

    if (UNLIKELY(length != (ssize_t)size || sample->count != (uint64_t)group->leg_count ||
                 (leader->id && sample->legs[0].id != leader->id)))
        return explain_short_read(leader, length);
    return PAPI_OK;
}

int group_sample(const struct perf_counters *set, const struct group *group, struct sample *sample)
{
    return set->reads_singly ? sample_singly(group, sample) : sample_together(group, sample);
}

int groups_switch(const struct perf_counters *set, unsigned long request)
{
    int status = PAPI_OK;

    for (int i = 0; i < set->group_count; i++) {
        int switched = group_switch(set->groups[i].legs, request);

        status = status == PAPI_OK ? switched : status;
    }
    return status;
}

int start_failed(const struct perf_counters *set, int status)
{
    for (int i = 0; i < set->group_count; i++)
        kernel_ioctl(set->groups[i].legs->fd, PERF_EVENT_IOC_DISABLE, NULL);
    if (status == PAPI_ECLOST)
        return fail(PAPI_ECNFLCT, "other running sets or programs hold the counters that this set needs; stop them, or "
                                  "use PAPI_set_multiplex");
    return status;
}

static ALWAYS_INLINE int read_taps(struct perf_counters *set, const struct tap *first, long long *values, bool take)
{
    struct sample sample;
    int status = sample_together(set->groups, &sample);

    if (UNLIKELY(status != PAPI_OK))
        return status;
    for (struct tap *tap = &set->taps[first - set->taps]; tap < set->taps_end; tap++) {
        uint64_t total = sample.legs[tap->leg].total;

        /* A signal handler may have reset the set since the sample was taken. */
        values[tap->native] = total > tap->baseline ? (long long)(total - tap->baseline) : 0;
        if (take)
            tap->baseline = total;
    }
    return PAPI_OK;
}

int plain_read_from(struct perf_counters *set, const struct tap *first, long long *values, bool take)
{
    return read_taps(set, first, values, take);
}

static int plain_read(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    return read_taps(set, set->taps, values, false);
}

static int plain_take(struct counters *counters, long long *values)
{
    struct perf_counters *set = perf_counters_of(counters);

    return plain_read_from(set, set->taps, values, true);
}

static int plain_start(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);
    long long unused[MAX_NATIVES];
    int status = set->has_periods ? periods_restart(set) : PAPI_OK;

    if (status == PAPI_OK)
        status = groups_switch(set, PERF_EVENT_IOC_ENABLE);
    if (status == PAPI_OK)
        status = plain_take(counters, unused);
    return status == PAPI_OK ? status : start_failed(set, status);
}

static int plain_stop(struct counters *counters, long long *values)
{
    int status = plain_read(counters, values);
    int disabled = groups_switch(perf_counters_of(counters), PERF_EVENT_IOC_DISABLE);

    return status == PAPI_OK ? disabled : status;
}

const struct counter_calls plain_calls = {plain_start, plain_stop,    plain_read,
                                          plain_take,  general_reset, general_read_raw};
