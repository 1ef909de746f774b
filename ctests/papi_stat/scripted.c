/* papi_stat on machines with several sockets or kinds of core, or with too few counters. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/error.h"
#include "papi_stat/rig.h"
#include "utils/papi_stat/cpus.h"
#include "utils/papi_stat/runs.h"
#include "utils/papi_stat/words.h"

#define MEMORY_READS "uncore_imc_0/event=4,umask=3/"
#define TEN_EVENTS "r1d1,r2d1,r4d1,r8d1,r10d1,r20d1,r40d1,r80d1,r1d2,r2d2"

static void count_server(const char *cpus, enum split split, const char *events)
{
    rig.posts.split = split;
    rig_plan("server", cpus, events);
    rig_begin(0);
    rig_work_on(1, 1000);
    rig_work_on(2, 2000);
    rig_work_on(9, 4000);
    sim_uncore_work("uncore_imc_0", 0x304, 0, 100);
    sim_uncore_work("uncore_imc_0", 0x304, 1, 20);
    rig_end();
}

static void check_server(const char *cpus, enum split split, long long instructions, long long reads)
{
    count_server(cpus, split, "PAPI_TOT_INS," MEMORY_READS);
    CHECK_EQ(rig_exact_count(0, 0), instructions);
    CHECK_EQ(rig_exact_count(0, 1), reads);
}

static void cpus_of_one_socket_count_it_once(void)
{
    check_server("0-3", SPLIT_NONE, 3000, 100);
}

static void cpus_of_two_sockets_count_each_once(void)
{
    check_server("2-3,9-12", SPLIT_NONE, 6000, 120);
}

static void all_cpus_count_each_socket_once(void)
{
    check_server(NULL, SPLIT_NONE, 7000, 120);
}

static void each_socket_has_a_row(void)
{
    check_server(NULL, SPLIT_SOCKET, 7000, 120);
    CHECK_EQ(rig.results.sheet_count, 3);
    CHECK_EQ(rig_exact_count(1, 0), 3000);
    CHECK_EQ(rig_exact_count(1, 1), 100);
    CHECK_EQ(rig_exact_count(2, 0), 4000);
    CHECK_EQ(rig_exact_count(2, 1), 20);
}

static void an_event_of_a_socket_is_no_core_s(void)
{
    struct figure figure;
    long long instructions = 0;

    check_server(NULL, SPLIT_CORE, 7000, 120);
    for (int i = 1; i < rig.results.sheet_count; i++) {
        instructions += rig_exact_count(i, 0);
        CHECK(!event_figure(&rig.results, rig.results.sheets[i], rig.selection.shown[1].event, MEAN_OF_RUNS, &figure));
    }
    CHECK_EQ(instructions, 7000);
}

static void an_event_of_a_socket_may_name_any_of_its_cpus(void)
{
    count_server("2,10", SPLIT_NONE, MEMORY_READS ":cpu=9");
    CHECK_EQ(rig_exact_count(0, 0), 20);
}

static void an_event_of_another_socket_is_refused(void)
{
    rig_plan("server", "0-3", MEMORY_READS ":cpu=9");
    results_begin_run(&rig.results, 0);
    CHECK(cpus_cover(&rig.posts) != PAPI_OK);
    CHECK(strstr(error_text(), "counts CPU 9"));
}

static void each_kind_of_core_has_a_row(void)
{
    rig.posts.split = SPLIT_KIND;
    rig_plan("alder-lake", "6-9", "PAPI_TOT_INS,cpu_atom/event=0xc0/");
    rig_begin(0);
    for (int cpu = 5; cpu <= 9; cpu++)
        rig_work_on(cpu, 1000LL << (cpu - 5));
    rig_end();
    CHECK_EQ(rig.results.sheet_count, 3);
    CHECK(!strcmp(rig.results.sheets[1]->row.name, "cpu_core") && !strcmp(rig.results.sheets[2]->row.name, "cpu_atom"));
    CHECK_EQ(rig_exact_count(0, 0), 30000);
    CHECK_EQ(rig_exact_count(1, 0), 6000);
    CHECK_EQ(rig_exact_count(2, 0), 24000);
    CHECK_EQ(rig_exact_count(0, 1), 24000);
}

static void an_event_of_one_kind_of_core_is_never_scaled(void)
{
    rig_plan("alder-lake", "", "cpu_atom/event=0xc0/");
    rig_begin(0);
    rig_work_on(0, 3000);
    rig_work_on(8, 1000);
    rig_end();
    CHECK_EQ(rig_figure(0, 0, MEAN_OF_RUNS).number, 1000);
    CHECK_EQ(rig_figure(0, 0, MEAN_OF_RUNS).quality, QUALITY_LOWER_BOUND);
}

static void passes_split_the_events_of_each_cpu(void)
{
    rig.selection.plan.fitting = FIT_IN_PASSES;
    rig_plan("ice-lake", "0-1", TEN_EVENTS ",perf::PAGE-FAULTS");
    CHECK_EQ(rig.selection.plan.passes, 2);
    for (int pass = 0; pass < 2; pass++) {
        rig_begin(pass);
        rig_work_on(1, 10000);
        rig_end();
    }
    for (int i = 0; i < 10; i++)
        CHECK_EQ(rig_exact_count(0, i), 10 * SIM_OTHER_EVENTS);
    CHECK_EQ(rig.selection.plan.events[rig.selection.shown[10].event].pass, 0);
}

static void write_file(char *path, const char *text)
{
    FILE *file = fdopen(mkstemp(path), "w");

    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_ratio_over_cpus_is_that_of_the_sums(void)
{
    char path[] = "/tmp/tally-events-XXXXXX";

    write_file(path, "EVENT,SHARE,DERIVED_INFIX,1000*N0/N1,r1d1,PAPI_TOT_INS\n");
    setenv("PAPI_USER_EVENTS_FILE", path, 1);
    rig.posts.split = SPLIT_CPU;
    rig_plan("ice-lake", "0-2", "SHARE");
    remove(path);
    rig_begin(0);
    rig_work_on(0, 10000);
    sim_set_rate(0x1d1, 500);
    rig_work_on(1, 30000);
    rig_end();
    CHECK_EQ(rig_exact_count(0, 0), 400);
    CHECK_EQ(rig_exact_count(1, 0), 100);
    CHECK_EQ(rig_exact_count(2, 0), 500);
    CHECK(!rig_figure(3, 0, MEAN_OF_RUNS).has_count);
}

/* Two metrics of six events each, which share r1d1, on eight counters. */
static void plan_two_metrics(void)
{
    char path[] = "/tmp/tally-metrics-XXXXXX";

    write_file(path, "metric one = (r2d1 + r4d1 + r8d1 + r10d1 + r20d1) / r1d1\n"
                     "metric other = (r40d1 + r80d1 + r1d2 + r2d2 + r4d2) / r1d1\n");
    wishes_add_metric_file(&rig.wishes, path);
    rig_plan("ice-lake", "", "");
    remove(path);
}

