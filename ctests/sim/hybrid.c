/* Machines with two kinds of core. */
#include "sim/support/measure.h"

enum { PERFORMANCE_CORE = 0, EFFICIENCY_CORE = 8, LITTLE_CORE = 0, BIG_CORE = 4 };

/* Three million instructions on one CPU, then one million on the other. */
static const long long *measure_on(int set, int first, int second)
{
    static long long values[32];

    sim.cpu = first;
    CHECK_OK(PAPI_start(set));
    sim_work(3 * MILLION);
    sim.cpu = second;
    sim_work(MILLION);
    CHECK_OK(PAPI_stop(set, values));
    return values;
}

static void check_sums(int first, int second)
{
    int set = FILLED_SET("PAPI_TOT_INS", "PAPI_TOT_CYC", "perf::BRANCHES", FAULTS);

    for (int round = 0; round < 2; round++) {
        const long long *values = round ? measure_on(set, first, second) : measure_on(set, second, second);

        CHECK_EQ(values[0], 4 * MILLION);
        CHECK_EQ(values[1], 4 * PER_MILLION(SIM_CYCLES));
        CHECK_EQ(values[2], 4 * PER_MILLION(SIM_BRANCHES));
        CHECK_EQ(values[3], 4 * PER_MILLION(SIM_FAULTS));
        for (int i = 0; i < 4; i++)
            CHECK_EQ(coverage_of(set, i), 1000);
    }
}

static void alder_lake_sums_its_kinds(void)
{
    sim_boot("alder-lake");
    check_sums(PERFORMANCE_CORE, EFFICIENCY_CORE);
}

static void big_little_sums_its_kinds(void)
{
    sim_boot("big-little");
    check_sums(LITTLE_CORE, BIG_CORE);
}

static void generic_events_need_no_help_from_an_older_kernel(void)
{
    sim_boot("big-little");
    sim.no_pmu_in_config = true;
    check_sums(LITTLE_CORE, BIG_CORE);
}

static void user_reads_sum_the_kinds(void)
{
    sim_boot("alder-lake");
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
    check_sums(PERFORMANCE_CORE, EFFICIENCY_CORE);
}

static void staying_on_one_kind_is_no_cause_for_warning(void)
{
    sim_boot("alder-lake");
    capture_errors();
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    CHECK_EQ(captured_errors()[0], '\0');
}

static void a_native_of_one_kind_counts_there_unscaled(void)
{
    sim_boot("alder-lake");
    int set = FILLED_SET("cpu_core/instructions/", "cpu_atom/instructions/", "PAPI_TOT_CYC");
    const long long *values = measure_on(set, PERFORMANCE_CORE, EFFICIENCY_CORE);

    CHECK_EQ(values[0], 3 * MILLION);
    CHECK_EQ(values[1], MILLION);
    CHECK_EQ(coverage_of(set, 0), 750);
    CHECK_EQ(coverage_of(set, 1), 250);
    CHECK_EQ(coverage_of(set, 2), 1000);
}

static void a_native_of_a_kind_never_visited_is_not_a_silent_zero(void)
{
    sim_boot("alder-lake");
    capture_errors();
    int set = FILLED_SET("cpu_atom/instructions/");

    CHECK_EQ(measure(set)[0], 0);
    CHECK_CONTAINS(captured_errors(), "cpu_atom/instructions/");
    CHECK_EQ(coverage_of(set, 0), 0);
}

static void the_smaller_pmu_sets_the_limit(void)
{
    sim_boot("alder-lake");
    int set = empty_set();

    CHECK_OK(add_raw_events(set, 6));
    CHECK_EQ(add_raw_events(set, 1), PAPI_ECNFLCT);
    CHECK_EQ(measure_on(set, PERFORMANCE_CORE, EFFICIENCY_CORE)[5], 4 * PER_MILLION(SIM_OTHER_EVENTS));
}

/* The group fits the kind that the thread is on, and is accepted for the other, where it never runs. */
static void a_kind_with_no_free_counter_is_not_left_out_silently(void)
{
    long long values[6];

    sim_boot("alder-lake");
    sim.counters_held = 1;
    int set = empty_set();
    if (add_raw_events(set, 6) == PAPI_ECNFLCT)
        return;
    capture_errors();
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim.cpu = EFFICIENCY_CORE;
    sim_work(MILLION);
    CHECK(PAPI_stop(set, values) != PAPI_OK || captured_errors()[0]);
}

