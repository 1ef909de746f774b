/* Under a hypervisor, what is listed counts, and what does not count is refused or marked. */
#include <errno.h>
#include <string.h>

#include "os/exercise.h"
#include "sim/support/measure.h"

enum { RARE_EVENT = 0x0148, L1_REPLACEMENT = 0x0151, ITLB_WALK = 0x0e85 };

static void check_refused(const char *name, PAPIX_cause_t cause, const char *words)
{
    CHECK_EQ(refusal_of(name), PAPI_ENOEVNT);
    CHECK_EQ(PAPIX_last_cause(), cause);
    CHECK_REASON(words);
}

static void check_nothing_counts(const char *setting)
{
    static const char *const names[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_L2_TCM",    "PAPI_BR_MSP",
                                        "r00c0",        "perf::CYCLES", "cpu/event=0x24/"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        check_refused(names[i], PAPIX_CAUSE_NO_PMU, setting);
    const PAPI_component_info_t *info = info_of_component("perf_event");
    CHECK(info->partially_disabled && info->num_cntrs == 0 && info->num_preset_events == 0);
    CHECK_EQ(measure_event(FAULTS), PER_MILLION(SIM_FAULTS));
}

static void a_pmu_without_generic_events_is_refused(void)
{
    sim_boot("vmware-intel");
    check_nothing_counts("vpmc.enable");
}

static void raw_codes_that_count_are_not_refused_for_want_of_generic_events(void)
{
    sim_boot("vmware-intel");
    sim.counters_dead = false;
    CHECK_EQ(measure_event("r00c0"), MILLION);
}

static void a_pmu_that_counts_only_cycles_is_refused(void)
{
    sim_boot("vmware-amd");
    check_nothing_counts("vpmc.enable");
}

static void dead_counters_are_found_without_a_hypervisor_too(void)
{
    sim_boot("zen3");
    sim.counters_dead = true;
    check_nothing_counts("stay at 0");
}

static void busy_counters_refuse_nothing(void)
{
    sim_boot("kvm-amd");
    sim.counters_backed = 0;
    sim.counters_held = 6;
    init_library();
    for (int round = 0; round < 5; round++) {
        CHECK_OK(PAPI_query_named_event("PAPI_TOT_INS"));
        CHECK_OK(PAPI_query_named_event("PAPI_BR_MSP"));
        CHECK_OK(PAPI_query_named_event("perf::BRANCHES"));
    }
    sim.counters_held = 0;
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    CHECK_OK(add_raw_events(empty_set(), 6));
}

static void each_event_is_tried_once(void)
{
    sim_boot("kvm-amd");
    init_library();
    CHECK_OK(PAPI_query_named_event("r0124"));
    long reads = sim.calls[SIM_READ];
    CHECK_OK(PAPI_query_named_event("r0124:u"));
    CHECK_OK(PAPI_query_named_event("PAPI_TOT_CYC"));
    CHECK_EQ(sim.calls[SIM_READ], reads);
}

static void a_sound_machine_tries_only_instructions_and_cycles(void)
{
    sim_boot("zen3");
    CHECK(info_of("PAPI_BR_MSP")->count && info_of("PAPI_FP_OPS")->count && info_of("PAPI_TOT_INS")->count);
    CHECK_EQ(sim.calls[SIM_READ], 2);
}

static void filtered_presets_and_generic_events_are_refused(void)
{
    if (!EXERCISE_IS_THOROUGH)
        skip("the library's trial is not certain to miss the caches on this architecture");
    sim_boot("ec2");
    check_refused("PAPI_L1_DCM", PAPIX_CAUSE_HYPERVISOR, "withholds");
    CHECK_REASON("PAPI_L1_DCM");
    check_refused("PAPI_DP_OPS", PAPIX_CAUSE_HYPERVISOR, "withholds");
    check_refused("perf::CACHE-MISSES", PAPIX_CAUSE_HYPERVISOR, "withholds");
    check_refused("PAPI_L1_ICM", PAPIX_CAUSE_HYPERVISOR, "withholds");
    CHECK_EQ(info_of("PAPI_L1_DCM")->count, 0);
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    CHECK_EQ(measure_event("PAPI_BR_INS"), PER_MILLION(SIM_BRANCHES));
}

static unsigned flags_after_work(const char *name)
{
    PAPIX_reading_t reading = {.size = sizeof reading};
    int set = FILLED_SET(name);

    measure(set);
    CHECK_OK(PAPIX_read_raw(set, &reading));
    return reading.flags;
}

static void an_event_that_has_never_moved_is_marked(void)
{
    sim_boot("ec2");
    CHECK_EQ(flags_after_work("r0148"), PAPIX_READING_UNPROVED);
    sim_set_rate(RARE_EVENT, 1);
    CHECK_EQ(flags_after_work("r0148"), 0);
}

static void a_rare_preset_is_only_marked_where_nothing_is_known_to_be_withheld(void)
{
    sim_boot("ec2");
    sim.only_basic_events = false;
    sim_set_rate(ITLB_WALK, 0);
    CHECK_EQ(flags_after_work("PAPI_TLB_IM"), PAPIX_READING_UNPROVED);
}

static void a_zero_is_not_doubted_without_a_hypervisor(void)
{
    sim_boot("ice-lake");
    sim_set_rate(L1_REPLACEMENT, 0);
    CHECK_EQ(flags_after_work("PAPI_L1_DCM"), 0);
}

static void a_term_that_moves_vouches_for_its_other_unit_masks(void)
{
    sim_boot("ec2");
    sim_set_rate(0x01c7, SIM_OTHER_EVENTS);
    CHECK_EQ(flags_after_work("PAPI_DP_OPS"), 0);
}

static void only_real_counters_are_offered(void)
{
    sim_boot("kvm-amd");
    int set = empty_set(), multiplexed = FILLED_SET("r0160");

    CHECK_EQ(info_of_component("perf_event")->num_cntrs, 5);
    CHECK_OK(add_raw_events(set, 5));
    CHECK_EQ(add_raw_events(set, 1), PAPI_ECNFLCT);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_HYPERVISOR);
    CHECK_OK(PAPI_add_named_event(set, FAULTS));
    CHECK_EQ(measure(set)[4], PER_MILLION(SIM_OTHER_EVENTS));
    CHECK_OK(multiplex(multiplexed));
    CHECK_EQ(add_raw_events(multiplexed, 5), PAPI_ECNFLCT);
}

