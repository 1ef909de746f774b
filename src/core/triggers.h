/* Making a running set signal its thread, by periods on its counters or by a timer. overflow.h has the other end. */
#ifndef CORE_TRIGGERS_H
#define CORE_TRIGGERS_H

#include "core/set.h"

bool has_triggers(const struct contents *contents);

/* Whether the triggers go with the scope. */
int triggers_check(const struct contents *contents);

/* Before the counters start, after they have, and before they stop. Disarming twice is harmless. */
int triggers_prepare(struct eventset *set);
void triggers_arm(struct eventset *set);
void triggers_disarm(struct eventset *set);

/* Before a stop: warns if overflows have not been reaching the program. */
void triggers_check_delivery(const struct eventset *set);

/* Before a read or a stop. The counters pause while the program's handler runs, so if that has left by longjmp or an
 * exception, this notes the loss and resumes them. */
void triggers_check_handler(struct eventset *set);
void triggers_note_abandoned(struct eventset *set);

/* How often software overflow looks, in nanoseconds of the thread's CPU time. 0 restores the default. */
int triggers_interval(void);
void triggers_set_interval(int nanoseconds);

/* The kernel's tick: how long multiplexed events keep the counters, and the finest interval of a CPU-time timer. */
int kernel_tick_ns(void);

#endif
