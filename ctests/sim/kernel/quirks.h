/* Where the scripted machines differ from one another, beyond what state.h describes. */
#ifndef CTESTS_SIM_KERNEL_QUIRKS_H
#define CTESTS_SIM_KERNEL_QUIRKS_H

#include "sim/kernel/state.h"

enum { SIM_MAX_KINDS = 4 };

/* Whose events the cores have. Arm's and Apple's PMUs are of the kind PMU_ARM, and all others of PMU_INTEL. */
extern enum sim_design { SIM_INTEL, SIM_AMD, SIM_ARM, SIM_APPLE, SIM_RISCV, SIM_POWER9 } sim_design;

/* machines.c: has libpfm4 take the CPU for that model, or for none. */
void sim_steer_libpfm4(const char *name);

/* bundle.c: corrects what decoding a core event gave by what the real machine did. */
int sim_replay(struct sim_event *event, int status);

/* pmus.c */
void sim_add_l3_pmu(void);

/* metrics.c: the count that a read() gives. */
uint64_t sim_count_read(const struct sim_event *event);

#endif
