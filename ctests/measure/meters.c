/* Plans and meters, on the scripted kernel. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/meter.h"
#include "os/error.h"
#include "sim/kernel/sim.h"
#include "sim/support/allocations.h"
#include "support/fixtures.h"

enum { WORK = 1000000, EVENTS_IN_WORK = WORK / 1000 * SIM_OTHER_EVENTS };

static const char *const raw_events[] = {"r1d1",  "r2d1",  "r4d1",  "r8d1", "r10d1",
                                         "r20d1", "r40d1", "r80d1", "r1d2", "r2d2"};
static struct measure_plan plan;
static struct meter meter = {.plan = &plan};

static void boot(void)
{
    char path[] = "/tmp/tally-events-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");

    CHECK(file && fputs("EVENT,SHARE,DERIVED_INFIX,1000*N0/N1,r1d1,PAPI_TOT_INS\n", file) >= 0 && fclose(file) == 0);
    setenv("PAPI_USER_EVENTS_FILE", path, 1);
    sim_boot("ice-lake");
    init_library();
    CHECK_OK(PAPI_query_named_event("SHARE"));
    remove(path);
}

static void start(int raw_count)
{
    for (int i = 0; i < raw_count; i++)
        CHECK(plan_add(&plan, raw_events[i]) >= 0);
    plan_finish(&plan);
    CHECK_OK(meter_create(&meter));
    CHECK_OK(meter_start(&meter));
}

static struct reading sample(int counter)
{
    meter_sample(&meter);
    return reading_from(&meter.sample[counter]);
}

static struct reading since(struct reading before)
{
    return meter_between(before, sample(0), &plan.counters[0].type);
}

static void plain_totals_in_one_set_are_read_directly(void)
{
    long long values[2];

    boot();
    start(2);
    sim_work(WORK);
    CHECK_OK(PAPI_read(meter.direct_set, values));
    CHECK_EQ(values[1], EVENTS_IN_WORK);
    CHECK_EQ(sample(1).count, EVENTS_IN_WORK);
}

static void multiplexed_events_are_one_set_but_not_direct(void)
{
    boot();
    start(10);
    CHECK(meter.multiplexed && meter_multiplexes(&meter, 9) && meter.only_set != PAPI_NULL);
    CHECK_EQ(meter.direct_set, PAPI_NULL);
}

static void a_ratio_shares_the_counters_of_its_terms(void)
{
    struct reading readings[2];

    boot();
    CHECK_EQ(plan_add(&plan, "r1d1"), 0);
    CHECK_EQ(plan_add(&plan, "SHARE"), 1);
    start(1);
    CHECK_EQ(plan.event_count, 2);
    CHECK_EQ(plan.counter_count, 2);
    readings[0] = readings[1] = (struct reading){0};
    CHECK_EQ(plan_value(&plan, 1, readings).quality, QUALITY_NOT_COUNTED);
    sim_work(WORK);
    readings[0] = sample(0);
    readings[1] = sample(1);
    CHECK_EQ(plan_value(&plan, 1, readings).bits, SIM_OTHER_EVENTS);
    readings[1].flags = PAPIX_READING_THROTTLED;
    CHECK_EQ(plan_value(&plan, 1, readings).quality, QUALITY_ESTIMATE);
}

static void a_team_that_fails_leaves_the_plan_as_it_was(void)
{
    int events[3];

    boot();
    CHECK_EQ(plan_add_together(&plan, (const char *[]){"r1d1", "SHARE", "NO_SUCH_EVENT"}, 3, events), PAPI_ENOEVNT);
    CHECK_EQ(error_cause(), PAPIX_CAUSE_UNKNOWN_NAME);
    CHECK_EQ(plan.event_count + plan.counter_count, 0);
}

static void a_team_that_is_too_large_is_counted_apart(void)
{
    int events[10];

    boot();
    plan.fitting = FIT_IN_PASSES;
    CHECK_OK(plan_add_together(&plan, raw_events, 10, events));
    plan_finish(&plan);
    CHECK_EQ(plan.passes, 2);
    CHECK_EQ(plan.counter_count, 10);
}

static void counters_that_were_taken_since_the_plan_are_shared(void)
{
    boot();
    for (int i = 0; i < 6; i++)
        CHECK_EQ(plan_add(&plan, raw_events[i]), i);
    sim.counters_held = 4;
    start(0);
    CHECK(meter.multiplexed);
    sim_work(20 * SIM_ROTATION_NS);
    CHECK_EQ(reading_quality(sample(5)), QUALITY_ESTIMATE);
}

static void a_loss_marks_only_the_intervals_that_hold_it(void)
{
    boot();
    start(4);
    struct reading first = sample(0);
    sim_work(WORK);
    CHECK(!meter_recover(&meter));
    CHECK_EQ(since(first).count, EVENTS_IN_WORK);
    sim.counters_held = 8;
    sim_work(2 * SIM_ROTATION_NS);
    sim.counters_held = 0;
    CHECK(reading_quality(since(first)) != QUALITY_EXACT);
    CHECK(meter_recover(&meter));

    struct reading second = sample(0);
    sim_work(WORK);
    CHECK_EQ(reading_quality(since(second)), QUALITY_EXACT);
    CHECK_EQ(since(second).count, EVENTS_IN_WORK);
    CHECK_EQ(reading_quality(since(first)), QUALITY_LOWER_BOUND);
    CHECK_RANGE(since(first).count, EVENTS_IN_WORK, 10 * EVENTS_IN_WORK);
}

static void a_set_that_could_not_be_opened_is_tried_again(void)
{
    boot();
    CHECK_EQ(plan_add(&plan, "r1d1"), 0);
    plan_finish(&plan);
    CHECK_OK(meter_create(&meter));
    sim.open_error = EMFILE;
    CHECK(meter_start(&meter) != PAPI_OK);
    struct reading first = sample(0);
    sim_work(WORK);
    CHECK_EQ(reading_quality(since(first)), QUALITY_NOT_COUNTED);
    sim.open_error = 0;
    CHECK(meter_recover(&meter));
    sim_work(WORK);
    CHECK_EQ(since(first).count, EVENTS_IN_WORK);
    CHECK_EQ(reading_quality(since(first)), QUALITY_LOWER_BOUND);
}

static void a_plan_outlives_shutdown(void)
{
    boot();
    start(2);
    PAPI_shutdown();
    meter_forget(&meter);
    CHECK(meter.sample[0].flags & PAPIX_READING_LOST);
    unsetenv("PAPI_USER_EVENTS_FILE");
    init_library();
    CHECK_OK(meter_start(&meter));
    sim_work(WORK);
    CHECK_EQ(sample(1).count, EVENTS_IN_WORK);
}

/* Whatever fails, the ratio is right or says that it is not. */
static void measure_a_ratio(void)
{
    int events[2];
    bool is_planned = plan_add_together(&plan, (const char *[]){"SHARE", "r2d1"}, 2, events) == PAPI_OK;

    CHECK(is_planned || *error_text());
    plan_finish(&plan);
    if (is_planned && meter_create(&meter) == PAPI_OK) {
        struct reading readings[3];

        meter_start(&meter);
        sim_work(WORK);
        meter_stop(&meter);
        for (int i = 0; i < plan.counter_count; i++)
            readings[i] = meter_between((struct reading){0}, reading_from(&meter.sample[i]), &plan.counters[i].type);
        struct event_value value = plan_value(&plan, events[0], readings);
        CHECK(value.bits == SIM_OTHER_EVENTS || value.quality != QUALITY_EXACT);
        meter_free(&meter);
    }
    plan_destroy(&plan);
    PAPI_shutdown();
    CHECK_EQ(sim.descriptors, 0);
    CHECK_EQ(live_allocations(), 0);
}

