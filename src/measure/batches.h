/* Finds a batch for each counter of a plan, by trying it in an event set. */
#ifndef MEASURE_BATCHES_H
#define MEASURE_BATCHES_H

#include "measure/plan.h"

/* A counter that an event needs. */
struct need {
    char *name;
    int code;
    struct event_type type;
    long long read_every_ns;
    int counter; /* the plan's, once it has one */
};

/* Gives each need a counter, in batches that count at the same time if there is room. It may fail half way. */
int batches_place(struct measure_plan *plan, struct need *needs, int count);

/* Takes back all counters but the first `count`. */
void batches_keep(struct measure_plan *plan, int count);

#endif
