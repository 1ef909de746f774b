/* Cores and drivers that do not behave as most do. */
#include <string.h>

#include "sim/support/measure.h"

#define OFFCORE "cpu/event=0x2a,umask=1,config1=0x10001/"

static void apple_cores_get_their_own_codes(void)
{
    sim_boot("apple-m1");
    sim.no_pmu_in_config = true;
    int set = FILLED_SET("PAPI_TOT_INS", "PAPI_TOT_CYC", "perf::CYCLES");

    for (sim.cpu = 0; sim.cpu < 8; sim.cpu += 4) {
        const long long *values = measure(set);

        CHECK_EQ(values[0], MILLION);
        CHECK_EQ(values[1], PER_MILLION(SIM_CYCLES));
        CHECK_EQ(values[2], PER_MILLION(SIM_CYCLES));
    }
    CHECK(opened_event(8, 0x8c));
    CHECK_EQ(refusal_of("PAPI_L1_DCA"), PAPI_ENOEVNT);
}

static void a_kernel_older_than_the_cpu_refuses_what_it_would_drop(void)
{
    sim_boot("arrow-lake-old-kernel");
    CHECK_EQ(refusal_of(OFFCORE), PAPI_ENOEVNT);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_OLD_KERNEL);
    PAPI_shutdown();
    sim_write("config1:0-63", SIM_PMUS "/cpu/format/offcore_rsp");
    FILLED_SET(OFFCORE);
}

static void a_kernel_older_than_the_cpu_is_trusted_only_with_architectural_events(void)
{
    sim_boot("arrow-lake-old-kernel");
    capture_errors();
    CHECK_EQ(refusal_of("PAPI_DP_OPS"), PAPI_ENOEVNT);
    CHECK_EQ(measure_event("PAPI_BR_INS"), PER_MILLION(SIM_BRANCHES));
    CHECK_EQ(captured_errors()[0], '\0');
    measure_event("r0124");
    CHECK_CONTAINS(captured_errors(), "r0124 may count wrongly");
}

static void a_hybrid_model_whose_small_cores_are_off_keeps_its_presets(void)
{
    sim_boot("arrow-lake-old-kernel");
    sim_write("lunarlake_hybrid", SIM_PMUS "/cpu/caps/pmu_name");
    CHECK(info_of("PAPI_DP_OPS")->count > 0);
}

static void risc_v_counts_its_counters_and_refuses_a_code_that_none_takes(void)
{
    sim_boot("risc-v");
    CHECK_EQ(info_of_component("perf_event")->num_cntrs, 8);
    CHECK_EQ(refusal_of("r1234"), PAPI_ENOEVNT);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_NOT_ON_THIS_CPU);
    CHECK_EQ(measure_event("r34"), PER_MILLION(SIM_OTHER_EVENTS));
    sim.counters_held = 8;
    CHECK_OK(PAPI_query_named_event("r35"));
}

static void a_pmu_that_excludes_no_level_names_the_domain_and_its_permission(void)
{
    sim_boot("risc-v");
    sim.no_exclusions = true;
    for (int privileged = 0; privileged <= 1; privileged++) {
        CHECK_EQ(refusal_of("perf::INSTRUCTIONS"), PAPI_EINVAL_DOM);
        CHECK_REASON(":u:k");
        CHECK_REASON("perf_event_paranoid");
        sim_grant_perfmon();
    }
    CHECK_EQ(measure_event("perf::INSTRUCTIONS:u:k"), MILLION * 3 / 2);
}

static void power9_states_its_rule_for_cache_events(void)
{
    sim_boot("power9");
    CHECK_EQ(refusal_of("r16080"), PAPI_ENOEVNT);
    CHECK_REASON("add r46080");
    CHECK_EQ(measure(FILLED_SET("r46080", "r16080"))[1], PER_MILLION(SIM_OTHER_EVENTS));
}

static void power_under_a_generic_driver_gets_no_codes_of_its_model(void)
{
    sim_boot("power9");
    CHECK(info_of("PAPI_LD_INS")->count > 0);
    PAPI_shutdown();
    sim_write("ISAv3", SIM_PMUS "/cpu/caps/pmu_name");
    CHECK_EQ(refusal_of("PAPI_LD_INS"), PAPI_ENOEVNT);
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
}

static void ignore_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void the_smallest_period_is_named(void)
{
    sim_boot("ice-lake");
    sim.least_period = 128;
    int set = FILLED_SET("PAPI_TOT_INS");

    CHECK_EQ(PAPI_overflow(set, PAPI_TOT_INS, 100, 0, ignore_overflow), PAPI_EINVAL);
    CHECK_REASON("is 128");
    CHECK_OK(PAPI_overflow(set, PAPI_TOT_INS, 100000, 0, ignore_overflow));
}

static void the_any_thread_bit_needs_level_0(void)
{
    sim_boot("ice-lake");
    CHECK_EQ(refusal_of("r20003c"), PAPI_EPERM);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_PARANOID);
    CHECK_REASON("perf_event_paranoid=0");
}

static void the_watchdog_is_blamed_only_if_it_holds_a_counter(void)
{
    sim_boot("zen3");
    sim_write("1", SIM_WATCHDOG);
    CHECK_EQ(add_raw_events(empty_set(), 7), PAPI_ECNFLCT);
    CHECK(!strstr(PAPIX_last_error(), "watchdog"));
    sim.counters_held = 1;
    CHECK_EQ(add_raw_events(empty_set(), 6), PAPI_ECNFLCT);
    CHECK_REASON("nmi_watchdog=0");
}

TEST_MAIN(CASE(apple_cores_get_their_own_codes), CASE(a_kernel_older_than_the_cpu_refuses_what_it_would_drop),
          CASE(a_kernel_older_than_the_cpu_is_trusted_only_with_architectural_events),
          CASE(a_hybrid_model_whose_small_cores_are_off_keeps_its_presets),
          CASE(risc_v_counts_its_counters_and_refuses_a_code_that_none_takes),
          CASE(a_pmu_that_excludes_no_level_names_the_domain_and_its_permission),
          CASE(power9_states_its_rule_for_cache_events), CASE(power_under_a_generic_driver_gets_no_codes_of_its_model),
          CASE(the_smallest_period_is_named), CASE(the_any_thread_bit_needs_level_0),
          CASE(the_watchdog_is_blamed_only_if_it_holds_a_counter))
