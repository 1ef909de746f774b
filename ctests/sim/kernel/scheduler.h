/* What a test may set in the scripted kernel's scheduler. sim.counters_held takes counters and gives them back. */
#ifndef CTESTS_SIM_KERNEL_SCHEDULER_H
#define CTESTS_SIM_KERNEL_SCHEDULER_H

#include "sim/kernel/sim.h"

struct sim_scheduler {
    int samples_per_tick;  /* if not 0, an event is throttled at this overflow, until the next tick or enable */
    bool throttles_alone;  /* as before Linux 6.16, where the rest of its group counts on */
    bool pages_lack_times; /* as in most x86 guests */
    int cgroup;            /* the descriptor of the control group that work runs in, or 0 */
    long throttles;        /* so far */
};

extern struct sim_scheduler sim_scheduler;

#endif