static void a_hidden_register_is_the_hypervisors_doing(void)
{
    sim_boot("ec2");
    check_refused("cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", PAPIX_CAUSE_HYPERVISOR, "hides");
}

/* Gives whether the fault struck. An event may be refused, but what is accepted is right or marked. */
static bool count_with_fault(long call, const char *name, long long expected)
{
    PAPIX_reading_t reading = {.size = sizeof reading};
    int set = empty_set();

    sim.failing_call = sim.all_calls + call;
    sim.failing_errno = call % 2 ? EMFILE : ENOMEM;
    int status = PAPI_add_named_event(set, name);
    bool struck = sim.all_calls >= sim.failing_call;
    sim.failing_call = 0;
    if (status != PAPI_OK && expected)
        CHECK_OK(status = PAPI_add_named_event(set, name));
    if (status == PAPI_OK) {
        CHECK_EQ(measure(set)[0], expected);
        CHECK_OK(PAPIX_read_raw(set, &reading));
        CHECK(expected || reading.flags == PAPIX_READING_UNPROVED);
    }
    PAPI_shutdown();
    CHECK_EQ(sim.descriptors, 0);
    return struck;
}

static void a_call_that_fails_in_a_trial_leads_to_no_silent_zero_and_no_lasting_refusal(void)
{
    sim_boot("ec2");
    sim_grant_perfmon();
    sim_add_tracepoint("fruit", "picked", 4);
    capture_errors();
    for (long call = 1, more = true; more; call++)
        more = count_with_fault(call, "PAPI_BR_INS", PER_MILLION(SIM_BRANCHES)) +
               count_with_fault(call, "PAPI_L1_DCM", 0) + count_with_fault(call, "perf::fruit:picked", 2000);
}

static void check_setting(const char *setting, const char *others)
{
    check_refused("PAPI_TOT_INS", PAPIX_CAUSE_NO_PMU, setting);
    CHECK(!strstr(PAPIX_last_error(), others));
    CHECK_RANGE(strlen(info_of_component("perf_event")->partially_disabled_reason), 40, 100);
    PAPI_shutdown();
}

static void a_clouds_user_is_not_sent_to_the_host(void)
{
    sim_boot("kvm");
    sim_write("Amazon EC2", "/sys/class/dmi/id/sys_vendor");
    check_setting("EC2", "-cpu host");
    sim_write("Google", "/sys/class/dmi/id/sys_vendor");
    sim_write("Google Compute Engine", "/sys/class/dmi/id/product_name");
    check_setting("--performance-monitoring-unit", "-cpu host");
}

static void azure_and_wsl_are_told_from_hyper_v(void)
{
    sim_boot("hyper-v");
    sim_write("6.6.87.2-microsoft-standard-WSL2", "/proc/sys/kernel/osrelease");
    check_setting("hardwarePerformanceCounters", "Set-VMProcessor");
    sim_write("7783-7084-3265-9085-8269-3286-77", "/sys/class/dmi/id/chassis_asset_tag");
    check_setting("Azure", "Set-VMProcessor");
}

TEST_MAIN(CASE(a_pmu_without_generic_events_is_refused),
          CASE(raw_codes_that_count_are_not_refused_for_want_of_generic_events),
          CASE(a_pmu_that_counts_only_cycles_is_refused), CASE(dead_counters_are_found_without_a_hypervisor_too),
          CASE(busy_counters_refuse_nothing), CASE(each_event_is_tried_once),
          CASE(a_sound_machine_tries_only_instructions_and_cycles),
          CASE(filtered_presets_and_generic_events_are_refused), CASE(an_event_that_has_never_moved_is_marked),
          CASE(a_rare_preset_is_only_marked_where_nothing_is_known_to_be_withheld),
          CASE(a_zero_is_not_doubted_without_a_hypervisor), CASE(a_term_that_moves_vouches_for_its_other_unit_masks),
          CASE(only_real_counters_are_offered), CASE(a_hidden_register_is_the_hypervisors_doing),
          CASE(a_call_that_fails_in_a_trial_leads_to_no_silent_zero_and_no_lasting_refusal),
          CASE(a_clouds_user_is_not_sent_to_the_host), CASE(azure_and_wsl_are_told_from_hyper_v))
