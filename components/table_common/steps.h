/* For a component whose start, stop, read, take and reset are all one function. */
#ifndef TABLE_COMMON_STEPS_H
#define TABLE_COMMON_STEPS_H

#include "components/component.h"

enum step { START, RESET, READ, TAKE, STOP };

/* A set's head points to `calls`. values is NULL for a start and a reset. */
struct stepped_calls {
    struct counter_calls calls;
    int (*advance)(struct counters *counters, enum step step, long long *values);
};

int stepped_start(struct counters *counters);
int stepped_stop(struct counters *counters, long long *values);
int stepped_read(struct counters *counters, long long *values);
int stepped_take(struct counters *counters, long long *values);
int stepped_reset(struct counters *counters);

#define STEPPED_CALLS(advance, read_raw)                                                                               \
    {                                                                                                                  \
        {stepped_start, stepped_stop, stepped_read, stepped_take, stepped_reset, read_raw, NULL}, advance              \
    }

#endif
