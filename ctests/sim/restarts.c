/* What a start and a stop ask of the kernel, with and without PAPI_FAST_START. */
#include <stdlib.h>

#include "sim/support/measure.h"

static long calls_to_measure(int set, long long expected)
{
    long calls = sim.all_calls;

    sim_work(MILLION);
    CHECK_EQ(measure(set)[0], expected);
    return sim.all_calls - calls;
}

static int raw_events(int count)
{
    int set = empty_set();

    CHECK_OK(add_raw_events(set, count));
    return set;
}

static void software_events_take_three_calls(void)
{
    sim_boot("kvm");
    int set = FILLED_SET(FAULTS, "perf::TASK-CLOCK");

    for (int i = 0; i < 3; i++)
        CHECK_EQ(calls_to_measure(set, PER_MILLION(SIM_FAULTS)), 3);
}

static void sets_that_have_run_together_are_not_reopened(void)
{
    sim_boot("unknown-cpu");
    int sets[] = {raw_events(4), raw_events(4), raw_events(1)};
    long long values[4];

    CHECK_OK(PAPI_start(sets[0]));
    CHECK_OK(PAPI_start(sets[1]));
    long opens = sim.calls[SIM_OPEN];
    for (int i = 0; i < 4; i++) {
        CHECK_OK(PAPI_stop(sets[i % 2], values));
        CHECK_OK(PAPI_start(sets[i % 2]));
    }
    CHECK_EQ(sim.calls[SIM_OPEN], opens);

    /* A third takes the first one's place, and must not be pushed off by it. */
    CHECK_OK(PAPI_stop(sets[0], values));
    CHECK_OK(PAPI_start(sets[2]));
    CHECK_EQ(PAPI_start(sets[0]), PAPI_ECNFLCT);
    sim_work(MILLION);
    CHECK_OK(PAPI_stop(sets[2], values));
    CHECK_EQ(values[0], PER_MILLION(SIM_OTHER_EVENTS));
}

static void boot_for_fast_starts(void)
{
    sim_boot("unknown-cpu");
    setenv("PAPI_FAST_START", "1", 1);
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
}

static void check_starts_fast(int set)
{
    calls_to_measure(set, PER_MILLION(SIM_OTHER_EVENTS));
    CHECK_EQ(calls_to_measure(set, PER_MILLION(SIM_OTHER_EVENTS)), 0);
}

static void a_fast_start_makes_no_call_and_a_stopped_set_stands_still(void)
{
    PAPIX_reading_t reading = {.size = sizeof reading};
    long long value;

    boot_for_fast_starts();
    int set = raw_events(1);
    check_starts_fast(set);
    sim_work(MILLION);
    CHECK_OK(PAPI_read(set, &value));
    CHECK_OK(PAPIX_read_raw(set, &reading));
    CHECK(value == PER_MILLION(SIM_OTHER_EVENTS) && reading.count == value);
}

static void a_stopped_set_gives_way_to_any_other(void)
{
    boot_for_fast_starts();
    int set = raw_events(8);
    check_starts_fast(set);
    int other = raw_events(8);
    for (int kind = 0; kind < 3; kind++) {
        CHECK_OK(kind == 1 ? multiplex(other) : kind == 2 ? inherit_all(other) : PAPI_OK);
        calls_to_measure(set, PER_MILLION(SIM_OTHER_EVENTS));
        CHECK_RANGE(measure(other)[7], PER_MILLION(SIM_OTHER_EVENTS), PER_MILLION(SIM_OTHER_EVENTS) + 1);
        CHECK_EQ(coverage_of(other, 7), 1000);
    }
    CHECK_OK(PAPI_cleanup_eventset(other));
    check_starts_fast(set);
}

static void *count_the_process(void *handle)
{
    int set = raw_events(8);

    CHECK_OK(set_granularity_of(set, PAPI_GRN_PROC));
    CHECK_OK(PAPI_start(set));
    *(int *)handle = set;
    return NULL;
}

static void it_gives_way_to_a_set_of_another_thread_that_counts_this_one(void)
{
    int process;
    long long values[8];

    boot_for_fast_starts();
    check_starts_fast(raw_events(8));
    in_thread(count_the_process, &process);
    sim_work(MILLION);
    CHECK_OK(PAPI_stop(process, values));
    CHECK_EQ(values[7], PER_MILLION(SIM_OTHER_EVENTS));
    CHECK_EQ(coverage_of(process, 7), 1000);
}

static void counters_taken_while_it_was_stopped_are_asked_for_again(void)
{
    boot_for_fast_starts();
    int set = raw_events(8);
    check_starts_fast(set);
    sim.counters_held = 1;
    sim_work(MILLION);
    CHECK_EQ(PAPI_start(set), PAPI_ECNFLCT);
    sim.counters_held = 0;
    check_starts_fast(set);
}

static void ignore(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void a_set_that_overflows_really_stops(void)
{
    boot_for_fast_starts();
    int set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(PAPI_overflow(set, PAPI_TOT_INS, 100 * MILLION, 0, ignore));
    measure(set);
    long controls = sim.controls;
    measure(set);
    CHECK(sim.controls >= controls + 2);
}

TEST_MAIN(CASE(software_events_take_three_calls), CASE(sets_that_have_run_together_are_not_reopened),
          CASE(a_fast_start_makes_no_call_and_a_stopped_set_stands_still), CASE(a_stopped_set_gives_way_to_any_other),
          CASE(it_gives_way_to_a_set_of_another_thread_that_counts_this_one),
          CASE(counters_taken_while_it_was_stopped_are_asked_for_again), CASE(a_set_that_overflows_really_stops))
