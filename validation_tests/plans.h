/* How each preset is put to the test: workloads that must raise it, and controls that must not.
 *
 * A control is work that a likely wrong definition would count: the same walk inside the cache for a miss, stores for
 * a load. The contrast between the two holds on any CPU. The margins around each count are a finer test, which rests on
 * how CPUs are documented to count. */
#ifndef VALIDATION_TESTS_PLANS_H
#define VALIDATION_TESTS_PLANS_H

#include <stdbool.h>

#include "validation_tests/workloads.h"

enum { MAX_CHECKS = 12 };

enum accuracy {
    EXACT,       /* retired instructions of some kind */
    SPECULATIVE, /* what the core may also do on a wrong path, or fuse */
    CYCLES,      /* which another thread of the core can only raise */
    TIMER,       /* per_round is then a multiple of the ticks of PAPI_get_real_cyc while the thread ran */
    DEMAND,      /* cache and TLB traffic that the workload asks for */
    PREFETCHED,  /* the same, where prefetches and write-backs may count too */
    ROUGH        /* only the contrast is known, and there is no margin */
};

struct check {
    enum workload_id workload; /* NO_WORKLOAD ends the list */
    bool is_control;
    double per_round;
    enum accuracy accuracy;
    bool is_lenient; /* a control that page walks or write-backs may raise on a sound CPU, so it has only a margin */
};

struct bounds {
    long long expected, lowest, highest;
};

/* Empty for a preset that has no workload. Those that raise it come first. */
const struct check *checks_of(int preset);

/* For a run of ROUNDS rounds that took that many ticks. */
struct bounds bounds_of(const struct check *check, long long ticks);

#endif
