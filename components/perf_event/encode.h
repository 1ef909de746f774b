/* From a name and a set's scope to what the kernel is asked for. */
#ifndef PERF_EVENT_ENCODE_H
#define PERF_EVENT_ENCODE_H

#include "components/perf_common/native.h"

int encode_event(const struct scope *scope, struct native *native);

/* The encode of struct core_calls. */
int export_encodings(const struct native_request *request, const struct scope *scope, PAPIX_encoding_t *encodings,
                     int room);

/* Warns, once in a process, of a name that is accepted though its count may not be what its user thinks. */
void warn_of_doubts(const struct request *request);

#endif
