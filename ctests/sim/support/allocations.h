/* Counts and fails allocations, in a program linked with --wrap for each allocating function. */
#ifndef CTESTS_SIM_SUPPORT_ALLOCATIONS_H
#define CTESTS_SIM_SUPPORT_ALLOCATIONS_H

/* From now on, allocations are numbered from 1 in *made, and the one numbered `failing` fails. */
void watch_allocations(long *made, long failing);

/* Those that were watched and have not been freed. */
int live_allocations(void);

#endif
