/* Each refusal names its own cause and remedy, and no other. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/support/measure.h"

#define CHECK_NOT_BLAMED(word) CHECK(!strstr(PAPIX_last_error(), word))

static void check_reason_has_number(long long number)
{
    char text[32];

    snprintf(text, sizeof text, "%lld", number);
    CHECK_REASON(text);
}

static void a_typo_gets_the_nearest_names(void)
{
    static const char *const typos[][2] = {
        {"PAPI_TOT_CYK", "PAPI_TOT_CYC"},
        {"BR_INST_RETRIED:ALL_BRANCHES", "BR_INST_RETIRED"},
        {"BR_INST_RETIRED:ALL_BRANCHS", "ALL_BRANCHES"},
        {"perf::PAGE-FALTS", "PAGE-FAULTS"},
        {"cpu/instrutcions/", "instructions"},
        {"cpu/evnet=0xc0/", "event"},
    };

    sim_boot("ice-lake");
    need_libpfm4_model();
    for (size_t i = 0; i < sizeof typos / sizeof *typos; i++) {
        CHECK_RANGE(refusal_of(typos[i][0]), -PAPI_NUM_ERRORS, -1);
        CHECK_REASON(typos[i][1]);
        CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_UNKNOWN_NAME);
    }
    CHECK_EQ(refusal_of("NO_SUCH_THING"), PAPI_ENOEVNT);
}

static void a_missing_unit_mask_gets_the_choices(void)
{
    sim_boot("ice-lake");
    need_libpfm4_model();
    refusal_of("MEM_LOAD_RETIRED");
    CHECK_REASON("L1_HIT");
    CHECK_REASON("L2_MISS");
}

static void an_undefined_preset_names_the_cpu_and_the_alternative(void)
{
    sim_boot("unknown-cpu");
    CHECK_EQ(refusal_of("PAPI_FP_OPS"), PAPI_ENOEVNT);
    CHECK_REASON("Genuine Intel(R) 0000");
    CHECK_REASON("papi_");
}

static void an_unimplemented_event_is_never_counted_as_zero(void)
{
    sim_boot("big-little");
    CHECK_EQ(refusal_of("PAPI_L2_DCM"), PAPI_ENOEVNT);
    CHECK_REASON("Cortex");
    CHECK_EQ(refusal_of("armv8_cortex_a53/event=0x17/"), PAPI_ENOEVNT);
    CHECK_REASON("implement");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_NOT_ON_THIS_CPU);
}

static void check_guest(const char *machine, const char *hypervisor, const char *setting)
{
    sim_boot(machine);
    refusal_of("PAPI_TOT_CYC");
    CHECK_REASON(hypervisor);
    CHECK_REASON(setting);
    CHECK_REASON("papi_doctor");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_NO_PMU);
    refusal_of("r00c0");
    CHECK_REASON(hypervisor);

    const PAPI_component_info_t *info = info_of_component("perf_event");
    CHECK(!info->disabled && info->partially_disabled && info->num_cntrs == 0);
    CHECK_CONTAINS(info->partially_disabled_reason, setting);
    CHECK_EQ(measure_event(FAULTS), PER_MILLION(SIM_FAULTS));
}

static void vmware_without_counters(void)
{
    check_guest("vmware", "VMware", "vpmc.enable");
    CHECK_EQ(info_of("PAPI_FP_OPS")->count, 0);
    refusal_of("PAPI_FP_OPS");
    CHECK_REASON("VMware");
}

static void kvm_without_counters(void)
{
    check_guest("kvm", "KVM", "-cpu host");
}

static void hyper_v_without_counters(void)
{
    check_guest("hyper-v", "Hyper-V", "Set-VMProcessor");
}

static void xen_without_counters(void)
{
    check_guest("xen", "Xen", "vpmu");
}

static void no_pmu_is_not_a_typo(void)
{
    sim_boot("vmware");
    refusal_of("PAPI_TOT_CYK");
    CHECK_REASON("PAPI_TOT_CYC");
    CHECK_NOT_BLAMED("VMware");
    refusal_of("PAPI_TOT_CYC");
    CHECK_REASON("VMware");
}

/* The kernel checks permission before it looks for a PMU. */
static void a_kernel_event_in_a_guest_is_refused_for_a_true_cause(void)
{
    sim_boot("vmware");
    refusal_of("perf::CYCLES:k");
    CHECK(strstr(PAPIX_last_error(), "VMware") || strstr(PAPIX_last_error(), "perf_event_paranoid"));
}

