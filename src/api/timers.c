/* The timers. They need no init, take no lock and are safe in a signal handler. */
#include "arch/arch.h"
#include "os/clock.h"
#include "os/machine.h"
#include "papi.h"

static OUT_OF_LINE long long cycles_at_top_speed(clockid_t clock)
{
    long long mhz = machine_max_mhz(), nanoseconds = clock_nanoseconds(clock);

    return nanoseconds / 1000 * mhz + nanoseconds % 1000 * mhz / 1000;
}

long long PAPI_get_real_cyc(void)
{
    uint64_t cycles = arch_cycles();

    return LIKELY(cycles) ? (long long)cycles : cycles_at_top_speed(CLOCK_MONOTONIC);
}

long long PAPI_get_real_nsec(void)
{
    return clock_nanoseconds(CLOCK_MONOTONIC);
}

long long PAPI_get_real_usec(void)
{
    return clock_nanoseconds(CLOCK_MONOTONIC) / 1000;
}

long long PAPI_get_virt_cyc(void)
{
    return cycles_at_top_speed(CLOCK_THREAD_CPUTIME_ID);
}

long long PAPI_get_virt_nsec(void)
{
    return clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

long long PAPI_get_virt_usec(void)
{
    return clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) / 1000;
}
