/* Stands in for sched_setaffinity: the scripted thread moves to the first CPU of the set. */
#include <sched.h>

#include "sim/kernel/sim.h"

int move_scripted_thread(pid_t tid, size_t size, const cpu_set_t *cpus) __asm__("__wrap_sched_setaffinity");

int move_scripted_thread(pid_t tid, size_t size, const cpu_set_t *cpus)
{
    (void)tid;
    for (int cpu = (int)size * 8; cpu-- > 0;)
        if (CPU_ISSET_S((size_t)cpu, size, cpus))
            sim.cpu = cpu;
    return 0;
}
