/* An open set of vmware events. */
#ifndef COMPONENTS_VMWARE_COUNTERS_H
#define COMPONENTS_VMWARE_COUNTERS_H

#include "components/component.h"

/* events holds indices into vmware_events, all of a source that works. */
int vmware_open(const int *events, int count, struct counters **counters);
void vmware_close(struct counters *counters);
int vmware_coverage(struct counters *counters, double *shares);

#endif
