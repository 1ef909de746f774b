/* Intel's slots and metrics register, through perf_event and through the topdown component. */
#include <string.h>

#include "sim/support/measure.h"

#define PERCENT(metric) "topdown:::TOPDOWN_" metric "_PERC"

enum { RETIRING = 0x8000, NEXT_METRIC = 0x100, EFFICIENCY_CORE = 8 };

static void boot(const char *machine)
{
    sim_boot(machine);
    sim.coarse_metrics = true;
    if (PAPI_get_component_index("topdown") < 0)
        skip("the component was not built");
}

/* In percent: level 1, and then the first part of each. */
static void set_shares(const int shares[8])
{
    for (int i = 0; i < 8; i++)
        sim_set_rate((uint64_t)RETIRING + (uint64_t)i * NEXT_METRIC, shares[i] * SIM_SLOTS / 100);
}

static long long tenths(long long bits)
{
    double percent;

    memcpy(&percent, &bits, sizeof percent);
    return (long long)(percent * 10 + 0.5);
}

/* The register resolves 0.4%, and a difference has two such errors. */
#define CHECK_PERCENT(bits, percent) CHECK_RANGE(tenths(bits), (percent)*10 - 8, (percent)*10 + 8)

static const long long *count_over(int set, long long instructions)
{
    static long long values[16];

    CHECK_OK(PAPI_start(set));
    sim_work(instructions);
    CHECK_OK(PAPI_stop(set, values));
    return values;
}

static int level_1(void)
{
    return FILLED_SET(PERCENT("RETIRING"), PERCENT("BAD_SPEC"), PERCENT("FE_BOUND"), "TOPDOWN_BE_BOUND_PERC");
}

static void level_1_adds_up_to_a_hundred(void)
{
    boot("ice-lake");
    set_shares((int[8]){43, 7, 21, 29});
    const long long *values = count_over(level_1(), MILLION);

    CHECK_PERCENT(values[0], 43);
    CHECK_PERCENT(values[1], 7);
    CHECK_PERCENT(values[2], 21);
    CHECK_PERCENT(values[3], 29);
    CHECK_RANGE(tenths(values[0]) + tenths(values[1]) + tenths(values[2]) + tenths(values[3]), 998, 1002);
    CHECK_EQ(info_of(PERCENT("RETIRING"))->data_type, PAPI_DATATYPE_FP64);
    CHECK_EQ(strcmp(info_of(PERCENT("RETIRING"))->units, "%"), 0);
    CHECK_EQ(times_listed("topdown", "_PERC"), 4);
    CHECK_EQ(refusal_of(PERCENT("MEM_BOUND")), PAPI_ENOEVNT);
    CHECK_REASON("level 2");
}

/* Unless the register is cleared between them, the short one is lost in the long one's rounding. */
static void check_short_after_long(int set)
{
    set_shares((int[8]){70, 10, 10, 10});
    CHECK_PERCENT(count_over(set, 1000 * MILLION)[0], 70);
    set_shares((int[8]){5, 5, 10, 80});
    const long long *values = count_over(set, 10000);
    CHECK_PERCENT(values[0], 5);
    CHECK_PERCENT(values[3], 80);
}

static void a_short_interval_is_right_after_a_long_one(void)
{
    boot("ice-lake");
    sim_allow_user_reads();
    check_short_after_long(level_1());
}

static void so_it_is_when_multiplexed_or_inherited(void)
{
    boot("ice-lake");
    int multiplexed = level_1(), inherited = level_1();

    CHECK_OK(multiplex(multiplexed));
    check_short_after_long(multiplexed);
    CHECK_OK(inherit_all(inherited));
    check_short_after_long(inherited);
}

static void the_difference_of_two_reads_is_right_for_a_short_region(void)
{
    long long before[2], after[2];

    boot("ice-lake");
    sim_allow_user_reads();
    int set = FILLED_SET("cpu/topdown-be-bound/", "cpu/slots/");
    CHECK_OK(PAPI_start(set));
    sim_work(1000 * MILLION);
    CHECK_OK(PAPI_read(set, before));
    set_shares((int[8]){5, 5, 10, 80});
    sim_work(10000);
    CHECK_OK(PAPI_read(set, after));
    CHECK_RANGE((after[0] - before[0]) * 1000 / (after[1] - before[1]), 796, 804);
}

static void level_2_splits_each_share_of_the_performance_cores(void)
{
    long long values[4];

    boot("alder-lake");
    set_shares((int[8]){40, 10, 20, 30, 15, 11, 5, 24});
    int set = FILLED_SET(PERCENT("HEAVY_OPS"), PERCENT("LIGHT_OPS"), PERCENT("MACHINE_CLEARS"), PERCENT("CORE_BOUND"));
    CHECK_EQ(times_listed("topdown", "_PERC"), 12);
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim.cpu = EFFICIENCY_CORE;
    sim_work(MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_PERCENT(values[0], 15);
    CHECK_PERCENT(values[1], 25);
    CHECK_EQ(tenths(values[2]), 0);
    CHECK_PERCENT(values[3], 6);
    CHECK_EQ(coverage_of(set, 0), 500);
}

static void level_1_counts_on_efficiency_cores_too(void)
{
    boot("alder-lake");
    sim.cpu = EFFICIENCY_CORE;
    sim_set_rate(0xc2, 7 * SIM_OTHER_EVENTS);
    int set = level_1();

    CHECK_PERCENT(count_over(set, MILLION)[0], 70);
    CHECK_EQ(coverage_of(set, 0), 1000);
}

static void check_off(const char *machine, PAPIX_cause_t cause)
{
    boot(machine);
    CHECK(info_of_component("topdown")->disabled);
    refusal_of(PERCENT("RETIRING"));
    CHECK_EQ(PAPIX_last_cause(), cause);
}

static void it_is_off_on_other_cpus(void)
{
    check_off("zen3", PAPIX_CAUSE_NOT_ON_THIS_CPU);
}

static void it_is_off_where_the_hypervisor_keeps_the_register(void)
{
    check_off("ec2", PAPIX_CAUSE_HYPERVISOR);
}

TEST_MAIN(CASE(level_1_adds_up_to_a_hundred), CASE(a_short_interval_is_right_after_a_long_one),
          CASE(so_it_is_when_multiplexed_or_inherited), CASE(the_difference_of_two_reads_is_right_for_a_short_region),
          CASE(level_2_splits_each_share_of_the_performance_cores), CASE(level_1_counts_on_efficiency_cores_too),
          CASE(it_is_off_on_other_cpus), CASE(it_is_off_where_the_hypervisor_keeps_the_register))
