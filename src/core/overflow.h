/* Overflow: a period on a counter, or a timer and a read, ends in one signal to the set's thread and one delivery. */
#ifndef CORE_OVERFLOW_H
#define CORE_OVERFLOW_H

#include "core/eventset.h"

/* Under the lock. The handler is installed while any set has a trigger. */
int overflow_acquire_signal(void);
void overflow_release_signal(void);
int overflow_signal(void);

/* Whether the triggers go with the scope. */
int overflow_check(const struct contents *contents);

/* Before the counters start, after they have, and before they stop. Disarming twice is harmless. */
int overflow_prepare(struct eventset *set);
void overflow_arm(struct eventset *set);
void overflow_disarm(struct eventset *set);

/* How often software overflow looks, in nanoseconds of the thread's CPU time. 0 restores the default. */
int overflow_interval(void);
void overflow_set_interval(int nanoseconds);

/* The kernel's tick: how long multiplexed events keep the counters, and the finest interval of a CPU-time timer. */
int kernel_tick_ns(void);

#endif
