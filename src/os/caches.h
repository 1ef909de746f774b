/* The caches and TLBs of the CPU that runs the caller: a hybrid machine has other kinds too.
 * Each call adds to a hierarchy that began zeroed. */
#ifndef OS_CACHES_H
#define OS_CACHES_H

#include "papi.h"

enum { FULLY_ASSOCIATIVE = SHRT_MAX };

/* From sysfs. One whose size the kernel does not know is left out. */
void caches_describe(PAPI_mh_info_t *hierarchy);

/* From CPUID, so on x86 only. vendor is a PAPI_VENDOR code. */
void tlbs_describe(PAPI_mh_info_t *hierarchy, int vendor);

/* Level 1, 2 and so on, which then counts among the hierarchy's levels; NULL if there is no room for it. */
PAPI_mh_level_t *hierarchy_level(PAPI_mh_info_t *hierarchy, int level);

#endif
