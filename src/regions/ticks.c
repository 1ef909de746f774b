#include "regions/ticks.h"

#include <limits.h>
#include <string.h>

#include "os/files.h"
#include "papi.h"

enum {
    TRIES = 5,
    STEP_NSEC = 2000000,
    STEPS_A_SECOND = 500,
    USUAL_GHZ = 3,
    EARLY_NSEC = 20000000,
    KHZ_A_GHZ = 1000000
};

/* The tightest of a few tries, since the thread may be interrupted between the two reads. */
static struct moment this_moment(void)
{
    struct moment best = {0};
    long long least_gap = LLONG_MAX;

    for (int i = 0; i < TRIES; i++) {
        long long before = PAPI_get_real_cyc(), nsec = clock_nanoseconds(CLOCK_MONOTONIC);
        long long gap = PAPI_get_real_cyc() - before;

        if (gap < least_gap) {
            least_gap = gap;
            best = (struct moment){before + gap / 2, nsec};
        }
    }
    return best;
}

/* The kernel has then made sure that the timer runs steadily, and alike on all CPUs. */
static bool timer_is_clock_source(void)
{
    char name[64];

    return arch_cycles() &&
           file_text(name, sizeof name, "/sys/devices/system/clocksource/clocksource0/current_clocksource") &&
           (strcmp(name, "tsc") == 0 || strcmp(name, "arch_sys_counter") == 0);
}

void region_clock_start(struct region_clock *clock)
{
    clock->counts_cycles = timer_is_clock_source();
    clock->step = !clock->counts_cycles ? STEP_NSEC
                  : arch_cycle_rate()   ? (long long)arch_cycle_rate() / STEPS_A_SECOND
                                        : (long long)STEP_NSEC * USUAL_GHZ;
    clock->origin = this_moment();
    clock->unix_origin_nsec =
        clock_nanoseconds(CLOCK_REALTIME) - (clock_nanoseconds(CLOCK_MONOTONIC) - clock->origin.nsec);
}

static double gigahertz(const struct region_clock *clock)
{
    struct moment now = this_moment();
    long long cycles = now.cycles - clock->origin.cycles, nsec = now.nsec - clock->origin.nsec;

    return cycles > 0 && nsec > 0 ? (double)cycles / (double)nsec : 1;
}

long long region_clock_check(struct region_clock *clock)
{
    long long age = clock_nanoseconds(CLOCK_MONOTONIC) - clock->origin.nsec;

    if (age > EARLY_NSEC && !clock->early_khz)
        clock->early_khz = (int)(gigahertz(clock) * KHZ_A_GHZ);
    return age;
}

struct tick_scale region_clock_scale(const struct region_clock *clock)
{
    double rate = gigahertz(clock), early = (double)clock->early_khz / KHZ_A_GHZ;

    if (early > 0 && (rate < early * 0.999 || rate > early * 1.001))
        rate = early;
    if (clock->counts_cycles)
        return (struct tick_scale){1 / rate, 1, clock->origin.cycles};
    return (struct tick_scale){1, rate, clock->origin.nsec};
}
