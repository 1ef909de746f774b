/* More events than counters: conflicts, counters that others hold, and multiplexing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/support/measure.h"

static void check_still_usable(int set, int events)
{
    CHECK_EQ(PAPI_num_events(set), events);
    CHECK_EQ(measure(set)[events - 1], PER_MILLION(SIM_OTHER_EVENTS));
}

static void one_event_too_many_is_refused(void)
{
    sim_boot("unknown-cpu");
    int set = empty_set();

    CHECK_OK(add_raw_events(set, 8));
    CHECK_EQ(add_raw_events(set, 1), PAPI_ECNFLCT);
    CHECK_REASON("8");
    CHECK_REASON("multiplex");
    CHECK(!strstr(PAPIX_last_error(), "watchdog"));
    check_still_usable(set, 8);
}

static void the_watchdog_is_named(void)
{
    sim_boot("ice-lake");
    int set = empty_set();

    CHECK_OK(add_raw_events(set, 8));
    CHECK_EQ(PAPI_add_event(set, PAPI_TOT_CYC), PAPI_ECNFLCT);
    CHECK_REASON("nmi_watchdog");
    check_still_usable(set, 8);
    sim_write("0", SIM_WATCHDOG);
    CHECK_OK(PAPI_add_event(set, PAPI_TOT_CYC));
}

static void an_attached_set_must_fit_too(void)
{
    sim_boot("ice-lake");
    int set = empty_set();

    CHECK_OK(PAPI_attach(set, (unsigned long)sim_spawn(0, SIM_PROCESS)));
    CHECK_OK(add_raw_events(set, 8));
    CHECK_EQ(PAPI_add_event(set, PAPI_TOT_CYC), PAPI_ECNFLCT);
}

static void counters_taken_before_the_start_are_an_error(void)
{
    long long values[8];

    sim_boot("unknown-cpu");
    int set = empty_set();
    CHECK_OK(add_raw_events(set, 8));
    sim.counters_held = 1;
    if (PAPI_start(set) == PAPI_OK) {
        sim_work(MILLION);
        CHECK(PAPI_stop(set, values) < 0);
    }
    CHECK_REASON("counter");
    sim.counters_held = 0;
    check_still_usable(set, 8);
}

static void check_loss_is_reported(void)
{
    long long values[8];
    int set = empty_set();

    capture_errors();
    CHECK_OK(add_raw_events(set, 8));
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim.counters_held = 1;
    sim_work(MILLION);
    sim.counters_held = 0;
    sim_work(MILLION);
    CHECK(PAPI_stop(set, values) < 0 || captured_errors()[0]);
    check_still_usable(set, 8);
}

static void counters_lost_while_counting_are_reported(void)
{
    sim_boot("unknown-cpu");
    check_loss_is_reported();
}

static void counters_lost_between_user_reads_are_reported(void)
{
    sim_boot("unknown-cpu");
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
    check_loss_is_reported();
}

static int multiplexed_set(int events)
{
    int set = empty_set();

    CHECK_OK(multiplex(set));
    CHECK_OK(add_raw_events(set, events));
    return set;
}

static void estimates_scale_over_the_interval_since_the_reset(void)
{
    long long values[64];

    sim_boot("server");
    int set = multiplexed_set(64);
    CHECK_OK(PAPI_start(set));
    sim_kernel_work(300 * MILLION);
    CHECK_OK(PAPI_reset(set));
    sim_work(1024 * MILLION);
    CHECK_OK(PAPI_stop(set, values));
    for (int i = 0; i < 64; i++) {
        CHECK_RANGE(values[i], 1023 * PER_MILLION(SIM_OTHER_EVENTS), 1025 * PER_MILLION(SIM_OTHER_EVENTS));
        CHECK_RANGE(coverage_of(set, i), 50, 75);
    }
}

static void estimates_do_not_overflow_in_a_long_run(void)
{
    long long values[9], days = 86400000 * MILLION;

    sim_boot("unknown-cpu");
    int set = multiplexed_set(8);
    CHECK_OK(PAPI_start(set));
    sim_work(days);
    sim.counters_held = 8;
    sim_work(1000 * MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0] - (days + 1000 * MILLION) / 1000 * SIM_OTHER_EVENTS, -1000, 1000);
}

static void an_event_that_never_ran_is_reported(void)
{
    sim_boot("server");
    capture_errors();
    int set = multiplexed_set(12), uncounted = 0;
    const long long *values = measure(set);

    CHECK(captured_errors()[0]);
    for (int i = 0; i < 12; i++) {
        CHECK_EQ(values[i] == 0, coverage_of(set, i) == 0);
        uncounted += values[i] == 0;
    }
    CHECK_EQ(uncounted, 8);
}

/* Each term is nearly as large as the other and both come in bursts, so separate estimates would cross. */
static void short_intervals_are_never_negative(void)
{
    long long values[11];
    unsigned seed = 15;
    char path[] = "difference.XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");

    CHECK(file);
    fputs("CPU,*\nEVENT,DIFFERENCE,DERIVED_SUB,r0111,r0211\n", file);
    fclose(file);
    setenv("PAPI_USER_EVENTS_FILE", path, 1);
    sim_boot("server");
    sim_set_rate(0x111, 101);
    int set = multiplexed_set(3);
    CHECK_OK(PAPI_add_named_event(set, "DIFFERENCE"));
    remove(path);
    CHECK_OK(add_raw_events(set, 7));
    coverage_of(set, 0);
    CHECK_OK(PAPI_start(set));
    for (int round = 0; round < 300; round++) {
        memset(values, 0, sizeof values);
        sim_work(rand_r(&seed) % (3 * SIM_ROTATION_NS));
        sim_kernel_work(rand_r(&seed) % (3 * SIM_ROTATION_NS));
        CHECK_OK(round % 3 ? PAPI_accum(set, values) : PAPI_read(set, values));
        for (int i = 0; i < 11; i++)
            CHECK_RANGE(values[i], 0, i == 3 ? MILLION / 10 : 10 * MILLION);
    }
}

