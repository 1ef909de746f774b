/* Tracepoints from tracefs, as [perf::]SUBSYSTEM:NAME. libpfm4 knows them only where debugfs is mounted. They are in
 * no walk: there are thousands, and the kernel takes tens of milliseconds to close each. */
#ifndef PERF_COMMON_TRACEPOINTS_H
#define PERF_COMMON_TRACEPOINTS_H

#include "components/component.h"
#include "os/perf_abi.h"

/* PAPI_ENOEVNT with no sentence if the name is nothing like one. */
int tracepoint_encode(const char *name, struct perf_event_attr *attr);

#endif
