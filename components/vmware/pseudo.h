/* VMware's pseudo-counters, which rdpmc reads where the virtual machine's configuration allows it. */
#ifndef COMPONENTS_VMWARE_PSEUDO_H
#define COMPONENTS_VMWARE_PSEUDO_H

#include <stdbool.h>
#include <stdint.h>

bool pseudo_counters_work(void);

/* Faults unless they work. event is an index into vmware_events. */
uint64_t pseudo_counter(int event);

#endif
