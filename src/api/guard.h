/* How an exported call begins and ends. */
#ifndef API_GUARD_H
#define API_GUARD_H

#include "os/error.h"

/* Takes the library's lock, which a thread may hold several times over. PAPI_ENOINIT before init; either way the
 * call ends with api_leave. */
int api_enter(void);

/* Releases the lock, and ends as api_result does. */
int api_leave(int status);

/* Gives status back, after doing for a failure what PAPI_set_debug asked. For calls that take no lock. */
int api_result(int status);

#endif
