/* Work whose counts are known: a loop, and the memory that it walks. */
#ifndef VALIDATION_TESTS_WORKLOADS_H
#define VALIDATION_TESTS_WORKLOADS_H

#include "validation_tests/loops.h"

enum { ROUNDS = 200000 };

// clang-format off
enum workload_id {
    NO_WORKLOAD,
    EMPTY, ADDITIONS, CHAIN, TAKEN, UNTAKEN, JUMPS, RANDOM_BRANCH,
    LOADS, STORES, BARRIERS, RESERVED_STORES, UNRESERVED_STORES,
    SUMS, PRODUCTS, DIVISIONS, ROOTS,
    SINGLE_SCALAR, SINGLE_128, SINGLE_256, SINGLE_512, SINGLE_FMA,
    DOUBLE_SCALAR, DOUBLE_128, DOUBLE_256, DOUBLE_512, DOUBLE_FMA,
    LOADS_IN_L1, LOADS_PAST_L1, LOADS_IN_L2, LOADS_PAST_L2, LOADS_IN_L3, LOADS_PAST_L3, LOADS_PAST_TLB,
    STORES_IN_L1, STORES_PAST_L1, STORES_IN_L2, STORES_PAST_L2, STORES_IN_L3, STORES_PAST_L3, STORES_PAST_TLB,
    CALLS_IN_L1, CALLS_PAST_L1, CALLS_IN_L2, CALLS_PAST_L2, CALLS_IN_L3, CALLS_PAST_L3, CALLS_PAST_TLB,
    WORKLOADS
};
// clang-format on

struct workload {
    const char *name;
    enum loop loop;
    enum footprint footprint;
};

extern const struct workload workloads[WORKLOADS];

/* Opens the arena and warms the caches. Gives NULL, or why the workload cannot run here. */
const char *workload_prepare(const struct workload *workload, struct arena *arena, loop_function **loop);

#endif
