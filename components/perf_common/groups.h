/* The system calls on the groups of an open set. */
#ifndef PERF_COMMON_GROUPS_H
#define PERF_COMMON_GROUPS_H

#include "components/perf_common/set.h"

/* PAPI_ECLOST if the group has lost its counters or its CPU. It then stays marked until the next start. */
int group_sample(const struct perf_counters *set, struct group *group, struct sample *sample);

/* After that: what it had counted by then. */
bool group_sample_lost(const struct group *group, struct sample *sample);

/* For a read() of the leader that did not give the whole group. */
int group_explain_read(struct group *group, ssize_t length);

/* For a system call on a leg that gave this result, which was not the expected one. */
int explain_lost_descriptor(const struct leg *leg, long result);

/* Whether the descriptor is still our event, as far as the kernel can tell. */
bool leg_is_ours(const struct leg *leg);

static ALWAYS_INLINE int group_read(struct group *group, struct sample *sample)
{
    const struct leg *leader = group->legs;
    size_t size = offsetof(struct sample, legs) + (size_t)group->leg_count * sizeof *sample->legs;
    ssize_t length = kernel_read(leader->fd, sample, size);

    if (UNLIKELY(length != (ssize_t)size || sample->nr != (uint64_t)group->leg_count ||
                 (leader->id && sample->legs[0].id != leader->id)))
        return group_explain_read(group, length);
    return PAPI_OK;
}

/* Sends PERF_EVENT_IOC_ENABLE or PERF_EVENT_IOC_DISABLE. The argument is 0, not the group flag: with that, a software
 * member can stay at 0 after a second start. */
static inline int group_switch(const struct leg *leader, unsigned long request)
{
    int error = kernel_ioctl(leader->fd, request, NULL);

    return LIKELY(!error) ? PAPI_OK : explain_lost_descriptor(leader, error);
}

/* The same for every group; gives the first failure. */
int groups_switch(const struct perf_counters *set, unsigned long request);

/* For a start that failed after its groups were enabled. */
int start_failed(struct perf_counters *set, int status);

#endif
