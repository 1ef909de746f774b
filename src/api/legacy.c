/* The calls of papi_legacy.h. */
#include "papi_legacy.h"

#include <string.h>

#include "api/guard.h"
#include "api/implicit.h"
#include "api/own_set.h"
#include "api/rates.h"

/* Many programs wrote their own when PAPI dropped these, and must still link against libpapi.a. */
#pragma weak PAPI_num_counters
#pragma weak PAPI_start_counters
#pragma weak PAPI_read_counters
#pragma weak PAPI_accum_counters
#pragma weak PAPI_stop_counters
#pragma weak PAPI_flips
#pragma weak PAPI_flops

int PAPI_num_counters(void)
{
    int status = implicit_init(PAPI_HIGH_LEVEL_INITED);

    return status == PAPI_OK ? PAPI_num_cmp_hwctrs(0) : api_result(status);
}

int PAPI_start_counters(int *codes, int count)
{
    if (!codes || count <= 0)
        return api_result(fail(PAPI_EINVAL, "there are no events to start; give an array of codes and its length"));
    if (own_set_handle(LEGACY_SET) != PAPI_NULL)
        return api_result(fail(PAPI_EINVAL, "this thread's counters are already running; call PAPI_stop_counters"));
    int status = implicit_init(PAPI_HIGH_LEVEL_INITED);
    return status == PAPI_OK ? own_set_start(LEGACY_SET, codes, count) : api_result(status);
}

static int refuse_stopped(int code)
{
    return api_result(fail(code, "this thread has no counters running; call PAPI_start_counters first"));
}

/* The number of running events, if values has room for them. */
static int check_room(const long long *values, int room)
{
    int set = own_set_handle(LEGACY_SET);

    if (set == PAPI_NULL)
        return refuse_stopped(PAPI_EINVAL);
    int count = PAPI_num_events(set);
    if (!values || room < count)
        return api_result(fail(PAPI_EINVAL, "%d counters are running; give an array with room for them all", count));
    return count;
}

int PAPI_read_counters(long long *values, int count)
{
    int running = check_room(values, count);

    if (running < 0)
        return running;
    memset(values, 0, (size_t)running * sizeof *values);
    return PAPI_accum(own_set_handle(LEGACY_SET), values);
}

int PAPI_accum_counters(long long *values, int count)
{
    int running = check_room(values, count);

    return running < 0 ? running : PAPI_accum(own_set_handle(LEGACY_SET), values);
}

int PAPI_stop_counters(long long *values, int count)
{
    if (own_set_handle(LEGACY_SET) != PAPI_NULL) {
        int running = check_room(values, count);

        return running < 0 ? running : own_set_end(LEGACY_SET, values);
    }
    return own_set_handle(RATE_SET) == PAPI_NULL ? refuse_stopped(PAPI_ENOTRUN) : PAPI_rate_stop();
}

int PAPI_flips(float *real_time, float *process_time, long long *instructions, float *mflips)
{
    return rate_in_millions(PAPI_FP_INS, SINCE_FIRST_CALL, real_time, process_time, instructions, mflips);
}

int PAPI_flops(float *real_time, float *process_time, long long *operations, float *mflops)
{
    return rate_in_millions(PAPI_FP_OPS, SINCE_FIRST_CALL, real_time, process_time, operations, mflops);
}
