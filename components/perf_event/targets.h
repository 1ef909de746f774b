/* Opens a request on the threads or CPUs that its scope stands for. */
#ifndef PERF_EVENT_TARGETS_H
#define PERF_EVENT_TARGETS_H

#include "components/component.h"

int open_on_targets(const struct request *request, bool user_reads, struct counters **counters);

#endif
