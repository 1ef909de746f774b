#include "os/clock.h"

#include <errno.h>
#include <stdatomic.h>

#include "os/cpuinfo.h"
#include "os/machine.h"
#include "os/topology.h"

enum { CALIBRATION_NS = 2000000, NANOSECOND_MHZ = 1000 };

/* The extreme over all CPUs, since kinds of core differ: sign is 1 for the highest and -1 for the lowest. */
static int cpufreq_mhz(const char *file, int sign)
{
    struct cpu_list online;
    long long extreme = 0, khz;

    topology_online(&online);
    for (int cpu = -1; (cpu = cpu_list_next(&online, cpu)) >= 0;)
        if (file_number(&khz, CPU_FOLDER "/cpu%d/cpufreq/%s", cpu, file) && (!extreme || sign * (khz - extreme) > 0))
            extreme = khz;
    return (int)(extreme / 1000);
}

static int timer_mhz(void)
{
    if (arch_cycle_rate())
        return (int)((arch_cycle_rate() + 500000) / 1000000);
    if (!arch_cycles())
        return 0;
    long long start = clock_nanoseconds(CLOCK_MONOTONIC), elapsed;
    uint64_t first = arch_cycles(), cycles;
    do {
        cycles = arch_cycles() - first;
        elapsed = clock_nanoseconds(CLOCK_MONOTONIC) - start;
    } while (elapsed < CALIBRATION_NS);
    return (int)(cycles * 1000 / (uint64_t)elapsed);
}

static int stated_mhz(void)
{
    int mhz = cpufreq_mhz("cpuinfo_max_freq", 1);

    return mhz > 0 ? mhz : cpuinfo_mhz();
}

bool clock_states_max_mhz(void)
{
    return stated_mhz() > 0;
}

static OUT_OF_LINE int find_max_mhz(void)
{
    int saved = errno;
    int mhz = stated_mhz();

    if (mhz <= 0)
        mhz = timer_mhz();
    errno = saved;
    return mhz > 0 ? mhz : NANOSECOND_MHZ;
}

/* /proc/cpuinfo gives the rate of the moment. The first answer stands, or timers scaled by it could go backwards. */
int machine_max_mhz(void)
{
    static atomic_int known;

    if (UNLIKELY(!known))
        atomic_compare_exchange_strong(&known, &(int){0}, find_max_mhz());
    return known;
}

int clock_min_mhz(void)
{
    int mhz = cpufreq_mhz("cpuinfo_min_freq", -1);

    return mhz > 0 ? mhz : machine_max_mhz();
}
