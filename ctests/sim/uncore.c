/* The uncore component, on two sockets with eight memory controllers each. */
#include <stdio.h>
#include <string.h>

#include "sim/support/measure.h"

#define UNCORE "perf_event_uncore"
#define READS "uncore_imc/cas_count_read/"

enum { READ = 0x0304, WRITE = 0x0c04, ENERGY = 0x02, LINE = 64, BOXES = 8 };
enum { FIRST_SOCKET = 36, SECOND_SOCKET = 36000 }; /* the reads of cause_traffic */

static void boot(const char *machine)
{
    sim_boot(machine);
    if (PAPI_get_component_index(UNCORE) < 0)
        skip("the component was not built");
}

static void cause_traffic(void)
{
    for (int box = 0; box < BOXES; box++) {
        char name[32];

        snprintf(name, sizeof name, "uncore_imc_%d", box);
        sim_uncore_work(name, READ, 0, box + 1);
        sim_uncore_work(name, READ, 1, 1000LL * (box + 1));
        sim_uncore_work(name, WRITE, 1, 5);
    }
}

static const long long *traffic(int set)
{
    static long long values[4];

    CHECK_OK(PAPI_start(set));
    cause_traffic();
    CHECK_OK(PAPI_stop(set, values));
    return values;
}

static void boxes_and_sockets_are_summed_in_bytes(void)
{
    boot("server");
    int set = FILLED_SET(READS, "uncore_imc/cas_count_write/", "uncore_imc_2/cas_count_read/");

    for (int round = 0; round < 2; round++) {
        const long long *values = traffic(set);

        CHECK_EQ(values[0], (FIRST_SOCKET + SECOND_SOCKET) * LINE);
        CHECK_EQ(values[1], 5 * BOXES * LINE);
        CHECK_EQ(values[2], 3003 * LINE);
    }
    CHECK_EQ(coverage_of(set, 0), 1000);
    CHECK_EQ(strcmp(info_of(READS)->units, "bytes"), 0);
    CHECK_EQ(PAPI_get_event_component(code_of(READS)), PAPI_get_component_index(UNCORE));
}

static void terms_count_unscaled(void)
{
    boot("server");
    CHECK_EQ(traffic(FILLED_SET("uncore_imc/event=0x04,umask=0x03/"))[0], FIRST_SOCKET + SECOND_SOCKET);
}

static void energy_is_in_nanojoules(void)
{
    long long value;

    boot("server");
    int set = FILLED_SET("power/energy-pkg/");
    CHECK_OK(PAPI_start(set));
    sim_uncore_work("power", ENERGY, 0, 1000000LL << 32);
    sim_uncore_work("power", ENERGY, 1, 1LL << 31);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_RANGE(value - 1000000500 * MILLION, -1, 1);
    CHECK_EQ(strcmp(info_of("power/energy-pkg/")->units, "nJ"), 0);
}

static void scales_do_not_depend_on_the_locale(void)
{
    boot("server");
    use_turkish_locale();
    CHECK_EQ(traffic(FILLED_SET(READS))[0], (FIRST_SOCKET + SECOND_SOCKET) * LINE);
}

static void a_cpu_stands_for_its_socket(void)
{
    boot("server");
    int named = FILLED_SET(READS ":cpu=3", READS ":cpu=15"), attached = FILLED_SET(READS);
    const long long *values = traffic(named);

    CHECK_EQ(values[0], FIRST_SOCKET * LINE);
    CHECK_EQ(values[1], SECOND_SOCKET * LINE);
    CHECK_OK(attach_to_cpu(attached, 12));
    CHECK_EQ(traffic(attached)[0], SECOND_SOCKET * LINE);
}

static void all_cpus_still_count_each_socket_once(void)
{
    boot("server");
    int set = FILLED_SET(READS);

    CHECK_OK(set_granularity_of(set, PAPI_GRN_SYS_CPU));
    CHECK_EQ(traffic(set)[0], (FIRST_SOCKET + SECOND_SOCKET) * LINE);
}

static void an_offline_cpu_is_refused_by_number(void)
{
    boot("server");
    refusal_of(READS ":cpu=8");
    CHECK_REASON("8");
    CHECK_REASON("line");
}

static void a_sockets_cpu_may_go_offline_at_any_time(void)
{
    long long value;

    boot("server");
    int set = FILLED_SET(READS);
    CHECK_OK(PAPI_start(set));
    cause_traffic();
    sim_take_offline(9);
    cause_traffic();
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_EQ(value, 2 * (FIRST_SOCKET + SECOND_SOCKET) * LINE);
    CHECK_EQ(traffic(FILLED_SET(READS))[0], value / 2);
}

static void a_box_is_not_mistaken_for_one_with_a_longer_name(void)
{
    boot("server");
    sim_add_uncore("uncore_imc_free_running_0");
    sim_add_uncore("uncore_imc_10");
    FILLED_SET("uncore_imc_1/event=1/");
    CHECK_EQ(sim.descriptors, 2);
    FILLED_SET("uncore_imc/event=2/");
    CHECK_EQ(sim.descriptors, 2 + 2 * (BOXES + 1));
}

static void a_full_box_is_a_conflict(void)
{
    boot("server");
    int set = FILLED_SET(READS, "uncore_imc/event=1/", "uncore_imc/event=2/", "uncore_imc_7/event=3/");

    CHECK_EQ(PAPI_add_named_event(set, "uncore_imc/event=5/"), PAPI_ECNFLCT);
    CHECK_EQ(traffic(set)[0], (FIRST_SOCKET + SECOND_SOCKET) * LINE);
}