static void check_permission_reason(int value, int needed)
{
    char setting[64];

    snprintf(setting, sizeof setting, "perf_event_paranoid=%d", needed);
    CHECK_REASON(setting);
    CHECK_REASON(value > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_PARANOID);
    check_reason_has_number(value);
}

static void a_user_who_may_count_nothing_is_told_the_setting(void)
{
    sim_boot("ice-lake");
    sim_write("4", SIM_PARANOID);
    refusal_of("PAPI_TOT_INS");
    check_permission_reason(4, 2);
    refusal_of("perf::TASK-CLOCK");
    check_permission_reason(4, 2);
    CHECK_CONTAINS(info_of_component("perf_event")->disabled_reason, "perf_event_paranoid");
}

static void the_kernel_and_whole_cpus_need_lower_settings(void)
{
    sim_boot("ice-lake");
    CHECK_EQ(refusal_of("cpu/instructions/k"), PAPI_EPERM);
    check_permission_reason(2, 1);
    CHECK_EQ(attach_to_cpu(FILLED_SET("PAPI_TOT_INS"), 1), PAPI_EPERM);
    check_permission_reason(2, 0);
}

static void a_capability_beats_the_setting(void)
{
    sim_boot("ice-lake");
    sim_write("4", SIM_PARANOID);
    sim_grant_perfmon();
    sim.sys_admin = true;
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    CHECK_EQ(measure_event("cpu/instructions/k"), MILLION / 2);
    CHECK(!info_of_component("perf_event")->disabled);
}

static void success_reads_no_setting(void)
{
    sim_boot("ice-lake");
    sim.watched = "/proc/s";
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    CHECK_EQ(sim.watched_uses, 0);
}

static void check_container(const char *machine)
{
    sim_boot(machine);
    refusal_of("PAPI_TOT_INS");
    CHECK_REASON("seccomp");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_SANDBOX);
    CHECK_NOT_BLAMED("CONFIG_PERF_EVENTS");
    CHECK_CONTAINS(info_of_component("perf_event")->disabled_reason, "seccomp");
}

static void a_filter_that_gives_eperm_is_named(void)
{
    check_container("container");
}

static void a_filter_that_gives_enosys_is_named(void)
{
    check_container("container-enosys");
}

static void a_kernel_without_perf_events_is_named(void)
{
    sim_boot("no-perf");
    refusal_of("perf::TASK-CLOCK");
    CHECK_REASON("CONFIG_PERF_EVENTS");
    CHECK_NOT_BLAMED("seccomp");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_NO_PERF_EVENTS);
}

static void too_few_descriptors_name_the_limit(void)
{
    sim_boot("ice-lake");
    int set = FILLED_SET("PAPI_TOT_INS");

    sim.descriptor_limit = sim.descriptors;
    CHECK_EQ(PAPI_add_named_event(set, "PAPI_TOT_CYC"), PAPI_ECOUNT);
    CHECK_REASON("ulimit -n");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_NO_DESCRIPTORS);
    CHECK_EQ(measure(set)[0], MILLION);
    sim.descriptor_limit = 100;
    CHECK_OK(PAPI_add_named_event(set, "PAPI_TOT_CYC"));
}

