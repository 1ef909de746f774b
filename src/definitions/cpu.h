/* What a CPU line of an event file is matched against. */
#ifndef DEFINITIONS_CPU_H
#define DEFINITIONS_CPU_H

#include "os/machine.h"

enum { MAX_CORE_KINDS = 4 };

/* One kind of core. Only hybrid and big.LITTLE machines have several. */
struct core_identity {
    struct cpu_model cpu;
    char kernel_pmu[64]; /* "cpu", "cpu_atom", "armv8_pmuv3_0"; "" without a PMU */
    char pfm_pmu[64];    /* libpfm4's name for it, such as "skx"; "" if it has none */
};

#endif
