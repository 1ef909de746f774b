/* A histogram of the addresses at which an event overflows. */
#ifndef CORE_PROFILE_H
#define CORE_PROFILE_H

#include "papi.h"

struct profile;

/* Copies the ranges, but not their buckets. free() releases the profile. */
int profile_create(const PAPI_sprofil_t *ranges, int count, int flags, struct profile **profile);

/* In a signal handler. periods is how many thresholds have passed since the last sample. */
void profile_add(struct profile *profile, const void *address, long long periods);

#endif
