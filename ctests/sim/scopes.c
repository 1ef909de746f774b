/* Which privilege levels, tasks and CPUs a set counts. */
#include <fcntl.h>

#include "sim/kernel/scheduler.h"
#include "sim/support/measure.h"

static int domain_of(int set)
{
    PAPI_option_t option = {.domain = {.eventset = set}};

    CHECK_OK(PAPI_get_opt(PAPI_DOMAIN, &option));
    return option.domain.domain;
}

static void a_modifier_wins_over_the_domain(void)
{
    sim_boot("server");
    int set = FILLED_SET("PAPI_TOT_INS", "cpu/instructions/u");

    CHECK_EQ(measure(set)[0], MILLION);
    CHECK_OK(set_domain_of(set, PAPI_DOM_KERNEL));
    const long long *values = measure(set);
    CHECK_EQ(values[0], MILLION / 2);
    CHECK_EQ(values[1], MILLION);
    CHECK_OK(set_domain_of(set, PAPI_DOM_ALL));
    CHECK_EQ(measure(set)[0], MILLION * 3 / 2);
}

static void all_domains_means_all_that_are_allowed(void)
{
    sim_boot("ice-lake");
    int set = FILLED_SET("PAPI_TOT_INS");

    CHECK_OK(set_domain_of(set, PAPI_DOM_ALL));
    CHECK_EQ(domain_of(set) & (PAPI_DOM_USER | PAPI_DOM_KERNEL), PAPI_DOM_USER);
    CHECK_EQ(set_domain_of(set, PAPI_DOM_KERNEL), PAPI_ENOSUPP);
    CHECK_REASON("perf_event_paranoid");
    CHECK_EQ(PAPI_set_domain(PAPI_DOM_USER | PAPI_DOM_KERNEL), PAPI_ENOSUPP);
    CHECK_EQ(measure(set)[0], MILLION);
}

static void switches_ignore_the_default_domain(void)
{
    sim_boot("server");
    const long long *values = measure(FILLED_SET("PAPI_TOT_INS", "perf::CONTEXT-SWITCHES", "perf::CPU-MIGRATIONS"));

    CHECK_EQ(values[0], MILLION);
    CHECK_EQ(values[1], PER_MILLION(SIM_SWITCHES) / 2);
    CHECK_EQ(values[2], PER_MILLION(SIM_SWITCHES) / 2);
}

static void switches_are_refused_in_a_domain_chosen_without_the_kernel(void)
{
    sim_boot("server");
    int set = empty_set();

    CHECK_OK(set_domain_of(set, PAPI_DOM_USER));
    CHECK(PAPI_add_named_event(set, "perf::CONTEXT-SWITCHES") < 0);
    CHECK_REASON("kernel");
    refusal_of("perf::CONTEXT-SWITCHES:u");
}

static void a_pmu_without_levels_ignores_only_the_default_domain(void)
{
    sim_boot("server");
    CHECK_EQ(measure_event("msr/tsc/"), PER_MILLION(SIM_REFERENCE_CYCLES) * 3 / 2);
    CHECK_EQ(measure(FILLED_SET("msr/tsc/", "PAPI_TOT_INS"))[1], MILLION);
    refusal_of("msr/tsc/u");
    CHECK_REASON("msr");
}

static void a_pmu_without_levels_needs_permission_for_the_kernel(void)
{
    sim_boot("server");
    sim_write("2", SIM_PARANOID);
    CHECK_EQ(refusal_of("msr/tsc/"), PAPI_EPERM);
    CHECK_REASON("perf_event_paranoid");
}

static void a_process_is_all_its_threads_old_and_new(void)
{
    long long value;

    sim_boot("ice-lake");
    pid_t process = sim_spawn(0, SIM_PROCESS), old = sim_spawn(process, SIM_THREAD);
    int set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(PAPI_attach(set, (unsigned long)process));
    CHECK_OK(set_granularity_of(set, PAPI_GRN_PROC));
    CHECK_OK(PAPI_start(set));
    sim_task_work(process, 1);
    sim_task_work(old, 20);
    sim_task_work(sim_spawn(old, SIM_THREAD), 300);
    sim_task_work(sim_spawn(old, SIM_PROCESS), 4000);
    sim_work(50000);
    sim_exit(old);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_EQ(value, 321);
}

static void a_target_that_sleeps_throughout_counts_an_exact_zero(void)
{
    sim_boot("ice-lake");
    capture_errors();
    int set = FILLED_SET("PAPI_TOT_INS");

    CHECK_OK(PAPI_attach(set, (unsigned long)sim_spawn(0, SIM_PROCESS)));
    CHECK_EQ(measure(set)[0], 0);
    CHECK_EQ(captured_errors()[0], '\0');
    CHECK_EQ(coverage_of(set, 0), 1000);
}

