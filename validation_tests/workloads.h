/* Work whose counts are known, and what each preset should read for it. */
#ifndef VALIDATION_TESTS_WORKLOADS_H
#define VALIDATION_TESTS_WORKLOADS_H

#include "validation_tests/loops.h"

enum { ROUNDS = 200000, MAX_EXPECTATIONS = 10 };

enum accuracy {
    EXACT,       /* retired instructions of some kind */
    SPECULATIVE, /* what the core may also do on a wrong path, or fuse */
    CYCLES,      /* which another thread of the core can only raise */
    TIMER,       /* per_round is then a multiple of the ticks of PAPI_get_real_cyc while the thread ran */
    DEMAND,      /* cache and TLB traffic that the workload asks for */
    PREFETCHED   /* the same, where prefetches and write-backs may count too */
};

struct expectation {
    int preset; /* 0 ends the list */
    double per_round;
    enum accuracy accuracy;
};

struct workload {
    const char *name; /* NULL ends the list */
    enum loop loop;
    enum footprint footprint;
    struct expectation expectations[MAX_EXPECTATIONS + 1];
};

struct bounds {
    long long expected, lowest, highest;
};

extern const struct workload workloads[];

/* For a run of ROUNDS rounds that took that many ticks. */
struct bounds bounds_of(const struct expectation *expectation, long long ticks);

/* Opens the arena and warms the caches. Gives NULL, or why the workload cannot run here. */
const char *workload_prepare(const struct workload *workload, struct arena *arena, loop_function **loop);

#endif
