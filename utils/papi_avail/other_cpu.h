/* The presets of another CPU, as the built-in table defines them. Nothing is opened. */
#ifndef UTILS_PAPI_AVAIL_OTHER_CPU_H
#define UTILS_PAPI_AVAIL_OTHER_CPU_H

#include <stdbool.h>

#include "papi.h"

/* Dies, and names the table's CPUs, if it has none of that name. */
void other_cpu_select(const char *name);

/* As next_defined, event_named and describe_event. A preset with no definition has count 0; terms have no codes. */
bool other_cpu_next(int *code);
int other_cpu_named(const char *name);
void other_cpu_describe(int code, PAPI_event_info_t *info);

#endif