static void counting_can_wait_for_exec_and_outlasts_the_target(void)
{
    long long value;

    sim_boot("ice-lake");
    pid_t child = sim_spawn(0, SIM_PROCESS);
    int set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(PAPI_attach(set, (unsigned long)child));
    CHECK_OK(PAPIX_start_on_exec(set));
    sim_task_work(child, 777);
    sim_exec(child);
    sim_task_work(child, MILLION);
    sim_exit(child);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_EQ(value, MILLION);
}

static void an_offline_cpu_is_passed_over_or_named(void)
{
    sim_boot("server");
    int set = FILLED_SET("PAPI_TOT_INS");

    CHECK(attach_to_cpu(set, 8) < 0);
    CHECK_REASON("8");
    CHECK_REASON("line");
    CHECK_OK(set_granularity_of(set, PAPI_GRN_SYS_CPU));
    sim.cpu = 9;
    CHECK_EQ(measure(set)[0], MILLION);
}

static void an_events_cpu_and_the_sets_must_agree(void)
{
    sim_boot("server");
    int set = FILLED_SET("perf::INSTRUCTIONS:cpu=0");

    CHECK_EQ(attach_to_cpu(set, 1), PAPI_ECOMBO);
    CHECK_REASON("tied to CPU 0");
    CHECK_OK(attach_to_cpu(set, 0));
    CHECK_EQ(measure(set)[0], MILLION);
}

static void a_control_group_is_counted_on_every_cpu_and_alone(void)
{
    int folder = open("/", O_RDONLY);
    long long values[2];

    sim_boot("server");
    int set = FILLED_SET("PAPI_TOT_INS", FAULTS);
    CHECK_OK(PAPIX_attach_cgroup(set, folder));
    CHECK_OK(PAPI_start(set));
    for (sim.cpu = 0; sim.cpu < 4; sim.cpu++) {
        sim_scheduler.cgroup = sim.cpu % 2 ? folder : 0;
        sim_work(MILLION);
    }
    CHECK_OK(PAPI_stop(set, values));
    CHECK_EQ(values[0], 2 * MILLION);
    CHECK_EQ(values[1], 2 * PER_MILLION(SIM_FAULTS));
    CHECK_EQ(coverage_of(set, 0), 1000);
}

static void top_down_metrics_share_one_domain(void)
{
    sim_boot("ice-lake");
    sim_grant_perfmon();
    int set = FILLED_SET("cpu/topdown-retiring/u");

    CHECK_EQ(PAPI_add_named_event(set, "cpu/topdown-bad-spec/k"), PAPI_ECNFLCT);
    CHECK_REASON("domain");
    CHECK_OK(PAPI_add_named_event(set, "cpu/topdown-bad-spec/u"));
}

static void starting_on_many_threads_takes_a_call_for_each(void)
{
    sim_boot("kvm");
    pid_t process = sim_spawn(0, SIM_PROCESS);
    for (int i = 1; i < 50; i++)
        sim_spawn(process, SIM_THREAD);
    int set = FILLED_SET(FAULTS, "perf::TASK-CLOCK");
    CHECK_OK(PAPI_attach(set, (unsigned long)process));
    CHECK_OK(set_granularity_of(set, PAPI_GRN_PROC));
    long calls = sim.all_calls;
    CHECK_OK(PAPI_start(set));
    CHECK_EQ(sim.all_calls - calls, 50);
}

TEST_MAIN(CASE(a_modifier_wins_over_the_domain), CASE(all_domains_means_all_that_are_allowed),
          CASE(switches_ignore_the_default_domain), CASE(switches_are_refused_in_a_domain_chosen_without_the_kernel),
          CASE(a_pmu_without_levels_ignores_only_the_default_domain),
          CASE(a_pmu_without_levels_needs_permission_for_the_kernel), CASE(a_process_is_all_its_threads_old_and_new),
          CASE(a_target_that_sleeps_throughout_counts_an_exact_zero),
          CASE(counting_can_wait_for_exec_and_outlasts_the_target), CASE(an_offline_cpu_is_passed_over_or_named),
          CASE(an_events_cpu_and_the_sets_must_agree), CASE(a_control_group_is_counted_on_every_cpu_and_alone),
          CASE(top_down_metrics_share_one_domain), CASE(starting_on_many_threads_takes_a_call_for_each))
