/* The rate calls, and the two of PAPI 5, on a machine whose counts are exact. */
#include <papi_legacy.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/kernel/sim.h"
#include "support/fixtures.h"

enum { WORK = 1000000 };

static _Thread_local float real_time, process_time, rate;
static _Thread_local long long count, reference, core;

static int ipc(void)
{
    return PAPI_ipc(&real_time, &process_time, &count, &rate);
}

static int epc(int code)
{
    return PAPI_epc(code, &real_time, &process_time, &reference, &core, &count, &rate);
}

static void check_first_call(int status)
{
    CHECK_OK(status);
    CHECK(real_time == 0 && process_time == 0 && count == 0 && rate == 0);
}

static void ipc_covers_the_time_since_the_last_call(void)
{
    sim_boot("server");
    check_first_call(ipc());
    CHECK(PAPI_is_initialized());
    for (int round = 1; round < 4; round++) {
        sim_work(round * WORK);
        CHECK_OK(ipc());
        CHECK_EQ(count, round * WORK);
        CHECK(rate == 1000.0F / SIM_CYCLES && real_time > 0 && process_time > 0);
    }
    CHECK_OK(PAPI_rate_stop());
    CHECK_EQ(sim.descriptors, 0);
    CHECK_EQ(PAPI_rate_stop(), PAPI_ENOEVNT);
}

static void epc_takes_any_event_even_the_cycles_themselves(void)
{
    static const struct {
        int code, per_1000;
    } events[] = {{0, 1000}, {PAPI_TOT_CYC, SIM_CYCLES}, {PAPI_REF_CYC, SIM_REFERENCE_CYCLES}};

    sim_boot("server");
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        check_first_call(epc(events[i].code));
        sim_work(WORK);
        CHECK_OK(epc(events[i].code));
        CHECK_EQ(count, WORK / 1000 * events[i].per_1000);
        CHECK_EQ(core, WORK / 1000 * SIM_CYCLES);
        CHECK_EQ(reference, WORK / 1000 * SIM_REFERENCE_CYCLES);
        CHECK(rate == (float)events[i].per_1000 / SIM_CYCLES);
    }
}

static void epc_works_without_reference_cycles(void)
{
    sim_boot("big-little");
    setenv("PAPI_VERBOSE", "0", 1);
    check_first_call(epc(0));
    sim_work(WORK);
    CHECK_OK(epc(0));
    CHECK(count == WORK && reference == 0);
}

/* What a set of the program's own counts over the same work. */
static long long count_of(int code)
{
    int set = PAPI_NULL;
    long long value;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_OK(PAPI_add_event(set, code));
    CHECK_OK(PAPI_start(set));
    sim_work(WORK);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK(value > 0);
    return value;
}

static void check_millions(long long expected)
{
    CHECK_EQ(count, expected);
    CHECK_RANGE(rate * process_time * 1e6F, expected - expected / 1000, expected + expected / 1000);
}

static void flops_and_flips_are_millions_a_cpu_second(void)
{
    sim_boot("ice-lake");
    long long operations = count_of(PAPI_DP_OPS), instructions = count_of(PAPI_VEC_DP);

    check_first_call(PAPI_flops_rate(PAPI_DP_OPS, &real_time, &process_time, &count, &rate));
    sim_work(WORK);
    CHECK_OK(PAPI_flops_rate(PAPI_DP_OPS, &real_time, &process_time, &count, &rate));
    check_millions(operations);
    check_first_call(PAPI_flips_rate(PAPI_VEC_DP, &real_time, &process_time, &count, &rate));
    sim_work(WORK);
    CHECK_OK(PAPI_flips_rate(PAPI_VEC_DP, &real_time, &process_time, &count, &rate));
    check_millions(instructions);
}

