/* How papi_stat joins intervals into a run, and runs into a mean. */
#include "support/check.h"
#include "utils/papi_stat/results.h"

static struct event_result event = {.multiplexed = true};

static void interval(long long count, double coverage, double weight)
{
    event.interval = (struct reading){count, coverage};
    result_add_interval(&event, weight);
}

static struct reading end_run(void)
{
    result_end_run(&event, true);
    return result_mean(&event);
}

static void exact_intervals_add_up_exactly(void)
{
    interval(4000000000000001, 1, 0.1);
    interval(0, 1, 0);
    interval(4000000000000002, 1, 0.7);
    CHECK_EQ(end_run().count, 8000000000000003);
    CHECK(result_mean(&event).coverage == 1);
}

static void an_interval_without_a_counter_is_estimated(void)
{
    interval(1000, 1, 10);
    interval(0, 0, 20);
    interval(1000, 0.5, 10);
    CHECK_EQ(end_run().count, 4000);
    CHECK(result_mean(&event).coverage == 0.375);
}

static void an_event_tied_to_a_cpu_is_not_scaled(void)
{
    event.is_tied = true;
    interval(1000, 0.5, 10);
    interval(0, 0, 30);
    CHECK_EQ(end_run().count, 1000);
}

static void idle_intervals_do_not_make_a_zero(void)
{
    interval(0, 0, 10);
    interval(0, 1, 0);
    CHECK(end_run().coverage == 0);
    CHECK(!reading_has_count(result_mean(&event)));
}

static void only_a_whole_zero_is_a_count(void)
{
    interval(0, 1, 0);
    CHECK(reading_has_count(end_run()));
    CHECK(!reading_has_count((struct reading){0, 0.5}));
    CHECK(reading_has_count((struct reading){1, 0.001}));
}

static void a_run_without_a_counter_does_not_lower_the_mean(void)
{
    interval(100, 1, 1);
    end_run();
    interval(0, 0, 1);
    CHECK_EQ(end_run().count, 100);
    CHECK(result_mean(&event).coverage == 0.5);
}

static void a_level_keeps_its_last_value(void)
{
    event.is_level = true;
    interval(512, 1, 1);
    interval(640, 1, 1);
    CHECK_EQ(end_run().count, 640);
}

TEST_MAIN(CASE(exact_intervals_add_up_exactly), CASE(an_interval_without_a_counter_is_estimated),
          CASE(an_event_tied_to_a_cpu_is_not_scaled), CASE(idle_intervals_do_not_make_a_zero),
          CASE(only_a_whole_zero_is_a_count), CASE(a_run_without_a_counter_does_not_lower_the_mean),
          CASE(a_level_keeps_its_last_value))