static void a_target_that_is_gone_is_named(void)
{
    sim_boot("ice-lake");
    pid_t target = sim_spawn(0, SIM_PROCESS);

    sim_exit(target);
    CHECK(PAPI_attach(FILLED_SET("PAPI_TOT_INS"), (unsigned long)target) < 0);
    check_reason_has_number(target);
    CHECK_NOT_BLAMED("paranoid");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_TARGET_GONE);
}

static void another_users_target_is_named(void)
{
    sim_boot("ice-lake");
    pid_t target = sim_spawn(0, SIM_OTHER_USERS_PROCESS);

    CHECK_EQ(PAPI_attach(FILLED_SET("PAPI_TOT_INS"), (unsigned long)target), PAPI_EPERM);
    check_reason_has_number(target);
    CHECK_REASON("user");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_FORBIDDEN);
}

static void any_other_refusal_names_the_event_and_errno(void)
{
    static const int errors[] = {EINVAL, EBUSY, ENOSPC, EIO};

    sim_boot("westmere-ex");
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        sim.open_error = errors[i];
        CHECK(PAPI_add_named_event(empty_set(), "r0124") < 0);
        CHECK_REASON("r0124");
        CHECK_REASON(strerror(errors[i]));
    }
    sim.open_error = 0;
    CHECK_EQ(measure_event("r0124"), PER_MILLION(SIM_OTHER_EVENTS));
}

static void a_capability_is_offered_only_where_it_helps(void)
{
    sim_boot("ice-lake");
    sim_write("5.4.0-150-generic", "/proc/sys/kernel/osrelease");
    refusal_of("cpu/instructions/k");
    CHECK_REASON("CAP_SYS_ADMIN");
    sim_write("         0       1000          1", "/proc/self/uid_map");
    sim_write("", "/run/.containerenv");
    refusal_of("cpu/instructions/k");
    CHECK_NOT_BLAMED("CAP_");
    CHECK_REASON("on the container's host");
}

static void a_pod_is_sent_to_its_security_context(void)
{
    sim_boot("container");
    setenv("KUBERNETES_SERVICE_HOST", "set", 1);
    refusal_of("PAPI_TOT_INS");
    CHECK_REASON("securityContext");
}

static void eacces_is_not_blamed_on_a_filter(void)
{
    sim_boot("container");
    sim.open_error = EACCES;
    refusal_of("perf::TASK-CLOCK");
    CHECK_REASON("SELinux");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_SECURITY_MODULE);
}

static void a_sandbox_is_not_taken_for_an_old_kernel(void)
{
    sim_boot("gvisor");
    refusal_of("perf::TASK-CLOCK");
    CHECK_REASON("gVisor");
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_SANDBOX);
}

TEST_MAIN(CASE(a_capability_is_offered_only_where_it_helps), CASE(a_pod_is_sent_to_its_security_context),
          CASE(eacces_is_not_blamed_on_a_filter), CASE(a_sandbox_is_not_taken_for_an_old_kernel),
          CASE(a_typo_gets_the_nearest_names), CASE(a_missing_unit_mask_gets_the_choices),
          CASE(an_undefined_preset_names_the_cpu_and_the_alternative),
          CASE(an_unimplemented_event_is_never_counted_as_zero), CASE(vmware_without_counters),
          CASE(kvm_without_counters), CASE(hyper_v_without_counters), CASE(xen_without_counters),
          CASE(no_pmu_is_not_a_typo), CASE(a_kernel_event_in_a_guest_is_refused_for_a_true_cause),
          CASE(a_user_who_may_count_nothing_is_told_the_setting), CASE(the_kernel_and_whole_cpus_need_lower_settings),
          CASE(a_capability_beats_the_setting), CASE(success_reads_no_setting),
          CASE(a_filter_that_gives_eperm_is_named), CASE(a_filter_that_gives_enosys_is_named),
          CASE(a_kernel_without_perf_events_is_named), CASE(too_few_descriptors_name_the_limit),
          CASE(a_target_that_is_gone_is_named), CASE(another_users_target_is_named),
          CASE(any_other_refusal_names_the_event_and_errno))
