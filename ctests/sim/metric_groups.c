/* The built-in groups, counted on scripted machines. The rates are for each 1,000 instructions, which take 2,000
 * cycles; each expected share is the vendor's formula, worked out from them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure/meter.h"
#include "metrics/metrics.h"
#include "os/error.h"
#include "sim/kernel/sim.h"
#include "sim/support/allocations.h"
#include "support/fixtures.h"

enum { MOST = 64, WORK = 400000000 };

struct rate {
    uint64_t code;
    int rate;
};

#define RATES(...) ((const struct rate[]){__VA_ARGS__, {0, 0}})

static struct metrics *metrics;
static const struct metric *bound;
static struct metric_result results[MOST];
static int bound_count;
static bool multiplexed;
static void (*more_work)(void);

static void become(const char *machine, const char *cpuinfo, const struct rate *rates)
{
    if (machine)
        sim_boot(machine);
    if (cpuinfo)
        sim_write(cpuinfo, "/proc/cpuinfo");
    for (; rates && rates->code; rates++)
        sim_set_rate(rates->code, rates->rate);
    init_library();
}

#define X86(vendor, family, model)                                                                                     \
    "processor\t: 0\nvendor_id\t: " vendor "\ncpu family\t: " #family "\nmodel\t\t: " #model "\n"
#define INTEL(model) X86("GenuineIntel", 6, model)

static void count_group(const char *group, int threads_per_core)
{
    struct measure_plan plan = {0};
    struct meter meter = {.plan = &plan};
    struct metric_input inputs[MOST];
    struct reading readings[MOST];
    const struct metric_event *events;
    const char *names[MOST];
    char *stored, head[1024];
    int count = 0;

    /* This machine, but for its threads. */
    metrics_close(metrics);
    CHECK_OK(metrics_open(&metrics));
    CHECK_OK(metrics_store(metrics, &stored));
    metrics_close(metrics);
    snprintf(head, sizeof head, "%.*slet smt_on = %d\n%s", (int)strcspn(stored, "\n") + 1, stored, threads_per_core > 1,
             stored);
    free(stored);
    CHECK_OK(metrics_open_stored(head, &metrics));
    CHECK_OK(metrics_want(metrics, group, PREFER_GROUP));
    for (int i = 0; i < metrics_events(metrics, &events); i++)
        if (!events[i].refusal)
            CHECK_EQ(plan_add(&plan, names[count] = events[i].name), count), count++;
    plan_finish(&plan);
    CHECK(plan.counter_count <= MOST);
    CHECK_OK(meter_create(&meter));
    CHECK_OK(meter_start(&meter));
    sim_work(WORK);
    if (more_work)
        more_work();
    meter_stop(&meter);
    for (int i = 0; i < plan.counter_count; i++)
        readings[i] = meter_between((struct reading){0}, reading_from(&meter.sample[i]), &plan.counters[i].type);
    for (int i = 0; i < count; i++) {
        struct event_value value = plan_value(&plan, i, readings);

        inputs[i] = (struct metric_input){number_to_double(value.bits, plan.events[i].type.number), value.quality};
    }
    multiplexed = meter.multiplexed;
    CHECK((bound_count = metrics_bind(metrics, names, count, &bound)) > 0);
    for (int i = 0; i < bound_count; i++)
        results[i] = metric_evaluate(&bound[i], inputs, WORK / 1e9);
    meter_free(&meter);
    plan_destroy(&plan);
}

static struct metric_result result_of(const char *name)
{
    for (int i = 0; i < bound_count; i++)
        if (strcmp(bound[i].name, name) == 0)
            return results[i];
    check_failed(__FILE__, __LINE__, "%s is not bound", name);
}

static void check_value(const char *name, double expected)
{
    struct metric_result result = result_of(name);

    if (!(fabs(result.value - expected) < 0.05))
        check_failed(__FILE__, __LINE__, "%s is %g, not %g: %s", name, result.value, expected,
                     result.reason ? result.reason : "");
}

static void check_shares(const char *names, const double *expected)
{
    struct span list = span_of(names), word;
    char name[64];

    while (event_list_take(&list, &word) > 0) {
        snprintf(name, sizeof name, "topdown_%.*s", QUOTED(word));
        check_value(name, *expected++);
    }
}

#define CHECK_SHARES(names, ...) check_shares(names, (const double[]){__VA_ARGS__})

static void check_level_1(double frontend, double speculation, double backend, double retiring)
{
    bool has_estimates = false;

    CHECK(fabs(frontend + speculation + backend + retiring - 100) < 1e-9);
    CHECK_SHARES("frontend bad_speculation backend retiring", frontend, speculation, backend, retiring);
    for (int i = 0; i < bound_count; i++)
        has_estimates |= results[i].quality == QUALITY_ESTIMATE;
    /* What is tied to one kind of core is a lower bound once the thread has been on another. */
    CHECK_EQ(has_estimates, multiplexed || more_work);
}

