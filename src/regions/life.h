/* What becomes of the records at the first call, a thread's end, PAPI_shutdown, fork and exit. */
#ifndef REGIONS_LIFE_H
#define REGIONS_LIFE_H

#include "regions/process.h"

/* Makes the record if need be, and waits out a pause. On success the thread has entered region_this_thread. */
int region_enter_slowly(void);

/* Fails in a signal handler or a callback that has interrupted a region call. */
int region_check_outside_calls(void);

/* Does now what exit would do. */
void region_finish(int status);

/* In a forked child, whether the name is that of a region that only the parent measures, being open at the fork. */
bool region_is_inherited(const char *name);

#endif