static void options_for_tasks_are_refused(void)
{
    boot("server");
    int set = FILLED_SET(READS);

    CHECK(PAPI_add_named_event(set, "PAPI_TOT_INS") < 0);
    CHECK(PAPI_attach(set, (unsigned long)sim_spawn(0, SIM_PROCESS)) < 0);
    CHECK(inherit_all(set) < 0);
    refusal_of(READS "u");
}

static void without_permission_it_names_the_setting(void)
{
    boot("server");
    sim_write("2", SIM_PARANOID);
    CHECK(info_of_component(UNCORE)->disabled);
    CHECK_CONTAINS(info_of_component(UNCORE)->disabled_reason, "perf_event_paranoid=0");
    refusal_of(READS);
    CHECK_REASON("CAP_PERFMON");
}

static void without_such_a_pmu_it_says_so(void)
{
    boot("vmware");
    sim_grant_perfmon();
    CHECK(info_of_component(UNCORE)->disabled);
    CHECK_CONTAINS(info_of_component(UNCORE)->disabled_reason, "PMU");
}

static void add_many_events(const char *family, int boxes, int events)
{
    for (int box = 0; box < boxes; box++) {
        char name[32], terms[64];

        snprintf(name, sizeof name, "%s_%d", family, box);
        sim_add_uncore(name);
        for (int event = 0; event < events; event++) {
            snprintf(terms, sizeof terms, "event=%d,umask=%d", event % 256, event / 256);
            sim_write(terms, SIM_PMUS "/%s/events/event%d", name, event);
        }
    }
}

static void counting_a_core_event_touches_no_uncore_pmu(void)
{
    boot("server");
    add_many_events("uncore_cha", 100, 100);
    sim.watched = "uncore";
    CHECK_EQ(measure_event("PAPI_TOT_INS"), MILLION);
    CHECK_EQ(sim.watched_uses, 0);
}

static void check_walk_is_linear(int boxes, int events)
{
    boot("server");
    add_many_events("uncore_cha", boxes, events);
    CHECK_EQ(times_listed(UNCORE, "uncore_cha_"), boxes * events);
    CHECK_RANGE(sim.all_calls, boxes, 3 * boxes * events);
    CHECK_RANGE(sim.calls[SIM_LIST_FOLDER], boxes, 4 * (boxes + 20));
}

static void a_walk_over_many_boxes_is_linear(void)
{
    check_walk_is_linear(100, 100);
}

static void a_walk_over_large_boxes_is_linear(void)
{
    check_walk_is_linear(5, 2000);
}

static void the_sum_of_the_boxes_is_listed_too(void)
{
    boot("server");
    CHECK_EQ(times_listed(UNCORE, READS), 1);
    CHECK_EQ(times_listed(UNCORE, "power/energy-pkg"), 1);
    CHECK_EQ(times_listed("perf_event", "uncore"), 0);
}

static void a_cpu_stands_for_its_own_unit_where_a_socket_has_several(void)
{
    boot("zen3");
    FILLED_SET("amd_l3/event=4/:cpu=5");
    CHECK_EQ(sim.descriptors, 1);
    FILLED_SET("amd_l3/event=4/");
    CHECK_EQ(sim.descriptors, 1 + 4);
}

static void boxes_may_be_named_by_address_or_with_a_dot(void)
{
    static const char *const names[] = {"smmuv3_pmcg_148042", "smmuv3_pmcg_ff88840", "amd_df", "cxl_pmu_mem0.0"};

    boot("zen3");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        sim_add_uncore(names[i]);
    FILLED_SET("smmuv3_pmcg/event=1/", "cxl_pmu_mem0.0/event=1/");
    CHECK_EQ(sim.descriptors, 3);
    CHECK_EQ(refusal_of("amd/event=1/"), PAPI_ENOEVNT);
}

static void the_prefix_may_be_left_out_as_in_perf(void)
{
    boot("server");
    CHECK_EQ(traffic(FILLED_SET("imc/event=4,umask=3,period=1000/"))[0], FIRST_SOCKET + SECOND_SOCKET);
}

TEST_MAIN(CASE(a_cpu_stands_for_its_own_unit_where_a_socket_has_several),
          CASE(boxes_may_be_named_by_address_or_with_a_dot), CASE(the_prefix_may_be_left_out_as_in_perf),
          CASE(boxes_and_sockets_are_summed_in_bytes), CASE(terms_count_unscaled), CASE(energy_is_in_nanojoules),
          CASE(scales_do_not_depend_on_the_locale), CASE(a_cpu_stands_for_its_socket),
          CASE(all_cpus_still_count_each_socket_once), CASE(an_offline_cpu_is_refused_by_number),
          CASE(a_sockets_cpu_may_go_offline_at_any_time), CASE(a_box_is_not_mistaken_for_one_with_a_longer_name),
          CASE(a_full_box_is_a_conflict), CASE(options_for_tasks_are_refused),
          CASE(without_permission_it_names_the_setting), CASE(without_such_a_pmu_it_says_so),
          CASE(counting_a_core_event_touches_no_uncore_pmu), CASE(a_walk_over_many_boxes_is_linear),
          CASE(a_walk_over_large_boxes_is_linear), CASE(the_sum_of_the_boxes_is_listed_too))
