/* What papi_doctor does to the real CPU, done to the scripted one. The linker puts these in their place. */
#include <sched.h>

#include "sim/kernel/sim.h"

int move_scripted_thread(pid_t tid, size_t size, const cpu_set_t *cpus) __asm__("__wrap_sched_setaffinity");
void run_instructions(long long count) __asm__("__wrap_run_known_instructions");
void touch_pages(long long count) __asm__("__wrap_touch_fresh_pages");

int move_scripted_thread(pid_t tid, size_t size, const cpu_set_t *cpus)
{
    (void)tid;
    for (int cpu = (int)size * 8; cpu-- > 0;)
        if (CPU_ISSET_S((size_t)cpu, size, cpus))
            sim.cpu = cpu;
    return 0;
}

/* Each workload is SIM_WORK_PER_READ instructions, once, however many reads it takes to count them. */
void run_instructions(long long count)
{
    static long long work;

    (void)count;
    work += sim.work_per_read;
    sim.work_per_read = 0;
    sim_work(work);
}

void touch_pages(long long count)
{
    run_instructions(count);
}
