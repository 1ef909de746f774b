/* The descriptors of one group. */
#include <errno.h>

#include "components/perf_common/builder.h"
#include "components/perf_common/descriptor.h"
#include "components/perf_common/groups.h"
#include "components/perf_common/periods.h"
#include "components/perf_common/refusal.h"

enum { ARM_LONG_COUNTER = 1, ARM_USER_READ = 2, ATTEMPTS_AT_A_GROUP = 32, TRACKED_DESCRIPTORS = 2048 };

/* If the kernel gives us a number that a leg holds, the program has closed that leg, whose set must not go on to stop
 * the new event. Numbers are given from the bottom, so the first few are enough. */
static struct leg *holders[TRACKED_DESCRIPTORS];

static void hold_descriptor(struct leg *leg, int fd)
{
    *leg = (struct leg){.fd = fd};
    kernel_ioctl(fd, PERF_EVENT_IOC_ID, &leg->id);
    if (fd >= TRACKED_DESCRIPTORS)
        return;
    if (holders[fd])
        holders[fd]->fd = ~fd;
    holders[fd] = leg;
}

void legs_close(struct leg *legs, int count, bool own_process)
{
    /* Members first: a closed leader would set them free to count. */
    while (count-- > 0) {
        const struct leg *leg = &legs[count];

        /* A forked child has no copy of the page, and may have mapped something else there. */
        if (leg->page && own_process)
            kernel_unmap(leg->page, leg->needs_ring ? RING_PAGES : 0);
        if (leg->fd >= 0 && leg->fd < TRACKED_DESCRIPTORS)
            holders[leg->fd] = NULL;
        if (leg_is_ours(leg))
            kernel_close(leg->fd);
    }
}

static struct encoding leg_encoding(const struct builder *builder, const struct planned_group *group, int leg,
                                    bool for_pages)
{
    struct encoding encoding = group->legs[leg].encoding;
    struct perf_event_attr *attr = &encoding.attr;
    bool whole_process = builder->scope->granularity == PAPI_GRN_PROC;

    attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID |
                        (builder->set->reads_singly ? 0 : PERF_FORMAT_GROUP);
    attr->inherit = builder->scope->inherit || whole_process;
    attr->inherit_thread = whole_process && !builder->scope->inherit;
    /* The leader gates its members, and speaks for them. */
    attr->disabled = leg == 0;
    attr->enable_on_exec = leg == 0 && builder->set->start_on_exec;
    attr->pinned = leg == 0 && builder->set->pinned;
    attr->exclusive = 0;
    for (int i = 0; leg == 0 && i < group->leg_count; i++) {
        attr->pinned |= group->legs[i].encoding.attr.pinned;
        attr->exclusive |= group->legs[i].encoding.attr.exclusive;
    }
    if (ARCH_ASKS_FOR_USER_READS && for_pages && !(attr->config1 & ARM_LONG_COUNTER))
        attr->config1 |= ARM_USER_READ;
    return encoding;
}

/* Gives the number of legs that opened; if that is not all, they are closed again and *error says why. */
static int try_legs(const struct builder *builder, const struct planned_group *planned, struct place place,
                    bool for_pages, struct leg *legs, int *error)
{
    for (int i = 0; i < planned->leg_count; i++) {
        struct encoding encoding = leg_encoding(builder, planned, i, for_pages);
        int fd = descriptor_open(&encoding, place, i ? legs[0].fd : -1);

        if (fd < 0) {
            *error = fd;
            legs_close(legs, i, true);
            return i;
        }
        hold_descriptor(&legs[i], fd);
    }
    return planned->leg_count;
}

int legs_open(const struct builder *builder, const struct planned_group *planned, struct place place, bool for_pages,
              struct leg *legs, int *error)
{
    /* If a thread starts another meanwhile, the kernel may swap their contexts, and then takes the leader for another
     * thread's. */
    int attempts = builder->set->reads_singly ? ATTEMPTS_AT_A_GROUP : 1, opened;

    do
        opened = try_legs(builder, planned, place, for_pages, legs, error);
    while (opened > 0 && opened < planned->leg_count && *error == -EINVAL && --attempts > 0);
    if (opened == planned->leg_count)
        return PAPI_OK;

    /* EINVAL for a member may mean a bad event or a full group: the event by itself tells which. */
    struct encoding encoding = leg_encoding(builder, planned, opened, for_pages);
    if (opened > 0 && (*error == -EINVAL || *error == -ENOSPC) && (*error = descriptor_try(&encoding, place)) == 0)
        return explain_conflict(planned->legs[opened].name, &encoding, place);
    return explain_refusal(planned->legs[opened].name, &encoding, place, *error);
}
