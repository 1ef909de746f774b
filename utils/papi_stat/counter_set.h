/* What plan.c makes and counters.c runs. */
#ifndef UTILS_PAPI_STAT_COUNTER_SET_H
#define UTILS_PAPI_STAT_COUNTER_SET_H

enum { NO_CPU = -1, CPU_COMPONENT = 0 };

struct counter_set {
    int handle;
    int pass, component, cpu;
    int size;
    int *positions; /* for each event of the results: its place in the set from 1, or 0 */
};

#endif
