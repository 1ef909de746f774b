/* The machine's kinds of core. Only hybrid and big.LITTLE machines have more than one. */
#ifndef PERF_EVENT_CORES_H
#define PERF_EVENT_CORES_H

#include "components/perf_common/terms.h"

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

/* Whose events the raw codes are. DESIGN_ARM is PMUv3, which Apple's cores lack. */
enum design { DESIGN_INTEL, DESIGN_AMD, DESIGN_ARM, DESIGN_RISCV, DESIGN_OTHER };

enum design cores_design(void);

/* PERF_COUNT_HW_INSTRUCTIONS or PERF_COUNT_HW_CPU_CYCLES if the encoding is plainly that event, else -1. */
int core_basic_event(const struct perf_event_attr *attr);

/* driver_is_generic, asked once. */
bool cores_are_unknown_to_kernel(void);

/* Whether the model's own codes then count something else: on POWER, and where one PMU stands for two kinds of core. */
bool cores_lack_model_events(void);

/* An Arm PMU opens any event number, and counts 0 for those that it lacks. */
bool arm_implements(int kind, uint64_t event);

#endif
