/* Random sequences of work, intervals, runs and counters taken and given back, against a model of what happened:
 * every number that papi_stat would show is exact, or marked, or missing. */
#include <stdlib.h>

#include "papi_stat/rig.h"

enum { RUNS = 40, STEPS = 30, COUNTERS = 8, OWN_EVENTS = 2000 };

static unsigned seed = 13;
static int exact, marked, missing;

static int roll(int sides)
{
    return rand_r(&seed) % sides;
}

static void check_figures(enum period period, long long instructions)
{
    /* A CPU's counters also see the trials by which the library finds out why another set did not open. */
    long long own = target_is_cpus(&rig.target) ? OWN_EVENTS : 0;

    for (int shown = 0; shown < rig.selection.shown_count; shown++) {
        struct figure figure = rig_figure(0, shown, period);
        long long truth = instructions / 1000 * (shown == 0 ? SIM_FAULTS : SIM_OTHER_EVENTS);

        CHECK_EQ(figure.coverage == 1, figure.quality == QUALITY_EXACT);
        if (figure.quality == QUALITY_EXACT)
            CHECK_RANGE((long long)figure.number, truth, truth + own);
        else if (figure.quality == QUALITY_LOWER_BOUND)
            CHECK_RANGE((long long)figure.number, 1, truth + truth / 50 + own);
        else if (figure.quality == QUALITY_ESTIMATE)
            CHECK_RANGE((long long)figure.number, truth - truth / 50, truth + truth / 50 + own);
        exact += figure.quality == QUALITY_EXACT;
        marked += figure.has_count && figure.quality != QUALITY_EXACT;
        missing += !figure.has_count;
    }
}

static void run_at_random(int cpus)
{
    long long in_run = 0, in_interval = 0;

    sim.counters_held = 0;
    rig_begin(0);
    for (int step = 0; step < STEPS; step++) {
        int choice = roll(10);

        if (choice < 5) {
            long long instructions = (1 + roll(60)) * 100000LL;

            rig_work_on(roll(cpus), instructions);
            in_run += instructions;
            in_interval += instructions;
        } else if (choice == 5) {
            sim.counters_held = roll(2) ? 0 : 1 + roll(COUNTERS);
        } else {
            posts_read(&rig.posts);
        }
        if (choice > 7) {
            check_figures(THIS_INTERVAL, in_interval);
            results_end_interval(&rig.results);
            in_interval = 0;
        }
    }
    rig_end();
    check_figures(THIS_RUN, in_run);
}

static void run_many(const char *cpus, int cpu_count, const char *events)
{
    rig_plan("ice-lake", cpus, events);
    for (int run = 0; run < RUNS; run++)
        run_at_random(cpu_count);
    CHECK(exact > 0 && marked > 0 && missing > 0);
    CHECK_EQ(sim.descriptors, 0);
}

static void a_thread_s_exact_events(void)
{
    run_many("", 4, "perf::PAGE-FAULTS,r1d1,r2d1,r4d1,r8d1");
}

static void a_thread_s_multiplexed_events(void)
{
    run_many("", 4, "perf::PAGE-FAULTS,r1d1,r2d1,r4d1,r8d1,r10d1,r20d1,r40d1,r80d1,r1d2,r2d2");
}

static void the_exact_events_of_two_cpus(void)
{
    run_many("0-1", 2, "perf::PAGE-FAULTS,r1d1,r2d1,r4d1,r8d1");
}

TEST_MAIN(CASE(a_thread_s_exact_events), CASE(a_thread_s_multiplexed_events), CASE(the_exact_events_of_two_cpus))
