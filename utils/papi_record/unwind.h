/* From a sample's registers and copy of the stack to its callers, by libdw and the objects' unwind tables. */
#ifndef UTILS_PAPI_RECORD_UNWIND_H
#define UTILS_PAPI_RECORD_UNWIND_H

#include "utils/papi_record/processes.h"

enum { MAX_FRAMES = 1024 };

struct frames {
    uint64_t locations[MAX_FRAMES]; /* the innermost first; a caller's lies inside its call */
    int count;
    bool is_whole;
};

/* Call it after objects_prepare. */
void unwind_prepare(void);

/* The sample has registers. */
void unwind(struct process *process, const struct record *sample, struct frames *frames);

#endif
