/* An open set of portable energy events, each the sum of some events of another component. */
#ifndef ENERGY_SUMS_H
#define ENERGY_SUMS_H

#include "components/component.h"

enum { MAX_SUMMED = 32 };

/* What an event comes to on this machine. */
struct sum {
    struct peer peer;
    long long nanojoules; /* in a unit of its terms */
    int count;
    char names[MAX_SUMMED][PAPI_2MAX_STR_LEN];
};

/* sums[i] is the request's native i. */
int sums_open(const struct sum *const *sums, const struct request *request, struct counters **counters);
void sums_close(struct counters *counters);

#endif
