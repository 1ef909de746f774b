/* Clocks and clock rates; machine_max_mhz is in clock.c too. All of it is safe in a signal handler. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <stdbool.h>
#include <time.h>

static inline long long clock_nanoseconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* The lowest rate that cpufreq offers, else machine_max_mhz. */
int clock_min_mhz(void);

/* Whether machine_max_mhz comes from the kernel, and is not just the rate of the timer. */
bool clock_states_max_mhz(void);

#endif
