/* The walk over a perf component's events: libpfm4's tables first, then the kernel's PMUs. */
#ifndef PERF_COMMON_WALK_H
#define PERF_COMMON_WALK_H

#include "components/component.h"

/* system_wide chooses between the events of the two components. */
int walk_events(bool system_wide, struct cursor *cursor, enum walk step, char name[NAME_SIZE]);

/* The place of a kernel PMU's event; event is -1 for one that is given by its terms. */
struct cursor walk_position(int pmu, int event);

/* Fills in pmu_names and num_native_events. */
void walk_survey(bool system_wide, PAPI_component_info_t *info);

#endif
