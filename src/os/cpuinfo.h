/* The first CPU as /proc/cpuinfo describes it; machine_cpu is in cpuinfo.c too. */
#ifndef OS_CPUINFO_H
#define OS_CPUINFO_H

#include "papi.h"

/* Fills in the vendor, model, revision and cpuid fields. */
void cpuinfo_identify(PAPI_hw_info_t *info);

/* 0 where the file gives no clock rate. */
int cpuinfo_mhz(void);

#endif
