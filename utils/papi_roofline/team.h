/* Timing a loop on some CPUs at once. */
#ifndef PAPI_ROOFLINE_TEAM_H
#define PAPI_ROOFLINE_TEAM_H

#include <stdbool.h>

#include "utils/papi_roofline/kernels.h"

struct trial {
    const int *cpus; /* a thread runs on each */
    int thread_count;
    kernel *const *kernels; /* they take turns */
    int kernel_count;
    size_t bytes; /* of each thread's data */
    double seconds;
};

struct outcome {
    double rate;        /* for each nanosecond, of all threads together, in the best of many short spells */
    bool was_disturbed; /* even in that spell, a thread had to wait for its CPU */
};

/* Dies if a thread or its memory cannot be had. */
struct outcome run_trial(const struct trial *trial);

#endif
