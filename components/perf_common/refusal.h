/* Turns the kernel's errno into a code and a sentence with the cause and the remedy. Settings are read only here,
 * after a refusal: a capability can make any of them irrelevant. */
#ifndef PERF_COMMON_REFUSAL_H
#define PERF_COMMON_REFUSAL_H

#include "components/perf_common/native.h"

/* For an event that does not open even by itself. `what` is its name, or words that can stand for one. */
int explain_refusal(const char *what, const struct encoding *encoding, struct place place, int error);

/* For an event that opens by itself, but finds no counter beside the others. */
int explain_conflict(const char *what, const struct encoding *encoding, struct place place);

/* For a group that opens, but never gets its counters. */
int explain_taken(const char *what, const struct encoding *encoding, struct place place);

int explain_not_implemented(const char *what);

/* PAPI_OK if the kernel offers any hardware event, else the reason why it does not. */
int explain_missing_pmu(void);

/* How many copies of the event the kernel takes in one group. */
int counters_for(const struct encoding *encoding, struct place place);

#endif
