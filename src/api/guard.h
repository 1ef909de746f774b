/* How an exported call begins and ends. */
#ifndef API_GUARD_H
#define API_GUARD_H

#include <stdbool.h>

#include "os/error.h"

/* Takes the library's lock, which a thread may hold several times over. PAPI_ENOINIT before init; either way the
 * call ends with api_leave. */
int api_enter(void);

/* Between api_enter and api_leave: the status of a step that may need a component. If that has to load first, which
 * releases the lock, the step is repeated. So the step must look up by itself whatever the lock protects. */
#define API_STEP(status, step)                                                                                         \
    do                                                                                                                 \
        (status) = (status) == PAPI_OK ? (step) : (status);                                                            \
    while (api_must_repeat(&(status)))

bool api_must_repeat(int *status);

/* Releases the lock, and ends as api_result does. */
int api_leave(int status);

/* Gives status back, after doing for a failure what PAPI_set_debug asked. For calls that take no lock. */
int api_result(int status);

/* For a structure of papi_ext.h, which begins with its size. */
static inline int check_size(const void *structure, size_t least, const char *argument)
{
    if (!structure)
        return fail_null(argument);
    size_t size = *(const size_t *)structure;
    if (size < least || size > 16 * least || size % sizeof size)
        return fail(PAPI_EINVAL, "the size field of '%s' holds %zu; set it to the structure's sizeof", argument, size);
    return PAPI_OK;
}

#endif
