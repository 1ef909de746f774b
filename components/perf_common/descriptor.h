/* Opens one event, on whatever kernel there is. */
#ifndef PERF_COMMON_DESCRIPTOR_H
#define PERF_COMMON_DESCRIPTOR_H

#include "components/perf_common/native.h"

/* A descriptor or a negative errno. What an older kernel or a simpler PMU refuses and the count does not depend on is
 * left out, and remembered. */
int descriptor_open(const struct encoding *encoding, struct place place, int leader);

/* 0 if the event opens by itself, else a negative errno. */
int descriptor_try(const struct encoding *encoding, struct place place);

/* An event that every kernel with perf events has, for checking a domain or a target. */
struct encoding descriptor_probe(int domain);

void encoding_set_domain(struct encoding *encoding, int domain);

void descriptors_forget(void);

#endif
