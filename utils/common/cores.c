#include "utils/common/cores.h"

#include <stdio.h>

int machine_cores(struct core_identity cores[MAX_CORE_KINDS])
{
    const PAPI_component_info_t *info = PAPI_get_component_info(0);

    *cores = (struct core_identity){0};
    machine_cpu(&cores->cpu);
    snprintf(cores->pfm_pmu, sizeof cores->pfm_pmu, "%s", info && info->pmu_names[0] ? info->pmu_names[0] : "");
    return 1;
}