#define LEVEL_2 "fetch_latency fetch_bandwidth mispredicts machine_clears "

static void haswell_top_down(void)
{
    become("unknown-cpu", INTEL(63),
           RATES({0x19c, 1600}, {0x2c2, 2400}, {0x10e, 3000}, {0x100030d, 50}, {0x400019c, 300}, {0xc5, 30},
                 {0x10401c3, 10}, {0x3079, 500}));
    count_group("topdown", 1);
    check_level_1(20, 10, 40, 30);
    CHECK_SHARES(LEVEL_2 "heavy light", 15, 5, 7.5, 2.5, 5, 25);
}

static void skylake_top_down_with_one_thread_and_two(void)
{
    become("unknown-cpu", INTEL(85),
           RATES({0x19c, 1200}, {0x2c2, 1800}, {0x10e, 2200}, {0x10d, 50}, {0x23c, 40}, {0x13c, 80}, {0x140014a3, 500},
                 {0x40a6, 100}, {0x40004a3, 700}, {0x2a6, 310}, {0x4a6, 300}, {0x4c2, 100}));
    count_group("topdown1", 1);
    check_level_1(15, 7.5, 55, 22.5);
    CHECK(!multiplexed);
    count_group("topdown", 2);
    check_level_1(20, 10, 40, 30);
    CHECK_SHARES("memory core heavy", 20, 20, 15);
    CHECK(multiplexed);
}

#define METRICS_REGISTER                                                                                               \
    {0x8000, 3000}, {0x8100, 1000}, {0x8200, 2000},                                                                    \
    {                                                                                                                  \
        0x8300, 4000                                                                                                   \
    }
#define METRICS_LEVEL_2                                                                                                \
    {0x8400, 500}, {0x8500, 800}, {0x8600, 1500},                                                                      \
    {                                                                                                                  \
        0x8700, 3000                                                                                                   \
    }

static void ice_lake_top_down(void)
{
    become("ice-lake", NULL, RATES(METRICS_REGISTER, {0x100d, 200}, {0x104010d, 20}, {0x500019c, 300}));
    count_group("topdown1", 2);
    check_level_1(18, 11, 41, 30);
    CHECK(!multiplexed);
    count_group("topdown", 2);
    check_level_1(18, 11, 41, 30);
    CHECK_SHARES(LEVEL_2, 13, 5, 5.5, 5.5);
}

static void to_an_efficiency_core(void)
{
    sim.cpu = 8;
    sim_work(WORK);
    sim.cpu = 0;
}

static void alder_lake_top_down_for_each_kind_of_core(void)
{
    char verdict[256];

    become("alder-lake", NULL,
           RATES(METRICS_REGISTER, METRICS_LEVEL_2, {0x10ad, 200}, {0x71, 1000}, {0x74, 5000}, {0xc2, 2500}));
    more_work = to_an_efficiency_core;
    count_group("topdown1", 2);
    check_level_1(18, 12, 40, 30);
    CHECK_SHARES("frontend_cpu_atom bad_speculation_cpu_atom backend_cpu_atom retiring_cpu_atom", 10, 15, 50, 25);
    more_work = NULL;
    count_group("topdown", 2);
    CHECK_SHARES(LEVEL_2 "memory core heavy light", 13, 5, 8, 4, 30, 10, 5, 25);
    CHECK(isnan(result_of("topdown_backend_cpu_atom").value));
    CHECK(metrics_verdict(bound, results, bound_count, verdict, sizeof verdict));
    CHECK_CONTAINS(verdict, "waiting for memory (40% of the slots)");
}

static void on_both_small_kinds(void)
{
    to_an_efficiency_core();
    sim.cpu = 14;
    sim_work(WORK);
    sim.cpu = 0;
}

static void arrow_lake_top_down_for_three_kinds_of_core(void)
{
    become("arrow-lake", NULL,
           RATES(METRICS_REGISTER, {0x19c, 3200}, {0x73, 2400}, {0x2a4, 6400}, {0x2c2, 4000}, {0x71, 1200},
                 {0x74, 4800}, {0x72, 3600}));
    more_work = on_both_small_kinds;
    count_group("topdown1", 1);
    check_level_1(20, 10, 40, 30);
    CHECK_SHARES("frontend_cpu_atom bad_speculation_cpu_atom backend_cpu_atom retiring_cpu_atom", 20, 15, 40, 25);
    CHECK_SHARES("frontend_cpu_lowpower bad_speculation_cpu_lowpower backend_cpu_lowpower retiring_cpu_lowpower", 10,
                 20, 40, 30);
}

