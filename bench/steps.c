/* The instructions of the x86-64 read paths, on a machine that may have no PMU: the library runs on the scripted
 * kernel, whose pages and rdpmc it takes for real ones, and the trap flag counts each step. */
#include <papi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/kernel/sim.h"

#ifdef __x86_64__

enum { TRAP_FLAG = 0x100 };

static volatile long steps;
static long long values[10];

static void count_step(int number)
{
    (void)number;
    steps++;
}

static inline void flip_trap_flag(void)
{
    /* Below the red zone. */
    __asm__ volatile("sub $128, %%rsp; pushf; xorq %0, (%%rsp); popf; lea 128(%%rsp), %%rsp"
                     :
                     : "i"(TRAP_FLAG)
                     : "cc", "memory");
}

/* An rdpmc that the scripted kernel serves raises no trap. */
#define COUNT(name, work)                                                                                              \
    do {                                                                                                               \
        long rdpmcs = sim.rdpmcs;                                                                                      \
        steps = 0;                                                                                                     \
        flip_trap_flag();                                                                                              \
        flip_trap_flag();                                                                                              \
        steps = -steps;                                                                                                \
        flip_trap_flag();                                                                                              \
        int status = (work);                                                                                           \
        flip_trap_flag();                                                                                              \
        if (status != PAPI_OK)                                                                                         \
            exit(EXIT_FAILURE);                                                                                        \
        printf("%-32s %10ld\n", name, steps + sim.rdpmcs - rdpmcs);                                                    \
    } while (0)

static int started(const char *const *events, int count, bool multiplexed)
{
    int set = PAPI_NULL, status = PAPI_create_eventset(&set);

    if (multiplexed)
        status |= PAPI_set_multiplex(set);
    for (int i = 0; i < count; i++)
        status |= PAPI_add_named_event(set, events[i]);
    if ((status | PAPI_start(set)) != PAPI_OK)
        exit(EXIT_FAILURE);
    sim_work(20LL * SIM_ROTATION_NS);
    return set;
}

static void count_read(const char *name, const char *const *events, int count, bool multiplexed)
{
    int set = started(events, count, multiplexed);

    PAPI_read(set, values);
    COUNT(name, PAPI_read(set, values));
    PAPI_stop(set, values);
    PAPI_cleanup_eventset(set);
}

int main(int argc, char **argv)
{
    static const char *const two[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC", "perf::TASK-CLOCK"};
    static const char *const ten[] = {"r124", "r224", "r324", "r424", "r524", "r624", "r724", "r824", "r924", "ra24"};
    bool is_hybrid = argc > 1;

    sim_boot(is_hybrid ? argv[1] : "unknown-cpu");
    setenv("PAPI_FAST_START", "1", 1);
    signal(SIGTRAP, count_step);
    if (!sim_allow_user_reads() || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
        return puts("rdpmc cannot be scripted here") < 0;
    count_read(is_hybrid ? "read, two kinds of core" : "read", two, 2, false);
    if (is_hybrid)
        return EXIT_SUCCESS;
    count_read("read, with task clock", two, 3, false);
    count_read("read, 2 multiplexed", two, 2, true);
    count_read("read, 10 multiplexed", ten, 10, true);
    int set = started(two, 2, false);
    COUNT("accum", PAPI_accum(set, values));
    COUNT("reset", PAPI_reset(set));
    PAPI_stop(set, values);
    PAPI_start(set);
    COUNT("stop start, fast start", PAPI_stop(set, values) == PAPI_OK ? PAPI_start(set) : PAPI_EMISC);
    return EXIT_SUCCESS;
}

#else

int main(void)
{
    return puts("this is not an x86-64 machine") < 0;
}

#endif
