/* The running event sets that the rate and legacy calls keep for the calling thread. One ends by itself when its
 * thread exits, at PAPI_shutdown and in a forked child. Failures have already been through api_result. */
#ifndef API_OWN_SET_H
#define API_OWN_SET_H

enum own_set { RATE_SET, LEGACY_SET, OWN_SETS };

/* The handle, or PAPI_NULL if the set is not running. */
int own_set_handle(enum own_set which);

/* Replaces the set. Needs an initialised library. */
int own_set_start(enum own_set which, const int *codes, int count);

/* values may be NULL. */
int own_set_end(enum own_set which, long long *values);

#endif
