/* The real x86 read path, with the scripted kernel behind its pages and its rdpmc instruction. */
#include <stdlib.h>
#include <unistd.h>

#include "sim/kernel/scheduler.h"
#include "sim/support/measure.h"

static int set;

static void boot(void)
{
    sim_boot("unknown-cpu");
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
}

static void start(void)
{
    set = FILLED_SET("PAPI_TOT_INS", "r0124");
    CHECK_OK(PAPI_start(set));
}

static long long instructions(void)
{
    long long values[2];

    CHECK_OK(PAPI_read(set, values));
    CHECK_RANGE(values[1] - values[0] / 1000 * SIM_OTHER_EVENTS, 0, SIM_OTHER_EVENTS);
    return values[0];
}

static void reads_make_no_system_call(void)
{
    long long sums[2] = {0};

    boot();
    start();
    long calls = sim.all_calls, rdpmcs = sim.rdpmcs;
    sim_work(MILLION);
    CHECK_EQ(instructions(), MILLION);
    CHECK_OK(PAPI_reset(set));
    sim_work(MILLION);
    CHECK_OK(PAPI_accum(set, sums));
    CHECK_EQ(sums[0], MILLION);
    CHECK_EQ(instructions(), 0);
    CHECK_EQ(sim.all_calls, calls);
    CHECK_EQ(sim.rdpmcs, rdpmcs + 8);
    CHECK(info_of_component("perf_event")->fast_counter_read);
}

static void every_size_of_set_is_read_in_order(void)
{
    boot();
    set = empty_set();
    for (int size = 1; size <= 8; size++) {
        long long values[9] = {0};

        sim_set_rate((uint64_t)size << 8 | 0x24, size);
        CHECK_OK(add_raw_events(set, 1));
        CHECK_OK(PAPI_start(set));
        sim_work(MILLION);
        long calls = sim.all_calls;
        CHECK_OK(PAPI_read(set, values));
        CHECK_EQ(sim.all_calls, calls);
        for (int i = 0; i <= size; i++)
            CHECK_EQ(values[i], i < size ? PER_MILLION(i + 1) : 0);
        CHECK_OK(PAPI_stop(set, NULL));
    }
}

/* The raw counter has 48 bits and is always negative, so this also proves the sign extension. */
static void a_wrap_causes_no_jump(void)
{
    static const long long marks[] = {1LL << 31, 1LL << 32, 1LL << 47, 1LL << 48, 1LL << 49};
    long long done = 0;

    boot();
    start();
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        for (long long total = marks[i] - 4; total < marks[i] + 4; done = total++) {
            sim_work(total - done);
            CHECK_EQ(instructions(), total);
        }
}

static void wrap_once(void)
{
    sim.before_rdpmc = NULL;
    sim_work(1LL << 47);
}

static void a_wrap_in_mid_read_is_retried(void)
{
    boot();
    start();
    sim.before_rdpmc = wrap_once;
    CHECK_EQ(instructions(), 1LL << 47);
}

static void leave_for_the_other_kind(void)
{
    sim.before_rdpmc = NULL;
    sim.cpu = 8;
    sim_work(MILLION);
}

static void leaving_the_pmu_causes_no_jump(void)
{
    long long value;

    sim_boot("alder-lake");
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
    set = FILLED_SET("cpu_core/instructions/");
    CHECK_OK(PAPI_start(set));
    for (int round = 1; round <= 3; round++) {
        sim.cpu = 0;
        sim_work(MILLION);
        sim.before_rdpmc = leave_for_the_other_kind;
        CHECK_OK(PAPI_read(set, &value));
        CHECK_EQ(value, round * MILLION);
        CHECK_OK(PAPI_read(set, &value));
        CHECK_EQ(value, round * MILLION);
    }
}

static void a_withdrawn_capability_falls_back_on_read(void)
{
    boot();
    start();
    sim_work(MILLION);
    CHECK_OK(PAPI_reset(set));
    sim_work(MILLION);
    sim_forbid_user_reads();
    sim_work(MILLION);
    CHECK_EQ(instructions(), 2 * MILLION);
    CHECK_OK(PAPI_reset(set));
    sim_allow_user_reads();
    sim_work(MILLION);
    CHECK_EQ(instructions(), MILLION);
}

static void *read_instructions(void *result)
{
    *(long long *)result = instructions();
    return NULL;
}

static void another_thread_asks_the_kernel(void)
{
    long long value;

    boot();
    start();
    sim_work(MILLION);
    long rdpmcs = sim.rdpmcs;
    in_thread(read_instructions, &value);
    CHECK_EQ(value, MILLION);
    CHECK_EQ(sim.rdpmcs, rdpmcs);
}

static void only_a_thread_that_counts_itself_uses_rdpmc(void)
{
    boot();
    sim_grant_perfmon();
    int attached = FILLED_SET("PAPI_TOT_INS"), inherited = FILLED_SET("PAPI_TOT_INS"), cpu = FILLED_SET("PAPI_TOT_INS");

    CHECK_OK(PAPI_attach(attached, (unsigned long)sim_spawn(0, SIM_PROCESS)));
    CHECK_OK(inherit_all(inherited));
    CHECK_OK(attach_to_cpu(cpu, 1));
    sim.rdpmcs = 0;
    CHECK_EQ(measure(attached)[0], 0);
    CHECK_EQ(measure(inherited)[0], MILLION);
    CHECK_EQ(measure(cpu)[0], 0);
    CHECK_EQ(sim.rdpmcs, 0);
}

