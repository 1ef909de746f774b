/* An open set of perf events: what both perf components give the core. */
#ifndef PERF_COMMON_COUNTERS_H
#define PERF_COMMON_COUNTERS_H

#include "components/perf_common/native.h"

/* Fills in a native's encodings. Its request is set and its unit is 1. */
typedef int encode_native(const struct scope *scope, struct native *native);

struct opening {
    const struct request *request;
    encode_native *encode;
    const struct place *places;
    int place_count;
    bool user_reads;        /* allowed, where they give the right value */
    bool has_unserved_cpus; /* which no PMU of the cores lists as its own */
};

int counters_open(const struct opening *opening, struct counters **counters);
void counters_close(struct counters *counters);
int counters_overflowed(struct counters *counters, int fd, const void *context, long long *periods);
void counters_resume(struct counters *counters);

/* Whether the calling thread can read these counters without a system call. They must be running. */
bool counters_read_in_user_space(struct counters *counters);

#endif
