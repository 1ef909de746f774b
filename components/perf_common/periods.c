/* Hardware overflow. A signal only says that it is time to look: two that come together arrive as one, so the counts
 * tell which legs have ended a period. */
#include "components/perf_common/groups.h"

#include <string.h>

#include "os/kernel.h"

int periods_restart(struct perf_counters *set)
{
    struct sample sample;

    for (const struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        int status = group_sample(set, group, &sample);

        /* Only enabling a group that lost its counters makes it readable again. */
        if (status == PAPI_ECLOST && kernel_ioctl(group->legs->fd, PERF_EVENT_IOC_ENABLE, NULL) == 0 &&
            kernel_ioctl(group->legs->fd, PERF_EVENT_IOC_DISABLE, NULL) == 0)
            status = group_sample(set, group, &sample);
        if (status != PAPI_OK)
            return status;
        for (int i = 0; i < group->leg_count; i++) {
            struct leg *leg = &group->legs[i];

            /* A kernel that cannot do this only sends the first signal early. */
            if (leg->period)
                kernel_ioctl(leg->fd, PERF_EVENT_IOC_PERIOD, &leg->period);
            leg->due = sample.legs[i].total + leg->period;
        }
    }
    return PAPI_OK;
}

static long long periods_ended(struct leg *leg, uint64_t total, bool signalled)
{
    /* A clock's timer can fire just before its count gets there. */
    if (!leg->period || total + (signalled ? leg->period / 2 : 0) < leg->due)
        return 0;
    uint64_t missed = total > leg->due ? (total - leg->due) / leg->period : 0;
    /* Like the kernel, start afresh after falling a whole period behind. */
    leg->due = (missed ? total : leg->due) + leg->period;
    return (long long)missed + 1;
}

/* Pausing keeps the handler out of the counts, and from causing the next overflow itself. */
int counters_overflowed(struct counters *counters, int fd, const void *context, long long *periods)
{
    struct perf_counters *set = perf_counters_of(counters);
    struct sample sample;
    long long ended[MAX_GROUP_SIZE];
    int status = PAPI_OK;

    (void)context;
    memset(periods, 0, (size_t)set->native_count * sizeof *periods);
    groups_switch(set, PERF_EVENT_IOC_DISABLE);
    for (const struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        status = group_sample(set, group, &sample);
        if (status != PAPI_OK)
            break;
        for (int i = 0; i < group->leg_count; i++)
            ended[i] = periods_ended(&group->legs[i], sample.legs[i].total, group->legs[i].fd == fd);
        for (const struct tap *tap = group->taps; tap < group->taps + group->tap_count; tap++)
            periods[tap->native] += tap->leg >= 0 ? ended[tap->leg] : 0;
    }
    return status;
}

void counters_resume(struct counters *counters)
{
    static atomic_bool warned;

    if (groups_switch(perf_counters_of(counters), PERF_EVENT_IOC_ENABLE) != PAPI_OK)
        warn_once(&warned, "a set stopped counting at an overflow: %s", error_text());
}