#define ZEN_RATES                                                                                                      \
    RATES({0x1000001a0, 2400}, {0x100001ea0, 4800}, {0xc1, 3600}, {0x7aa, 4800}, {0x1000060a0, 4000},                  \
          {0x1060001a0, 300}, {0xc3, 30}, {0x96, 10}, {0xa2d6, 300}, {0x2d6, 400}, {0x1000000c2, 600})

static void zen_4_top_down(void)
{
    become("zen3", X86("AuthenticAMD", 25, 17), ZEN_RATES);
    count_group("topdown", 1);
    check_level_1(20, 10, 40, 30);
    CHECK_SHARES(LEVEL_2 "memory core heavy light smt_contention", 15, 5, 7.5, 2.5, 30, 10, 5, 25, 0);
}

static void zen_5_gives_the_other_thread_a_share(void)
{
    become("zen3", X86("AuthenticAMD", 26, 2), ZEN_RATES);
    count_group("topdown1", 2);
    CHECK_SHARES("frontend bad_speculation backend retiring smt_contention", 15, 7.5, 30, 22.5, 25);
}

static void zen_3_has_shares_of_cycles(void)
{
    char verdict[256];

    become("zen3", NULL, RATES({0x287, 900}, {0x187, 400}));
    count_group("topdown", 1);
    check_value("stalled_frontend", 45);
    check_value("stalled_backend", 20);
    CHECK(metrics_verdict(bound, results, bound_count, verdict, sizeof verdict));
    CHECK_CONTAINS(verdict, "(45% of the cycles)");
}

/* Of slots in all, 20% and 40% stall; three quarters of the rest retire; and a cycle in a hundred is a flush. */
static void check_neoverse(unsigned part, int revision, int width, int surplus, double front_flush, double back_flush)
{
    int slots = width * SIM_CYCLES;
    char cpuinfo[128], midr[32];

    sprintf(cpuinfo, "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: %#x\nCPU revision\t: %d\n", part, revision);
    sprintf(midr, "0x410f%x%x", part, (unsigned)revision);
    sim_boot("big-little");
    for (int cpu = 0; cpu < 6; cpu++)
        sim_write(midr, SIM_CPUS "/cpu%d/regs/identification/midr_el1", cpu);
    sim_remove(SIM_PMUS "/armv8_cortex_a53/events");
    sim_remove(SIM_PMUS "/armv8_cortex_a72/events");
    become(NULL, cpuinfo,
           RATES({0x3e, slots / 5 + surplus}, {0x3d, 2 * slots / 5}, {0x3f, 3 * slots / 5 + surplus}, {0x3a, 300},
                 {0x3b, 400}, {0x10, 20}, {0x8162, 20}));
    count_group("topdown1", 1);
    check_level_1(20 - front_flush, 10 + front_flush + back_flush, 40 - back_flush, 30);
    CHECK(!multiplexed);
}

static void neoverse_v1_top_down(void)
{
    check_neoverse(0xd40, 1, 8, 0, 4, 0);
}

static void neoverse_v2_top_down(void)
{
    check_neoverse(0xd4f, 0, 8, 0, 1, 3);
}

static void neoverse_v3_top_down(void)
{
    check_neoverse(0xd84, 0, 10, 0, 1, 0);
}

static void neoverse_n2_top_down(void)
{
    check_neoverse(0xd49, 3, 5, 0, 1, 3);
}

static void an_early_neoverse_n2_is_corrected(void)
{
    check_neoverse(0xd49, 0, 5, SIM_CYCLES, 1, 3);
}

static void memory_traffic(void)
{
    sim_uncore_work("uncore_imc_0", 0x304, 0, 3000000);
    sim_uncore_work("uncore_imc_5", 0xc04, 1, 2000000);
}

static void bandwidth_is_the_controllers_where_they_may_be_counted(void)
{
    become("server", NULL, NULL);
    more_work = memory_traffic;
    count_group("memory", 1);
    check_value("memory_bandwidth", 0.8);
    CHECK_EQ(result_of("memory_bandwidth").quality, QUALITY_EXACT);
}

static void otherwise_it_is_the_cores_estimate(void)
{
    become("ice-lake", NULL, RATES({0x412e, 50}, {0x3c7, 100}, {0x4c7, 0}, {0x18c7, 0}, {0x60c7, 200}, {0x80c7, 0}));
    count_group("roofline,vector_share", 1);
    check_value("memory_bandwidth", 3.2);
    CHECK_EQ(result_of("arithmetic_intensity").quality, QUALITY_ESTIMATE);
    CHECK(result_of("roofline_rate").value > 0.1);
    check_value("arithmetic_intensity", result_of("roofline_rate").value / 3.2);
    check_value("vector_share", 100 - 10 / result_of("roofline_rate").value);
}

/* Every name in the built-in file is defined for each CPU that reaches it, so nothing is left to be taken for an event.
 */
