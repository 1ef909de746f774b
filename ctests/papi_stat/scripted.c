/* papi_stat's event sets on machines with several sockets or kinds of core. */
#include <string.h>

#include "sim/kernel/sim.h"
#include "support/fixtures.h"
#include "utils/papi_stat/counters.h"

static struct target target;
static struct results results;
static struct counters counters = {.target = &target, .results = &results};

static void plan(const char *machine, const char *cpus, const char *events)
{
    static struct event_list wanted;

    sim_boot(machine);
    sim_grant_perfmon();
    init_library();
    target_cpus(&target, cpus);
    CHECK_OK(event_list_add(&wanted, events, strlen(events), (struct origin){0}));
    counters_plan(&counters, &wanted);
    CHECK(counters_start(&counters, 0, 0));
}

static void work_on(int cpu, long long instructions)
{
    sim.cpu = cpu;
    sim_work(instructions);
}

static void check_server(const char *cpus, long long instructions, long long accesses)
{
    plan("server", cpus, "PAPI_TOT_INS,uncore_imc_0/event=4,umask=3/,uncore_imc_0/event=4,umask=3/:cpu=9");
    work_on(1, 1000);
    work_on(2, 2000);
    work_on(9, 4000);
    sim_uncore_work("uncore_imc_0", 0x304, 0, 100);
    sim_uncore_work("uncore_imc_0", 0x304, 1, 20);
    CHECK(counters_read(&counters, 0, 1, true));
    CHECK_EQ(results.events[0].interval.count, instructions);
    CHECK_EQ(results.events[1].interval.count, accesses);
    CHECK_EQ(results.events[2].interval.count, 20);
    CHECK(results.events[1].interval.coverage == 1);
}

static void cpus_of_one_socket_count_it_once(void)
{
    check_server("0-3", 3000, 100);
}

static void cpus_of_two_sockets_count_each_once(void)
{
    check_server("2-3,9-12", 6000, 120);
}

static void all_cpus_count_each_socket_once(void)
{
    check_server(NULL, 7000, 120);
}

static void a_preset_counts_on_both_kinds_of_core(void)
{
    plan("alder-lake", "7-8", "PAPI_TOT_INS");
    work_on(6, 1000);
    work_on(7, 2000);
    work_on(8, 4000);
    CHECK(counters_read(&counters, 0, 1, true));
    CHECK_EQ(results.events[0].interval.count, 6000);
    CHECK(results.events[0].interval.coverage == 1);
}

static void passes_split_the_events_of_each_cpu(void)
{
    counters.split = true;
    plan("ice-lake", "0-1", "r1d1,r2d1,r4d1,r8d1,r10d1,r20d1,r40d1,r80d1,r1d2,r2d2,perf::PAGE-FAULTS");
    CHECK_EQ(results.passes, 2);
    for (int pass = 0; pass < results.passes; pass++) {
        CHECK(pass == 0 || counters_start(&counters, pass, 0));
        work_on(1, 10000);
        CHECK(counters_read(&counters, pass, 1, true));
    }
    for (int i = 0; i < 10; i++) {
        CHECK_EQ(results.events[i].interval.count, 10 * SIM_OTHER_EVENTS);
        CHECK(results.events[i].interval.coverage == 1);
    }
    CHECK_EQ(results.events[10].pass, 0);
}

TEST_MAIN(CASE(cpus_of_one_socket_count_it_once), CASE(cpus_of_two_sockets_count_each_once),
          CASE(all_cpus_count_each_socket_once), CASE(a_preset_counts_on_both_kinds_of_core),
          CASE(passes_split_the_events_of_each_cpu))
