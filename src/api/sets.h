/* How the calls on an event set begin. Each takes the lock, so the call ends with api_leave. */
#ifndef API_SETS_H
#define API_SETS_H

#include "api/guard.h"
#include "core/eventset.h"

static inline int api_enter_set(int handle, struct eventset **set)
{
    int status = api_enter();

    return status == PAPI_OK ? eventset_find(handle, set) : status;
}

/* Edits a copy of the set's contents. */
typedef int set_change(struct contents *draft, const void *argument);

/* Under the lock: makes the change, or leaves the set as it was. */
int set_apply(struct eventset *set, set_change *change, const void *argument);

/* A whole call that does only that. */
int api_change_set(int handle, set_change *change, const void *argument);

#endif
