/* Measurements on the scripted kernel. */
#ifndef CTESTS_SIM_SUPPORT_MEASURE_H
#define CTESTS_SIM_SUPPORT_MEASURE_H

#include "sim/kernel/sim.h"
#include "sim/support/sets.h"

/* What a million instructions cause, at one of sim.h's rates. */
#define PER_MILLION(rate) ((rate)*1000LL)

/* Starts the set, runs a million instructions in user mode and half a million in the kernel, and stops it. The values
 * last until the next call. */
const long long *measure(int set);
long long measure_event(const char *name);

/* Skips the case where libpfm4 has no tables for the scripted CPU: it holds only those of its own architecture. */
void need_libpfm4_model(void);

/* Adds that many raw Intel events, which need a general counter each, and stops at the first refusal. */
int add_raw_events(int set, int count);

/* The one open event of that type and config. */
const struct perf_event_attr *opened_event(uint32_t type, uint64_t config);

#endif