static void check_counts_without_rdpmc(void)
{
    start();
    sim_work(MILLION);
    CHECK_EQ(instructions(), MILLION);
    CHECK_EQ(sim.rdpmcs, 0);
}

static void the_variable_turns_it_off(void)
{
    boot();
    setenv("PAPI_FAST_READ", "0", 1);
    check_counts_without_rdpmc();
    CHECK(!info_of_component("perf_event")->fast_counter_read);
    CHECK_EQ(sim.calls[SIM_MAP], 0);
}

static void a_page_that_cannot_be_locked_costs_only_speed(void)
{
    boot();
    sim.page_limit = 1;
    set = FILLED_SET("PAPI_TOT_INS", "r0124");
    CHECK_EQ(measure(set)[1], PER_MILLION(SIM_OTHER_EVENTS));
}

static void a_forked_child_leaves_pages_and_counters_alone(void)
{
    long long values[2];

    boot();
    start();
    long controls = sim.controls;
    pid_t child = fork();
    if (child == 0) {
        CHECK_EQ(PAPI_read(set, values), PAPI_ENOEVST);
        CHECK_EQ(PAPI_stop(set, values), PAPI_ENOEVST);
        PAPI_shutdown();
        CHECK_EQ(sim.controls, controls);
        CHECK_EQ(sim.descriptors, 0);
        _exit(EXIT_SUCCESS);
    }
    check_child(child);
}

static long calls_to_read(long long *values)
{
    long calls = sim.all_calls;

    CHECK_OK(PAPI_read(set, values));
    return sim.all_calls - calls;
}

static void check_task_clock(long calls)
{
    long long values[2];

    boot();
    set = FILLED_SET("perf::TASK-CLOCK", "PAPI_TOT_INS");
    CHECK_EQ(sim.descriptors, 1);
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim_kernel_work(MILLION);
    CHECK_EQ(calls_to_read(values), calls);
    CHECK_RANGE(values[0], 2 * MILLION, 2 * MILLION + 1);
    CHECK_EQ(values[1], MILLION);
}

static void the_task_clock_is_a_counters_time(void)
{
    check_task_clock(0);
}

static void it_takes_one_call_where_pages_have_no_times(void)
{
    sim_scheduler.pages_lack_times = true;
    check_task_clock(1);
}

static void check_multiplexed(long calls)
{
    long long values[12];

    set = empty_set();
    CHECK_OK(multiplex(set));
    CHECK_OK(add_raw_events(set, 12));
    CHECK_OK(PAPI_start(set));
    sim_work(100 * MILLION);
    CHECK_EQ(calls_to_read(values), calls);
    for (int i = 0; i < 12; i++)
        CHECK_RANGE(values[i] - 100 * PER_MILLION(SIM_OTHER_EVENTS), -10, 10);
    sim_forbid_user_reads();
    sim_work(100 * MILLION);
    CHECK_EQ(calls_to_read(values), 12);
    CHECK_RANGE(values[11] - 200 * PER_MILLION(SIM_OTHER_EVENTS), -10, 10);
}

static void multiplexed_reads_make_no_system_call(void)
{
    boot();
    check_multiplexed(0);
}

static void they_do_where_the_kernel_leaves_waiting_pages_stale(void)
{
    boot();
    sim_write("5.14.0", "/proc/sys/kernel/osrelease");
    check_multiplexed(12);
}

static void hybrid_reads_ask_the_kernel_only_once_after_a_move(void)
{
    long long values[3];

    sim_boot("alder-lake");
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
    set = FILLED_SET("PAPI_TOT_INS", "perf::BRANCHES", "perf::TASK-CLOCK");
    CHECK_OK(PAPI_start(set));
    for (int round = 1; round <= 4; round++) {
        sim.cpu = round % 2 * 8;
        sim_work(MILLION);
        CHECK_EQ(calls_to_read(values), 2);
        sim_work(MILLION);
        CHECK_EQ(calls_to_read(values), 0);
        CHECK_EQ(values[0], 2 * MILLION * round);
        CHECK_RANGE(values[2] - values[0], 0, 100);
    }
    sim.cpu = 8;
    sim.counters_held = 6;
    sim_work(MILLION);
    sim.cpu = sim.counters_held = 0;
    sim_work(MILLION);
    CHECK_EQ(PAPI_read(set, values), PAPI_ECLOST);
}

TEST_MAIN(CASE(reads_make_no_system_call), CASE(every_size_of_set_is_read_in_order), CASE(a_wrap_causes_no_jump),
          CASE(a_wrap_in_mid_read_is_retried), CASE(leaving_the_pmu_causes_no_jump),
          CASE(a_withdrawn_capability_falls_back_on_read), CASE(another_thread_asks_the_kernel),
          CASE(only_a_thread_that_counts_itself_uses_rdpmc), CASE(the_variable_turns_it_off),
          CASE(a_page_that_cannot_be_locked_costs_only_speed), CASE(a_forked_child_leaves_pages_and_counters_alone),
          CASE(the_task_clock_is_a_counters_time), CASE(it_takes_one_call_where_pages_have_no_times),
          CASE(multiplexed_reads_make_no_system_call), CASE(they_do_where_the_kernel_leaves_waiting_pages_stale),
          CASE(hybrid_reads_ask_the_kernel_only_once_after_a_move))