static const char *only_events(void *context, const char *event)
{
    (void)context;
    if (strncmp(event, "td_", 3) == 0 || strchr(event, '.'))
        check_failed(__FILE__, __LINE__, "%s is undefined", event);
    return NULL;
}

static void every_family_has_top_down_and_memory(void)
{
    static const char *const machines[] = {"GenuineIntel, 6 46 cpu -",
                                           "GenuineIntel, 6 45 cpu -",
                                           "GenuineIntel, 6 79 cpu -",
                                           "GenuineIntel, 6 87 cpu -",
                                           "GenuineIntel, 6 143 cpu -",
                                           "GenuineIntel, 6 173 cpu -",
                                           "GenuineIntel, 6 175 cpu -",
                                           "GenuineIntel, 6 190 cpu -",
                                           "GenuineIntel, 6 221 cpu -",
                                           "GenuineIntel, 6 170 cpu_core -, 6 170 cpu_atom -",
                                           "GenuineIntel, 6 204 cpu_core -, 6 204 cpu_atom -",
                                           "GenuineIntel, 18 1 cpu_core -, 18 1 cpu_atom -",
                                           "AuthenticAMD, 23 49 cpu -",
                                           "AuthenticAMD, 26 80 cpu -",
                                           "arm, 65 3340 cpu -",
                                           "arm, 65 3470 cpu -",
                                           "arm, 70 1 cpu -",
                                           "arm, 192 2755 cpu -",
                                           "IBM, 78 0 cpu -",
                                           "IBM, 128 0 cpu -"};

    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        const struct metric_event *events;
        const char *names[MOST];
        char head[256];

        snprintf(head, sizeof head, "# machine %s\nlet smt_on = 1", machines[i]);
        CHECK_OK(metrics_open_stored(head, &metrics));
        metrics_ask_with(metrics, only_events, NULL);
        CHECK_OK(metrics_want(metrics, "topdown,memory,roofline", PREFER_GROUP));
        int count = metrics_events(metrics, &events);
        for (int k = 0; k < count; k++)
            names[k] = events[k].name;
        CHECK((count = metrics_bind(metrics, names, count, &bound)) >= 6);
        while (count-- > 0)
            if (bound[count].missing)
                check_failed(__FILE__, __LINE__, "%s: %s: %s", machines[i], bound[count].name, bound[count].missing);
        metrics_close(metrics);
    }
}

static int use_metrics(void)
{
    static const char text[] = "event e = a b\nm = e / 2 if cpus > 0 else nothing\nbad = (\nloop = loop\n"
                               "CPU,adl_grt\nown = r3c\nCPU,any\ngroup g = m c own\ngroup empty =\n";
    char *stored = NULL;
    int status = metrics_open(&metrics);

    if (status == PAPI_OK && (status = metrics_load_text(metrics, text, strlen(text), "m.txt")) == PAPI_EINVAL)
        status = PAPI_OK;
    if (status == PAPI_OK) {
        metrics_ask_with(metrics, only_events, NULL);
        status = metrics_want(metrics, "g,empty,bad,unknown", PREFER_GROUP);
    }
    if (status == PAPI_EINVAL)
        status = metrics_store(metrics, &stored);
    if (status == PAPI_OK)
        CHECK_CONTAINS(stored, "metric m = a/2\nmetric own_cpu_atom = {cpu_atom/r3c/}\n");
    free(stored);
    metrics_close(metrics);
    return status;
}

static void any_allocation_may_fail(void)
{
    static long made, all;

    become("alder-lake", NULL, NULL);
    CHECK_OK(use_metrics());
    watch_allocations(&all, 0);
    CHECK_OK(use_metrics());
    for (long failing = 1; failing <= all; failing++) {
        watch_allocations(&made, failing);
        int status = use_metrics();
        CHECK(status == PAPI_OK || status == PAPI_ENOMEM);
        CHECK_EQ(live_allocations(), 0);
    }
    watch_allocations(&made, 0);
}

TEST_MAIN(CASE(haswell_top_down), CASE(skylake_top_down_with_one_thread_and_two), CASE(ice_lake_top_down),
          CASE(alder_lake_top_down_for_each_kind_of_core), CASE(arrow_lake_top_down_for_three_kinds_of_core),
          CASE(zen_4_top_down), CASE(zen_5_gives_the_other_thread_a_share), CASE(zen_3_has_shares_of_cycles),
          CASE(neoverse_v1_top_down), CASE(neoverse_v2_top_down), CASE(neoverse_v3_top_down),
          CASE(neoverse_n2_top_down), CASE(an_early_neoverse_n2_is_corrected),
          CASE(bandwidth_is_the_controllers_where_they_may_be_counted), CASE(otherwise_it_is_the_cores_estimate),
          CASE(every_family_has_top_down_and_memory), CASE(any_allocation_may_fail))
