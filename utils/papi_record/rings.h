/* The kernel's ring buffers, one for each CPU, and the events that write to them. */
#ifndef UTILS_PAPI_RECORD_RINGS_H
#define UTILS_PAPI_RECORD_RINGS_H

#include "utils/papi_record/records.h"

/* These two die with the cause. The sampling must outlive the rings. */
void rings_create(const struct sampling *sampling);

/* Samples the thread, and those that it starts: at once, or from its next exec. False if it has gone. */
bool rings_follow(int tid, bool from_exec);

/* Whether all of those threads have ended. */
bool rings_are_deserted(void);

/* Returns when a ring is filling, when the descriptor can be read, or after that time. */
void rings_wait(int other, int milliseconds);

/* Takes out the records up to that time, as a list in the order of their times. */
struct record *rings_drain(uint64_t horizon);

void rings_stop(void);

/* Adds each event's count and times to the profile, and gives the number of lost records if the kernel tells it. */
uint64_t rings_read_totals(struct profile *profile);

#endif