static void multiplexing_scales_the_sum_and_not_each_kind(void)
{
    long long values[13];

    sim_boot("alder-lake");
    int set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(multiplex(set));
    CHECK_OK(add_raw_events(set, 12));
    CHECK_OK(PAPI_start(set));
    sim_work(300 * MILLION);
    sim.cpu = EFFICIENCY_CORE;
    sim_work(100 * MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], 399 * MILLION, 401 * MILLION);
    for (int i = 1; i < 13; i++)
        CHECK_RANGE(values[i], 399 * PER_MILLION(SIM_OTHER_EVENTS), 401 * PER_MILLION(SIM_OTHER_EVENTS));
}

static void a_cpu_is_counted_by_its_own_kind(void)
{
    sim_boot("alder-lake");
    sim_grant_perfmon();
    int one = FILLED_SET("PAPI_TOT_INS"), all = FILLED_SET("PAPI_TOT_INS");

    CHECK_OK(attach_to_cpu(one, EFFICIENCY_CORE));
    CHECK_EQ(measure_on(one, PERFORMANCE_CORE, EFFICIENCY_CORE)[0], MILLION);
    CHECK_OK(set_granularity_of(all, PAPI_GRN_SYS_CPU));
    CHECK_EQ(measure_on(all, PERFORMANCE_CORE, EFFICIENCY_CORE)[0], 4 * MILLION);
    CHECK_EQ(coverage_of(all, 0), 1000);
    CHECK_EQ(measure_on(FILLED_SET("perf::INSTRUCTIONS:cpu=8"), PERFORMANCE_CORE, EFFICIENCY_CORE)[0], MILLION);
    CHECK(attach_to_cpu(FILLED_SET("cpu_core/instructions/"), EFFICIENCY_CORE) < 0);
    CHECK_REASON("cpu_core");
}

static volatile sig_atomic_t overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)context;
    overflows += vector != 0;
}

static void overflow_comes_from_either_kind(void)
{
    sim_boot("alder-lake");
    int set = FILLED_SET("PAPI_TOT_INS");

    CHECK_OK(PAPI_overflow(set, PAPI_TOT_INS, 100000, 0, count_overflow));
    CHECK_EQ(measure_on(set, PERFORMANCE_CORE, EFFICIENCY_CORE)[0], 4 * MILLION);
    CHECK_RANGE(overflows, 39, 40);
}

static void a_kind_that_is_wholly_offline_is_not_needed(void)
{
    sim_boot("alder-lake");
    for (int cpu = EFFICIENCY_CORE; cpu < 16; cpu++)
        sim_take_offline(cpu);
    sim_write("", SIM_PMUS "/cpu_atom/cpus");
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
}

static void three_kinds_are_summed(void)
{
    sim_boot("arrow-lake");
    check_sums(6, 14);
}

static void a_bare_name_takes_each_kinds_own_code(void)
{
    sim_boot("alder-lake");
    capture_errors();
    int set = FILLED_SET("topdown-retiring");

    CHECK_EQ(measure_on(set, PERFORMANCE_CORE, EFFICIENCY_CORE)[0],
             3 * PER_MILLION(SIM_TOP_DOWN_METRIC) + PER_MILLION(SIM_OTHER_EVENTS));
    CHECK(opened_event(8, 0xc2));
    CHECK_EQ(captured_errors()[0], '\0');
}

static void a_bare_name_that_cannot_mean_one_thing_everywhere_gets_a_warning(void)
{
    sim_boot("alder-lake");
    capture_errors();
    FILLED_SET("r00c4", "cpu_core/r0124/", "PAPI_L1_DCM");
    CHECK_EQ(captured_errors()[0], '\0');
    FILLED_SET("r0124", "slots");
    CHECK_CONTAINS(captured_errors(), "as in cpu_core/r0124/");
    CHECK_CONTAINS(captured_errors(), "slots counts on only some kinds");
}

TEST_MAIN(CASE(three_kinds_are_summed), CASE(a_bare_name_takes_each_kinds_own_code),
          CASE(a_bare_name_that_cannot_mean_one_thing_everywhere_gets_a_warning), CASE(alder_lake_sums_its_kinds),
          CASE(big_little_sums_its_kinds), CASE(generic_events_need_no_help_from_an_older_kernel),
          CASE(user_reads_sum_the_kinds), CASE(staying_on_one_kind_is_no_cause_for_warning),
          CASE(a_native_of_one_kind_counts_there_unscaled), CASE(a_native_of_a_kind_never_visited_is_not_a_silent_zero),
          CASE(the_smaller_pmu_sets_the_limit), CASE(a_kind_with_no_free_counter_is_not_left_out_silently),
          CASE(multiplexing_scales_the_sum_and_not_each_kind), CASE(a_cpu_is_counted_by_its_own_kind),
          CASE(overflow_comes_from_either_kind), CASE(a_kind_that_is_wholly_offline_is_not_needed))
