/* Intel's metrics register. It holds each top-down metric as an 8-bit share of the slots since it was last cleared.
 * The kernel clears it when it reads a group that is enabled, and otherwise saves and restores it. */
#include "sim/kernel/quirks.h"

enum { WHOLE = 255 };

static struct metric {
    uint64_t id;
    uint64_t slots, events; /* in thousandths, when the register was last cleared */
    uint64_t cleared, given;
} metrics[SIM_MAX_EVENTS];

uint64_t sim_count_read(const struct sim_event *event)
{
    if (!sim.coarse_metrics || event->fixed != FIXED_METRIC)
        return event->thousandths / 1000;
    struct metric *metric = &metrics[sim_descriptor_of(event) - SIM_FIRST_FD];
    if (metric->id != event->id)
        *metric = (struct metric){.id = event->id};
    uint64_t slots = (event->leader->thousandths - metric->slots) / 1000;
    uint64_t share = slots ? (event->thousandths - metric->events) / 1000 * WHOLE / slots : 0;
    uint64_t count = metric->cleared + slots * share / WHOLE;

    if (count > metric->given)
        metric->given = count;
    if (event->leader->enabled)
        *metric =
            (struct metric){event->id, event->leader->thousandths, event->thousandths, metric->given, metric->given};
    return metric->given;
}
