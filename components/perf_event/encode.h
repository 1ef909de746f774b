/* From a name and a set's scope to what the kernel is asked for. */
#ifndef PERF_EVENT_ENCODE_H
#define PERF_EVENT_ENCODE_H

#include "components/perf_common/native.h"

int encode_event(const struct scope *scope, struct native *native);

#endif
