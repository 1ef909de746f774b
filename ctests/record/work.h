/* Two functions that do the same work, 3 to 1. They are in the workload, and in a library that it can load. */
#ifndef CTESTS_RECORD_WORK_H
#define CTESTS_RECORD_WORK_H

#include <stddef.h>

/* With a stride of a page each store faults; with 0 it only takes time. */
struct job {
    volatile char *memory;
    size_t stride, stores;
    int rounds;
};

struct job job_create(const char *kind, int rounds);
void job_refresh(const struct job *job);

void light(const struct job *job);
__attribute__((visibility("default"))) void run_rounds(const struct job *job);

#endif