/* Gives whether the fault struck. */
static bool survives_fault(long call, long allocation)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        long allocations;

        sim.failing_call = call ? sim.all_calls + call : 0;
        sim.failing_errno = EMFILE;
        watch_allocations(&allocations, allocation);
        measure_a_ratio();
        _exit((call ? sim.all_calls >= sim.failing_call : allocations >= allocation) ? 10 : 11);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) >= 10);
    return WEXITSTATUS(status) == 10;
}

static void any_call_or_allocation_may_fail(void)
{
    long calls = 1, allocations = 1;

    boot();
    while (survives_fault(calls, 0))
        calls++;
    while (survives_fault(0, allocations))
        allocations++;
    CHECK(calls > 5 && allocations > 20);
}

TEST_MAIN(CASE(plain_totals_in_one_set_are_read_directly), CASE(multiplexed_events_are_one_set_but_not_direct),
          CASE(a_ratio_shares_the_counters_of_its_terms), CASE(a_team_that_fails_leaves_the_plan_as_it_was),
          CASE(a_team_that_is_too_large_is_counted_apart), CASE(counters_that_were_taken_since_the_plan_are_shared),
          CASE(a_loss_marks_only_the_intervals_that_hold_it), CASE(a_set_that_could_not_be_opened_is_tried_again),
          CASE(a_plan_outlives_shutdown), CASE(any_call_or_allocation_may_fail))
