/* Tally's additions to PAPI's interface. Test for TALLY_VERSION to use them in code that also builds with PAPI. */
#ifndef PAPI_EXT_H
#define PAPI_EXT_H

#include "papi.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* The cause and remedy of this thread's last failure, or "". After a successful PAPI_library_init it holds the
 * faults found in the user's event files, one a line. Never NULL; valid until the thread's next call. */
const char *PAPIX_last_error(void);

/* For each event, the share of the time since the last start, reset or accum in which it had a counter: 1 for an
 * exact count, 0 for an event that was not counted. Asking once, even before the start, turns off the set's warning
 * about uncounted events. */
int PAPIX_read_coverage(int set, double *coverage);

/* PAPI_start for a set that is attached to another process, except that counting begins at that process's next exec. */
int PAPIX_start_on_exec(int set);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
