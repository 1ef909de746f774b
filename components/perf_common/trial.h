/* Trials: events are counted for a moment on the calling thread. That an event opens proves little, since a hypervisor
 * can present counters with nothing behind them, and some drivers check nothing until the event is enabled. */
#ifndef PERF_COMMON_TRIAL_H
#define PERF_COMMON_TRIAL_H

#include "components/perf_common/native.h"

enum { MOST_COUNTERS = 64 };

/* What a trial saw of one event. Only the last three say anything about it: counters may just have been busy. */
enum motion { MOTION_UNKNOWN, MOTION_NEVER_RAN, MOTION_ABSENT, MOTION_STILL, MOTION_MOVED };

/* A core event in user mode. */
struct encoding core_event(uint32_t type, uint64_t config);

/* Counts the event in user mode while the work runs. */
enum motion trial_of(const struct encoding *encoding, void (*work)(void));

/* A few hundred instructions, with branches. */
void short_loop(void);

/* How many copies of the event the kernel takes in one group; 0 if it takes any number. */
int counters_for(const struct encoding *encoding, struct place place);

/* Of so many copies of an event that count at once: how many get a counter, and how many of those move. */
struct census {
    int placed, moved;
};

struct census census_of(const struct encoding *encoding, int copies);

/* Whether the cores' PMU counts at all. It is tried once, or a few times while its counters are busy. */
struct health {
    enum motion instructions, cycles;
    bool counts_nothing;
};

const struct health *pmu_health(void);
bool pmu_was_tried(void);
void trials_forget(void);

/* Whether the kernel is older than this Intel or POWER CPU, and so drives only its architectural events properly. */
bool driver_is_generic(void);

#endif
