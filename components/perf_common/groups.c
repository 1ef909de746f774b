#include "components/perf_common/groups.h"

#include <errno.h>
#include <string.h>

int explain_lost_descriptor(const struct leg *leg, long result)
{
    if (result < 0 && result != -EBADF && result != -ENOTTY) {
        errno = (int)-result;
        return fail(PAPI_ESYS,
                    "a system call on the counter's descriptor %d failed (%s); try again, or fill the set anew",
                    leg->fd, strerror((int)-result));
    }
    errno = EBADF;
    return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_ESYS,
                        "the program has closed descriptor %d, which held a counter; leave it open, or clean up the "
                        "set and fill it anew",
                        leg->fd < 0 ? ~leg->fd : leg->fd);
}

/* Asking changes nothing for the parent of a forked child. */
bool leg_is_ours(const struct leg *leg)
{
    uint64_t id = 0;
    int error = leg->id ? kernel_ioctl(leg->fd, PERF_EVENT_IOC_ID, &id) : 0;

    return leg->fd >= 0 && (error ? error != -EBADF && error != -ENOTTY : id == leg->id);
}

/* A pinned group that has lost its counters stays in the error state until it is enabled again, and the kernel's
 * times stand still meanwhile. So we remember the loss ourselves: every reading until the next start carries it. */
static int note_lost_counters(struct group *group)
{
    group->flags |= PAPIX_READING_INTERRUPTED;
    return fail_because(PAPIX_CAUSE_COUNTERS_TAKEN, PAPI_ECLOST,
                        "the set lost its counters to another set or program; stop the other and start the set again, "
                        "or use PAPI_set_multiplex");
}

/* The kernel turns the events of a CPU that goes offline off for good, and breaks up their groups. */
static int note_lost_cpu(struct group *group)
{
    group->flags |= PAPIX_READING_INTERRUPTED;
    return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_ECLOST,
                        "CPU %d went offline, as all but one do in a suspend, which ended its counting; clean up the "
                        "set and fill it anew",
                        group->cpu);
}

int group_explain_read(struct group *group, ssize_t length)
{
    if (length < 0)
        return explain_lost_descriptor(group->legs, length);
    for (const struct leg *leg = group->legs; leg < group->legs + group->leg_count; leg++)
        if (!leg_is_ours(leg))
            return explain_lost_descriptor(leg, 0);
    if (length == 0)
        return note_lost_counters(group);
    return group->cpu >= 0 ? note_lost_cpu(group) : explain_lost_descriptor(group->legs, length);
}

static int read_singly(struct group *group, struct sample *sample)
{
    for (int i = group->leg_count - 1; i >= 0; i--) {
        const struct leg *leg = &group->legs[i];
        struct {
            struct counts counts;
            uint64_t id;
        } single;
        ssize_t length = kernel_read(leg->fd, &single, sizeof single);

        if (length != (ssize_t)sizeof single || (leg->id && single.id != leg->id))
            return length == 0 ? group_explain_read(group, 0) : explain_lost_descriptor(leg, length);
        sample->legs[i].value = single.counts.value;
        sample->enabled = single.counts.enabled;
        sample->running = single.counts.running;
    }
    return PAPI_OK;
}

/* Only its enabled time shows that a CPU's lone event has been turned off. The two clocks drift apart, so a time that
 * has fallen behind proves nothing until it also stands still. */
static int read_watching_cpu(const struct perf_counters *set, struct group *group, struct sample *sample)
{
    long long elapsed = kernel_clock_ns() - set->started_ns;
    int status = group_read(group, sample);

    if (status != PAPI_OK || (long long)(sample->enabled - group->enabled_at_start) >= elapsed)
        return status;
    uint64_t enabled = sample->enabled;
    status = group_read(group, sample);
    return status == PAPI_OK && sample->enabled == enabled ? note_lost_cpu(group) : status;
}

int group_sample(const struct perf_counters *set, struct group *group, struct sample *sample)
{
    if (set->reads_singly)
        return read_singly(group, sample);
    return group->cpu >= 0 && set->started_ns ? read_watching_cpu(set, group, sample) : group_read(group, sample);
}

/* A lost leader cannot be read, but the page of an event that is off holds its whole count. */
bool group_sample_lost(const struct group *group, struct sample *sample)
{
    for (int i = group->leg_count - 1; i >= 0; i--) {
        const volatile struct perf_event_mmap_page *page = group->legs[i].page;

        if (!page && kernel_map(group->legs[i].fd, 0, &page) != 0)
            return false;
        sample->legs[i].value = (uint64_t)page->offset;
        sample->enabled = page->time_enabled;
        sample->running = page->time_running;
        if (!group->legs[i].page)
            kernel_unmap(page, 0);
    }
    return true;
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

int start_failed(struct perf_counters *set, int status)
{
    set_running(set, false);
    for (int i = 0; i < set->group_count; i++)
        kernel_ioctl(set->groups[i].legs->fd, PERF_EVENT_IOC_DISABLE, NULL);
    if (status == PAPI_ECLOST && error_cause() == PAPIX_CAUSE_COUNTERS_TAKEN)
        return fail_within(PAPI_ECNFLCT, "other running sets or programs hold the counters that this set needs; stop "
                                         "them, or use PAPI_set_multiplex");
    return status;
}
