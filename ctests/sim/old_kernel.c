/* Linux 2.6.32 on a 12-socket Westmere-EX. */
#include "sim/support/measure.h"

static void what_the_kernel_lacks_is_learnt_once(void)
{
    sim_boot("westmere-ex");
    need_libpfm4_model();
    CHECK_EQ(measure_event("INST_RETIRED:ANY_P"), MILLION);
    CHECK_RANGE(sim.refused_opens, 1, 20);

    sim.refused_opens = 0;
    const long long *values = measure(FILLED_SET("INST_RETIRED:ANY_P", "UNHALTED_CORE_CYCLES", FAULTS));
    CHECK_EQ(values[0], MILLION);
    CHECK_EQ(values[1], PER_MILLION(SIM_CYCLES));
    CHECK_EQ(values[2], PER_MILLION(SIM_FAULTS));
    CHECK_EQ(sim.refused_opens, 0);
}

static void retries_keep_the_users_exclusions(void)
{
    sim_boot("westmere-ex");
    CHECK_EQ(measure_event("perf::INSTRUCTIONS:k"), MILLION / 2);
    CHECK_EQ(measure_event("perf::INSTRUCTIONS:u"), MILLION);
    CHECK_EQ(measure_event("perf::INSTRUCTIONS:u:k"), MILLION * 3 / 2);
}

static void a_bad_event_teaches_nothing_about_a_new_kernel(void)
{
    sim_boot("ice-lake");
    need_libpfm4_model();
    refusal_of("perf::INSTRUCTIONS:cpu=999");
    refusal_of("perf::STALLED-CYCLES-FRONTEND");
    FILLED_SET("INST_RETIRED:ANY_P");
    CHECK(sim_open_event(0)->exclude_guest);
}

static void inherited_events_count_without_group_reads(void)
{
    long long values[3];

    sim_boot("westmere-ex");
    int set = FILLED_SET("PAPI_TOT_INS", "PAPI_TOT_CYC", FAULTS);
    CHECK_OK(inherit_all(set));
    CHECK_OK(PAPI_start(set));
    sim_task_work(sim_spawn(0, SIM_PROCESS), MILLION);
    sim_work(MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_EQ(values[0], 2 * MILLION);
    CHECK_EQ(values[1], 2 * PER_MILLION(SIM_CYCLES));
    CHECK_EQ(values[2], 2 * PER_MILLION(SIM_FAULTS));
}

static void a_conflict_is_still_a_conflict(void)
{
    sim_boot("westmere-ex");
    int set = empty_set();

    CHECK_OK(inherit_all(set));
    CHECK_OK(add_raw_events(set, 4));
    CHECK_EQ(add_raw_events(set, 1), PAPI_ECNFLCT);
    CHECK_EQ(measure(set)[3], PER_MILLION(SIM_OTHER_EVENTS));
}

static void the_pmu_is_found_without_sysfs(void)
{
    sim_boot("westmere-ex");
    const PAPI_component_info_t *info = info_of_component("perf_event");

    CHECK(!info->disabled && !info->partially_disabled && !info->fast_counter_read);
    CHECK_RANGE(info->num_cntrs, 4, 7);
    refusal_of("cpu/instructions/");
}

static void every_one_of_240_cpus_is_counted(void)
{
    long long value;

    sim_boot("westmere-ex");
    sim_grant_perfmon();
    int set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(set_granularity_of(set, PAPI_GRN_SYS_CPU));
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim.cpu = 239;
    sim_task_work(sim_spawn(0, SIM_OTHER_USERS_PROCESS), MILLION);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_EQ(value, 2 * MILLION);
}

TEST_MAIN(CASE(what_the_kernel_lacks_is_learnt_once), CASE(retries_keep_the_users_exclusions),
          CASE(a_bad_event_teaches_nothing_about_a_new_kernel), CASE(inherited_events_count_without_group_reads),
          CASE(a_conflict_is_still_a_conflict), CASE(the_pmu_is_found_without_sysfs),
          CASE(every_one_of_240_cpus_is_counted))
