/* What the region, rate and legacy calls need beyond the public interface. */
#ifndef API_IMPLICIT_H
#define API_IMPLICIT_H

#include <stdbool.h>

#include "papi.h"

/* Initialises the library if nobody has, without fixing the layout of its structures. level is
 * PAPI_LOW_LEVEL_INITED or PAPI_HIGH_LEVEL_INITED, for PAPI_is_initialized. */
int implicit_init(int level);

/* Changes at each PAPI_shutdown and in a forked child. Handles are reused, so one that was made in another
 * generation must not be used again, not even to destroy it. */
unsigned implicit_generation(void);

/* Has PAPI_shutdown call the hook first, without the lock and while every set still works. There is one hook. */
void implicit_before_shutdown(void (*hook)(void));

/* While hushed, this thread's failures do not reach the debug handler, which may end the program. That is for calls
 * whose refusal the caller gets around. Gives the setting to restore. */
bool implicit_hush(bool hush);

/* PAPI_get_event_info in this build's layout, whichever one the program asked for. */
int implicit_event_info(int code, PAPI_event_info_t *info);

#endif
