/* Tracepoints from tracefs, as [perf::]SUBSYSTEM:NAME. libpfm4 knows them only where debugfs is mounted. */
#ifndef PERF_COMMON_TRACEPOINTS_H
#define PERF_COMMON_TRACEPOINTS_H

#include "components/component.h"
#include "os/perf_abi.h"

/* Sets the cursor's event and mask too. PAPI_ENOEVNT with no sentence if the name is nothing like one. */
int tracepoint_encode(const char *name, struct perf_event_attr *attr, struct cursor *cursor);

/* In a walk the subsystems are the events, and their tracepoints the masks. Each gives false past the end. */
bool tracepoint_next_subsystem(struct cursor *cursor);
bool tracepoint_next(struct cursor *cursor);
void tracepoint_name(const struct cursor *cursor, char name[NAME_SIZE]);

/* False if the name is neither a tracepoint nor a subsystem. */
bool tracepoint_describe(const char *name, PAPI_event_info_t *info);

void tracepoints_forget(void);

#endif
