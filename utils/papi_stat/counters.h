/* The event sets: one for each pass, component and, with -C, CPU. */
#ifndef UTILS_PAPI_STAT_COUNTERS_H
#define UTILS_PAPI_STAT_COUNTERS_H

#include "utils/papi_stat/event_list.h"
#include "utils/papi_stat/results.h"
#include "utils/papi_stat/target.h"

struct counter_set;

struct counters {
    const struct target *target;
    struct results *results;
    bool in_intervals;
    bool split; /* events that do not fit go to another pass, instead of taking turns */

    struct counter_set *sets;
    int set_count;
    int room; /* for events in each */

    /* A set of papi_stat's own for the CPU time that the counters saw, or PAPI_NULL. */
    int witness;
    long long witnessed_nsec;
};

/* Fills in the events, passes and domain of the results. Dies if an event that the user named cannot count. */
void counters_plan(struct counters *counters, const struct event_list *wanted);

/* Each gives false after a notice. child is the waiting process, if the command is the target. */
bool counters_start(struct counters *counters, int pass, pid_t child);

/* Ends an interval of that wall time, and with `last` the run, for each event of the pass. */
bool counters_read(struct counters *counters, int pass, long long wall_nsec, bool last);

#endif
