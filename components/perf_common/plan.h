/* Places natives' encodings in groups. This needs no kernel. */
#ifndef PERF_COMMON_PLAN_H
#define PERF_COMMON_PLAN_H

#include "components/perf_common/native.h"

/* Only software events could make a group larger; they start another. */
enum { MAX_GROUP_SIZE = 64 };

/* One descriptor at each place. */
struct planned_leg {
    struct encoding encoding;
    const char *name;
};

/* In place of a tap's leg. */
enum {
    TAP_TIMES = -1, /* only the times, since another native counts its event on this kind of core */
    TAP_CLOCK = -2  /* the task clock, which is the group's own time */
};

/* A native takes the times of a group, and the count of one of its legs. */
struct planned_tap {
    int native;
    int leg;
};

struct planned_group {
    int bundle;
    struct planned_leg *legs; /* the leader first */
    int leg_count;
    struct planned_tap *taps; /* in the order of their natives */
    int tap_count;
};

struct plan {
    struct planned_group *groups;
    int count;
};

struct plan_rules {
    bool multiplex;       /* each bundle has its own group */
    bool pinned;          /* no group waits for counters, so software events may join one of the core's */
    bool clock_from_time; /* the task clock needs no descriptor beside an event of the core */
};

int plan_groups(const struct native *natives, int count, struct plan_rules rules, struct plan *plan);
void plan_free(struct plan *plan);

#endif
