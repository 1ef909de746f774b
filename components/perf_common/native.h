/* A native event as the kernel sees it: the sum of one or more encodings. */
#ifndef PERF_COMMON_NATIVE_H
#define PERF_COMMON_NATIVE_H

#include "components/perf_common/terms.h"

/* Software events never wait for a counter, and may join a group of the core's. */
enum family { FAMILY_SOFTWARE, FAMILY_CORE, FAMILY_OTHER };

struct encoding {
    struct perf_event_attr attr;
    enum family family;
    uint32_t pmu;                /* only encodings of one PMU share a group */
    int cpu;                     /* or -1 for wherever the set counts */
    const struct cpu_list *kind; /* on a machine with several kinds of core, the CPUs that can count it */
    bool levels_optional;        /* the exclusions are only the library's default */
    bool guest_optional;
    bool needs_slots; /* one of Intel's top-down metrics */
    bool needs_read;  /* its page would give a wrong value */
    bool opens_first; /* others of its group open only beside it */
};

struct native {
    const struct native_request *request;
    struct encoding *encodings;
    int count;
    struct unit unit;
    bool partial;  /* tied to one CPU or kind of core, so the rest of the time is not missing and must not be made up */
    bool unproved; /* under a hypervisor, no probe has seen it move */
};

int native_add(struct native *native, const struct encoding *encoding);

/* Where events are opened: a thread on any CPU, or a CPU for any thread. */
struct place {
    pid_t tid; /* 0 for the calling thread, -1 for all */
    int cpu;
    bool has_cgroup; /* then only that group's threads count */
    int cgroup;      /* the descriptor of its folder */
};

#endif
