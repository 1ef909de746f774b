/* VMware's pseudo-counters, which rdpmc reads where the virtual machine's configuration allows it. */
#ifndef COMPONENTS_VMWARE_PSEUDO_H
#define COMPONENTS_VMWARE_PSEUDO_H

#include <stdbool.h>
#include <stdint.h>

enum { PSEUDO_COUNTERS = 3 };

bool pseudo_counters_work(void);

/* Faults unless they work. They are numbered from 0. */
uint64_t pseudo_counter(int counter);

#endif
