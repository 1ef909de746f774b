/* Turns the kernel's errno into a code, a cause, and a sentence with the remedy. */
#ifndef PERF_COMMON_REFUSAL_H
#define PERF_COMMON_REFUSAL_H

#include "components/perf_common/trial.h"

/* For an event that does not open even by itself. `what` is its name, or words that can stand for one. */
int explain_refusal(const char *what, const struct encoding *encoding, struct place place, int error);

/* For an event that opens by itself, but is one too many for its group. */
int explain_conflict(const char *what, const struct encoding *encoding, struct place place);

/* For a group that opens, but never gets its counters. */
int explain_taken(const char *what, const struct encoding *encoding, struct place place);

/* By a trial: the setting may be on with no counter behind it, as some watchdogs use another CPU or a timer. */
bool watchdog_holds_counter(void);

/* POWER9 chooses the bus of all its L2 and L3 events through the one on PMC4, and opens the others only beside that.
 * Gives the counter of such an event, or -1 for any other. */
enum { POWER9_CHOOSING_COUNTER = 4 };
int power9_cache_counter(const struct encoding *encoding, const struct cpu_model *cpu);

int explain_not_implemented(const char *what);

/* PAPI_OK unless it is known that no hardware event counts. `what` is the event that needs one, or NULL. */
int explain_missing_pmu(const char *what);

#endif