/* Every event speeds up alike, so a metric is 5 only if its events saw the same stretches of the work. */
static void work_unevenly(int step)
{
    static const int codes[] = {0x1d1, 0x2d1, 0x4d1, 0x8d1, 0x10d1, 0x20d1, 0x40d1, 0x80d1, 0x1d2, 0x2d2, 0x4d2};

    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        sim_set_rate((uint64_t)codes[i], 10 + 90 * step * step);
    sim_work(SIM_ROTATION_NS);
}

static void check_both_metrics(enum quality quality)
{
    struct metric_result result;

    CHECK_EQ(rig.selection.metric_count, 2);
    for (int i = 0; i < 2; i++) {
        CHECK(metric_figure(&rig.results, rig.results.sheets[0], i, MEAN_OF_RUNS, &result));
        CHECK_EQ(result.quality, quality);
        CHECK(result.value > 4.9999 && result.value < 5.0001);
    }
}

static void the_events_of_a_metric_take_their_turns_together(void)
{
    plan_two_metrics();
    rig_begin(0);
    for (int step = 0; step < 4; step++)
        work_unevenly(step);
    rig_end();
    check_both_metrics(QUALITY_ESTIMATE);
}

static void the_events_of_a_metric_share_a_pass(void)
{
    rig.selection.plan.fitting = FIT_IN_PASSES;
    plan_two_metrics();
    CHECK_EQ(rig.selection.plan.passes, 2);
    for (int pass = 0; pass < 2; pass++) {
        rig_begin(pass);
        work_unevenly(pass);
        rig_end();
    }
    check_both_metrics(QUALITY_EXACT);
}

static void a_run_without_a_counter_does_not_lower_the_mean(void)
{
    rig_plan("ice-lake", "", TEN_EVENTS);
    rig_begin(0);
    sim_work(1000);
    rig_end();
    CHECK(!rig_figure(0, 9, MEAN_OF_RUNS).has_count);
    rig_begin(0);
    sim_work(20 * SIM_ROTATION_NS);
    rig_end();

    struct figure figure = rig_figure(0, 9, MEAN_OF_RUNS);
    CHECK_EQ(figure.quality, QUALITY_ESTIMATE);
    CHECK_EQ(figure.runs->size, 1);
    CHECK_RANGE((long long)figure.number, 7990000, 8010000);
}

