/* The seven calls that PAPI 6 removed, with the meaning that they had in PAPI 5. See PAPI_start_counters(3). */
#ifndef PAPI_LEGACY_H
#define PAPI_LEGACY_H

#include "papi.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

int PAPI_num_counters(void);
int PAPI_start_counters(int *codes, int count);
int PAPI_read_counters(long long *values, int count); /* also resets */
int PAPI_accum_counters(long long *values, int count);
int PAPI_stop_counters(long long *values, int count);

/* The times and the count are totals since the first call; the rate is that since the last. */
int PAPI_flips(float *real_time, float *process_time, long long *instructions, float *mflips);
int PAPI_flops(float *real_time, float *process_time, long long *operations, float *mflops);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
