/* The six timers. None of the cases initialises the library unless it says so. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "support/fixtures.h"

static long long (*const timers[])(void) = {PAPI_get_real_cyc, PAPI_get_real_nsec, PAPI_get_real_usec,
                                            PAPI_get_virt_cyc, PAPI_get_virt_nsec, PAPI_get_virt_usec};
enum { TIMERS = sizeof timers / sizeof *timers, MILLISECOND = 1000000 };

static long long now(clockid_t clock)
{
    struct timespec time;

    CHECK_EQ(clock_gettime(clock, &time), 0);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *burn_20_ms(void *unused)
{
    for (long long end = now(CLOCK_THREAD_CPUTIME_ID) + 20 * MILLISECOND; now(CLOCK_THREAD_CPUTIME_ID) < end;)
        continue;
    return unused;
}

static void never_go_backwards_across_init_and_shutdown(void)
{
    long long first[TIMERS], last[TIMERS];

    for (int i = 0; i < TIMERS; i++)
        first[i] = last[i] = timers[i]();
    for (int round = 0; round < 4000; round++) {
        if (round == 1000)
            init_library();
        if (round == 3000)
            PAPI_shutdown();
        for (int i = 0; i < TIMERS; i++) {
            long long value = timers[i]();

            CHECK(value >= last[i]);
            last[i] = value;
        }
    }
    for (int i = 0; i < TIMERS; i++)
        CHECK(first[i] > 0 && last[i] > first[i]);
}

static void check_between_readings(clockid_t clock, long long (*timer)(void), long long unit)
{
    long long before = now(clock), value = timer();

    CHECK_RANGE(value, before / unit, now(clock) / unit);
}

static void follow_the_system_clocks(void)
{
    check_between_readings(CLOCK_MONOTONIC, PAPI_get_real_nsec, 1);
    check_between_readings(CLOCK_MONOTONIC, PAPI_get_real_usec, 1000);
    check_between_readings(CLOCK_THREAD_CPUTIME_ID, PAPI_get_virt_nsec, 1);
    check_between_readings(CLOCK_THREAD_CPUTIME_ID, PAPI_get_virt_usec, 1000);
}

static void virtual_cycles_pass_at_the_top_clock_rate(void)
{
    long long before = PAPI_get_virt_nsec(), cycles = PAPI_get_virt_cyc(), after = PAPI_get_virt_nsec();

    init_library();
    long long mhz = PAPI_get_hardware_info()->cpu_max_mhz;
    CHECK_RANGE(cycles, before * mhz / 1000, after * mhz / 1000);
}

static void virtual_time_leaves_out_waiting_and_other_threads(void)
{
    long long real = PAPI_get_real_nsec(), virtual = PAPI_get_virt_nsec();
    pthread_t thread;

    CHECK_EQ(pthread_create(&thread, NULL, burn_20_ms, NULL), 0);
    pthread_join(thread, NULL);
    CHECK(PAPI_get_real_nsec() - real >= PAPI_get_virt_nsec() - virtual + 10 * MILLISECOND);
}

static volatile sig_atomic_t readings;

static void read_all(int signal_number)
{
    (void)signal_number;
    for (int i = 0; i < TIMERS; i++)
        readings += timers[i]() > 0;
}

static void first_use_in_a_signal_handler_keeps_errno(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = read_all}, NULL);
    errno = EDOM;
    raise(SIGUSR1);
    CHECK_EQ(errno, EDOM);
    CHECK_EQ(readings, TIMERS);
}

TEST_MAIN(CASE(never_go_backwards_across_init_and_shutdown), CASE(follow_the_system_clocks),
          CASE(virtual_cycles_pass_at_the_top_clock_rate), CASE(virtual_time_leaves_out_waiting_and_other_threads),
          CASE(first_use_in_a_signal_handler_keeps_errno))
