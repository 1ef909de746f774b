/* Timing the library's calls, for the commands that report what measuring costs. */
#ifndef UTILS_COMMON_TIMING_H
#define UTILS_COMMON_TIMING_H

enum { MAX_ITERATIONS = 100000000 };

enum timed_call { TIME_NOTHING, TIME_START_STOP, TIME_READ, TIME_READ_TS, TIME_ACCUM, TIME_RESET };

struct summary {
    long long min, max;
    double mean, deviation;
};

/* Makes the call count times on a stopped set, and stores each duration in the unit of PAPI_get_real_cyc. Dies if
 * the call fails. */
void time_call(enum timed_call call, int set, long long *durations, int count);

struct summary summarise(const long long *samples, int count);

#endif