static void the_watchdog_is_allowed_for_on_every_kind_of_core(void)
{
    sim_boot("alder-lake");
    sim_write("1", SIM_WATCHDOG);
    setenv("PAPI_VERBOSE", "0", 1);
    int set = FILLED_SET("PAPI_TOT_CYC");

    CHECK_OK(add_raw_events(set, 5));
    CHECK_EQ(add_raw_events(set, 1), PAPI_ECNFLCT);
    CHECK_REASON("nmi_watchdog");
    sim.cpu = 8;
    check_still_usable(set, 6);
    sim_write("0", SIM_WATCHDOG);
    CHECK_OK(add_raw_events(set, 1));
}

static volatile int overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
}

static void slots_can_overflow_and_lead_the_metrics(void)
{
    sim_boot("ice-lake");
    int set = FILLED_SET("cpu/topdown-retiring/", "cpu/slots/");

    CHECK_OK(PAPI_overflow(set, code_of("cpu/slots/"), MILLION, 0, count_overflow));
    CHECK_EQ(measure(set)[1], PER_MILLION(SIM_SLOTS));
    CHECK_EQ(overflows, 10);
}

TEST_MAIN(CASE(one_event_too_many_is_refused), CASE(the_watchdog_is_named), CASE(an_attached_set_must_fit_too),
          CASE(counters_taken_before_the_start_are_an_error), CASE(counters_lost_while_counting_are_reported),
          CASE(counters_lost_between_user_reads_are_reported), CASE(estimates_scale_over_the_interval_since_the_reset),
          CASE(estimates_do_not_overflow_in_a_long_run), CASE(an_event_that_never_ran_is_reported),
          CASE(short_intervals_are_never_negative), CASE(the_watchdog_is_allowed_for_on_every_kind_of_core),
          CASE(slots_can_overflow_and_lead_the_metrics))
