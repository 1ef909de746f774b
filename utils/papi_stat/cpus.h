/* The posts of -a and -C. */
#ifndef UTILS_PAPI_STAT_CPUS_H
#define UTILS_PAPI_STAT_CPUS_H

#include "utils/papi_stat/posts.h"

/* The place for which the target's plan is made. */
struct place_to_count cpus_place(const struct target *target, enum split split);

/* A failure leaves its reason in error_text(). */
int cpus_cover(struct posts *posts);

#endif
