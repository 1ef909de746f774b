/* Where the scripted machines differ from one another, beyond what state.h describes. */
#ifndef CTESTS_SIM_KERNEL_QUIRKS_H
#define CTESTS_SIM_KERNEL_QUIRKS_H

#include "sim/kernel/state.h"

/* metrics.c: the count that a read() gives. */
uint64_t sim_count_read(const struct sim_event *event);

#endif