static void check_totals(int (*call)(float *, float *, long long *, float *), int code)
{
    long long each = count_of(code);

    check_first_call(call(&real_time, &process_time, &count, &rate));
    for (int round = 1; round < 4; round++) {
        float earlier = real_time;

        sim_work(WORK);
        CHECK_OK(call(&real_time, &process_time, &count, &rate));
        CHECK(count == round * each && real_time > earlier && rate > 0);
    }
    CHECK_OK(PAPI_stop_counters(NULL, 0));
    CHECK_EQ(PAPI_rate_stop(), PAPI_ENOEVNT);
}

static void old_flops_and_flips_give_totals(void)
{
    sim_boot("ice-lake");
    check_totals(PAPI_flops, PAPI_FP_OPS);
    check_totals(PAPI_flips, PAPI_FP_INS);
}

static void bad_use_leaves_the_rate_running(void)
{
    sim_boot("server");
    check_first_call(ipc());
    sim_work(WORK);
    CHECK_EQ(PAPI_ipc(&real_time, &process_time, NULL, &rate), PAPI_EINVAL);
    CHECK_EQ(PAPI_epc(0, &real_time, &process_time, NULL, &core, &count, &rate), PAPI_EINVAL);
    CHECK_EQ(PAPI_flops_rate(PAPI_FP_OPS, NULL, &process_time, &count, &rate), PAPI_EINVAL);
    CHECK_EQ(PAPI_flops_rate(PAPI_FP_INS, &real_time, &process_time, &count, &rate), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_flips_rate(PAPI_FP_OPS, &real_time, &process_time, &count, &rate), PAPI_ENOEVNT);
    CHECK(epc(12345) < 0);
    CHECK_OK(ipc());
    CHECK_EQ(count, WORK);
}

static void without_a_pmu_the_reason_is_given(void)
{
    sim_boot("vmware");
    CHECK(ipc() < 0);
    CHECK_REASON("VMware");
    CHECK_EQ(PAPI_rate_stop(), PAPI_ENOEVNT);
}

static int first_free_handle(void)
{
    int set = PAPI_NULL;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    return set;
}

static void *measure_and_exit(void *unused)
{
    check_first_call(ipc());
    sim_work(3 * WORK);
    CHECK_OK(ipc());
    CHECK_EQ(count, 3 * WORK);
    return unused;
}

static void each_thread_has_its_own_and_leaves_nothing(void)
{
    pthread_t thread;

    sim_boot("server");
    check_first_call(ipc());
    int descriptors = sim.descriptors;
    for (int i = 0; i < 20; i++) {
        CHECK_EQ(pthread_create(&thread, NULL, measure_and_exit, NULL), 0);
        pthread_join(thread, NULL);
    }
    sim_work(WORK);
    CHECK_OK(ipc());
    CHECK_EQ(count, WORK);
    CHECK_EQ(sim.descriptors, descriptors);
    CHECK_EQ(first_free_handle(), 1);
}

/* The program's new set gets the handle that the rate's set had. */
static void check_fresh_start(void)
{
    int set = first_free_handle();

    CHECK_EQ(set, 0);
    CHECK_EQ(PAPI_rate_stop(), PAPI_ENOEVNT);
    check_first_call(ipc());
    CHECK_EQ(PAPI_num_events(set), 0);
}

static void shutdown_and_fork_end_the_rate(void)
{
    int status;

    sim_boot("server");
    check_first_call(ipc());
    pid_t child = fork();
    if (child == 0) {
        check_fresh_start();
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    PAPI_shutdown();
    CHECK_EQ(sim.descriptors, 0);
    check_fresh_start();
}

TEST_MAIN(CASE(ipc_covers_the_time_since_the_last_call), CASE(epc_takes_any_event_even_the_cycles_themselves),
          CASE(epc_works_without_reference_cycles), CASE(flops_and_flips_are_millions_a_cpu_second),
          CASE(old_flops_and_flips_give_totals), CASE(bad_use_leaves_the_rate_running),
          CASE(without_a_pmu_the_reason_is_given), CASE(each_thread_has_its_own_and_leaves_nothing),
          CASE(shutdown_and_fork_end_the_rate))