#define SENSOR "/sys/class/hwmon/hwmon0/%s"
#define ZONE "/sys/class/powercap/intel-rapl:0/%s"

static void boot_with_sensors(const char *energy_range)
{
    sim_boot("ice-lake");
    sim_write("k10temp", SENSOR, "name");
    sim_write("40000", SENSOR, "temp1_input");
    sim_write("package-0", ZONE, "name");
    sim_write(energy_range, ZONE, "max_energy_range_uj");
    sim_write("1000", ZONE, "energy_uj");
    sim_write("12500000", ZONE, "constraint_0_max_power_uw");
}

static void the_machine_s_sensors_are_not_summed_over_cpus_or_time(void)
{
    boot_with_sensors("262143328850");
    rig.posts.split = SPLIT_CPU;
    rig_plan(NULL, "0-3", "coretemp:::hwmon0:temp1_input,powercap:::ENERGY_UJ:ZONE0,rapl:::THERMAL_SPEC:PACKAGE0");
    rig_begin(0);
    posts_read(&rig.posts);
    sim_write("50000", SENSOR, "temp1_input");
    sim_write("1700", ZONE, "energy_uj");
    rig_end();
    CHECK_EQ(rig_exact_count(0, 0), 50000);
    CHECK_EQ(rig_figure(0, 0, MEAN_OF_RUNS).samples->mean, 45000);
    CHECK_EQ(rig_exact_count(0, 1), 700);

    struct figure watts = rig_figure(0, 2, MEAN_OF_RUNS);
    CHECK(!strcmp(plain_number(watts.number, watts.type).text, "12.5"));
}

static void a_sensor_that_goes_away_has_no_value(void)
{
    boot_with_sensors("262143328850");
    rig_plan(NULL, "", "coretemp:::hwmon0:temp1_input");
    rig_begin(0);
    posts_read(&rig.posts);
    sim_remove(SENSOR, "temp1_input");
    rig_end();
    CHECK(!rig_figure(0, 0, MEAN_OF_RUNS).has_count);
}

/* It could wrap every 4 ms. Otherwise it would be read at the start and at the end only. */
static void a_counter_that_wraps_is_read_meanwhile(void)
{
    static struct report report;
    static struct runs runs = {.report = &report, .repeats = 1};
    static char *command[] = {"sleep", "0.5", NULL};

    inheritance_save();
    boot_with_sensors("4000000");
    rig_plan(NULL, "0", "powercap:::ENERGY_UJ:ZONE0");
    rig.target.command = command;
    runs.posts = rig.posts;
    sim.watched = "energy_uj";
    runs_measure(&runs);
    CHECK(sim.watched_uses > 10);
}

static void a_reading_before_the_command_is_under_way_leaves_no_mark(void)
{
    rig_plan("ice-lake", "", "PAPI_TOT_INS");
    pid_t command = sim_spawn(0, SIM_PROCESS);
    results_begin_run(&rig.results, 0);
    CHECK_OK(posts_add(&rig.posts, &(struct post_order){{PLACE_COMMAND, command, true}, .takes = TAKES_ALL}));
    posts_begin(&rig.posts);
    posts_read(&rig.posts);
    CHECK(!rig_figure(0, 0, THIS_INTERVAL).has_count);
    sim_exec(command);
    sim_task_work(command, 5000);
    rig_end();
    CHECK_EQ(rig_exact_count(0, 0), 5000);
}

TEST_MAIN(CASE(a_reading_before_the_command_is_under_way_leaves_no_mark),
          CASE(the_machine_s_sensors_are_not_summed_over_cpus_or_time), CASE(a_sensor_that_goes_away_has_no_value),
          CASE(a_counter_that_wraps_is_read_meanwhile), CASE(cpus_of_one_socket_count_it_once),
          CASE(cpus_of_two_sockets_count_each_once), CASE(all_cpus_count_each_socket_once), CASE(each_socket_has_a_row),
          CASE(an_event_of_a_socket_is_no_core_s), CASE(an_event_of_a_socket_may_name_any_of_its_cpus),
          CASE(an_event_of_another_socket_is_refused), CASE(each_kind_of_core_has_a_row),
          CASE(an_event_of_one_kind_of_core_is_never_scaled), CASE(passes_split_the_events_of_each_cpu),
          CASE(a_ratio_over_cpus_is_that_of_the_sums), CASE(the_events_of_a_metric_take_their_turns_together),
          CASE(the_events_of_a_metric_share_a_pass), CASE(a_run_without_a_counter_does_not_lower_the_mean))
