/* When two names are those of one event: perf::TASK-CLOCK and task_clock, or cpu/cycles/u and cycles:u. */
#ifndef METRICS_SPELLING_H
#define METRICS_SPELLING_H

#include "definitions/text.h"

struct spelling {
    struct span base;      /* less what does not change the meaning */
    struct span modifiers; /* such as "u" or "k:cpu=3" */
};

struct spelling spelling_of(struct span event);

/* In any letter case, with - for _ and . for : */
bool spelt_alike(struct span one, struct span other);

#endif
