/* The regions' clock. An entry needs both wall time and the timer's cycles, but a call reads only one of them, in
 * "ticks", and the report works out the other from the rate at which the two have run since the first region. */
#ifndef REGIONS_TICKS_H
#define REGIONS_TICKS_H

#include <stdatomic.h>

#include "arch/arch.h"
#include "os/clock.h"

/* Both clocks at one moment. */
struct moment {
    long long cycles, nsec;
};

struct region_clock {
    bool counts_cycles; /* the timer is the kernel's own clock source; else a tick is a nanosecond */
    long long step;     /* about two milliseconds, in ticks */
    struct moment origin;
    long long unix_origin_nsec;
    atomic_int early_khz; /* the timer's rate, taken before a suspend or a migration is likely to upset it */
};

/* What a tick is worth. */
struct tick_scale {
    double nsec, cycles;
    long long origin;
};

static ALWAYS_INLINE long long ticks_now(bool counts_cycles)
{
    return LIKELY(counts_cycles) ? (long long)arch_cycles() : clock_nanoseconds(CLOCK_MONOTONIC);
}

void region_clock_start(struct region_clock *clock);

/* Nanoseconds since the start. Call it now and then. */
long long region_clock_check(struct region_clock *clock);

struct tick_scale region_clock_scale(const struct region_clock *clock);

static inline long long ticks_times(long long ticks, double worth)
{
    return (long long)((double)ticks * worth + 0.5);
}

#endif
