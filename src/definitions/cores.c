#include "definitions/cores.h"

#include <stdio.h>

#include "papi_ext.h"

#define COPY(to, from) snprintf(to, sizeof(to), "%s", from)

int machine_cores(struct core_identity cores[MAX_CORE_KINDS])
{
    PAPIX_core_t core = {.size = sizeof core};
    int kind = 0;

    for (; kind < MAX_CORE_KINDS && PAPIX_describe_core(kind, &core) == PAPI_OK; kind++) {
        cores[kind].cpu = (struct cpu_model){.family = core.family, .model = core.model, .stepping = core.stepping};
        COPY(cores[kind].cpu.vendor, core.vendor);
        COPY(cores[kind].cpu.name, core.name);
        COPY(cores[kind].kernel_pmu, core.kernel_pmu);
        COPY(cores[kind].pfm_pmu, core.libpfm4_pmu);
    }
    return kind;
}
