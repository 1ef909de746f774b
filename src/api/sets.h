/* How the calls on an event set begin. */
#ifndef API_SETS_H
#define API_SETS_H

#include "api/guard.h"
#include "core/eventset.h"

/* Takes the lock, so the call ends with api_leave. */
static inline int api_enter_set(int handle, struct eventset **set)
{
    int status = api_enter();

    return status == PAPI_OK ? eventset_find(handle, set) : status;
}

/* A whole call that neither allocates nor changes the set's contents. The set's owner takes no lock for it, so signal
 * handlers and wrappers of other calls may make it. */
typedef int set_operation(struct eventset *set, void *argument);
int api_use_set(int handle, void *argument, set_operation *operation);

/* Edits a copy of the set's contents. */
typedef int set_change(struct contents *draft, const void *argument);

/* Under the lock: makes the change, or leaves the set as it was. */
int set_apply(struct eventset *set, set_change *change, const void *argument);

/* A whole call that does only that. */
int api_change_set(int handle, set_change *change, const void *argument);

#endif
