/* The machine's kinds of core. Only hybrid and big.LITTLE machines have more than one. */
#ifndef PERF_EVENT_CORES_H
#define PERF_EVENT_CORES_H

#include "components/perf_common/pmu.h"

enum { ARM_CYCLES = 0x11, ARM_INSTRUCTIONS = 0x08 };

struct core_kind {
    struct pmu *pmu; /* NULL where the kernel has none, or is too old to show it */
    struct cpu_list cpus;
    struct cpu_model model;
};

void cores_load(void);

/* At least 1. The kind of the first CPU comes first. */
int cores_count(void);
const struct core_kind *core_at(int kind);

/* -1 if the PMU is not a core's. */
int core_of_pmu(const struct pmu *pmu);

bool cores_are_arm(void);

/* An Arm PMU opens any event number, and counts 0 for those that it lacks. */
bool arm_implements(int kind, uint64_t event);

#endif
