/* What a preset's counts on its workloads say about its definition. */
#ifndef VALIDATION_TESTS_VERDICTS_H
#define VALIDATION_TESTS_VERDICTS_H

#include "papi.h"
#include "validation_tests/plans.h"

enum verdict {
    PASSED,
    DOUBTFUL, /* the contrast holds, but the count is outside its margin */
    FAILED,
    WITHHELD, /* by a hypervisor */
    NOT_CHECKED,
    VERDICTS
};

struct result {
    char name[PAPI_MAX_STR_LEN];
    const struct check *check; /* NULL if no workload was tried */
    enum verdict verdict;
    bool counted;  /* otherwise the next three are unset */
    bool unproved; /* under a hypervisor, an event of the preset has never been seen to move */
    struct bounds bounds;
    long long measured;
    char reason[PAPI_HUGE_STR_LEN]; /* "" for a pass */
};

void conclude(struct result *result, enum verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* How far the count is outside its bounds; 0 within them. */
long long distance_from_bounds(const struct result *result);

/* Gives verdicts to those of one preset's results that were counted. */
void judge(struct result *results, int count);

#endif
