#include "utils/common/timing.h"

#include <math.h>
#include <stdlib.h>

#include "papi_ext.h"
#include "utils/common/command.h"

static int make_call(enum timed_call call, int set, long long *values)
{
    long long timestamp;
    int status;

    switch (call) {
    case TIME_START_STOP:
        status = PAPI_start(set);
        return status == PAPI_OK ? PAPI_stop(set, values) : status;
    case TIME_READ:
        return PAPI_read(set, values);
    case TIME_READ_TS:
        return PAPI_read_ts(set, values, &timestamp);
    case TIME_ACCUM:
        return PAPI_accum(set, values);
    case TIME_RESET:
        return PAPI_reset(set);
    default:
        return PAPI_OK;
    }
}

/* Intervals this short leave multiplexed events uncounted. Asking for the coverage turns the warning off. */
static void accept_uncounted_events(int set, size_t events)
{
    double *coverage = allocated(calloc(events, sizeof *coverage));

    library_check(PAPIX_read_coverage(set, coverage), "read the coverage");
    free(coverage);
}

void time_call(enum timed_call call, int set, long long *durations, int count)
{
    size_t events = (size_t)library_check(PAPI_num_events(set), "count the set's events");
    long long *values = allocated(calloc(events, sizeof *values));

    accept_uncounted_events(set, events);
    if (call != TIME_START_STOP)
        library_check(PAPI_start(set), "start counting");
    library_check(make_call(call, set, values), "count"); /* the first call also pays for page faults */
    for (int i = 0; i < count; i++) {
        long long before = PAPI_get_real_cyc();
        int status = make_call(call, set, values);

        durations[i] = PAPI_get_real_cyc() - before;
        library_check(status, "count");
    }
    if (call != TIME_START_STOP)
        library_check(PAPI_stop(set, values), "stop counting");
    free(values);
}

struct summary summarise(const long long *samples, int count)
{
    struct summary summary = {.min = samples[0], .max = samples[0]};
    double sum = 0, squares = 0;

    for (int i = 0; i < count; i++) {
        summary.min = samples[i] < summary.min ? samples[i] : summary.min;
        summary.max = samples[i] > summary.max ? samples[i] : summary.max;
        sum += (double)samples[i];
    }
    summary.mean = sum / count;
    for (int i = 0; i < count; i++)
        squares += pow((double)samples[i] - summary.mean, 2);
    summary.deviation = count > 1 ? sqrt(squares / (count - 1)) : 0;
    return summary;
}
