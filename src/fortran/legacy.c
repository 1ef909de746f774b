/* The Fortran twins of the calls in papi_legacy.h, written as calls.c says. */
#include "papi_legacy.h"

void papif_num_counters(int *count)
{
    *count = PAPI_num_counters();
}

void papif_start_counters(const int codes[], const int *count, int *check)
{
    *check = PAPI_start_counters((int *)codes, *count);
}

void papif_read_counters(long long values[], const int *count, int *check)
{
    *check = PAPI_read_counters(values, *count);
}

void papif_accum_counters(long long values[], const int *count, int *check)
{
    *check = PAPI_accum_counters(values, *count);
}

void papif_stop_counters(long long values[], const int *count, int *check)
{
    *check = PAPI_stop_counters(values, *count);
}

void papif_flips(float *real_time, float *process_time, long long *instructions, float *mflips, int *check)
{
    *check = PAPI_flips(real_time, process_time, instructions, mflips);
}

void papif_flops(float *real_time, float *process_time, long long *operations, float *mflops, int *check)
{
    *check = PAPI_flops(real_time, process_time, operations, mflops);
}
