/* Multiplexing and coverage where there is no PMU: an event that is tied to one CPU counts part of the time. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scenes.h"

static void move_to(int cpu)
{
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    CHECK_EQ(sched_setaffinity(0, sizeof only, &only), 0);
}

/* A set of page faults, anywhere and on another CPU than the one that the thread is now held on. */
static int set_for_another_cpu(int *other)
{
    cpu_set_t allowed;
    char name[PAPI_MAX_STR_LEN];
    int here = sched_getcpu();

    CHECK_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    if (CPU_COUNT(&allowed) < 2)
        skip("it needs two CPUs");
    for (*other = 0; *other == here || !CPU_ISSET((size_t)*other, &allowed);)
        ++*other;
    move_to(here);
    snprintf(name, sizeof name, FAULTS ":cpu=%d", *other);
    return SET_OF(FAULTS, name);
}

static void counts_on_one_cpu_and_says_how_long(void)
{
    int other, set = set_for_another_cpu(&other);
    long long values[2];
    double coverage[2];

    CHECK_OK(PAPI_start(set));
    touch_pages(1000);
    burn(30);
    move_to(other);
    touch_pages(500);
    burn(30);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_OK(PAPIX_read_coverage(set, coverage));
    CHECK_RANGE(values[0], 1500, 1500 + 2 * FEW_FAULTS);
    CHECK_RANGE(values[1], 500, 500 + FEW_FAULTS);
    CHECK(coverage[0] == 1 && coverage[1] > 0 && coverage[1] < 1);
}

static void run_uncounted(int set)
{
    long long values[2];

    for (int round = 0; round < 2; round++) {
        CHECK_OK(PAPI_start(set));
        touch_pages(10);
        CHECK_OK(PAPI_stop(set, values));
    }
}

static void an_uncounted_event_warns_once(void)
{
    int other, set = set_for_another_cpu(&other);

    capture_errors();
    CHECK_OK(PAPI_start(set));
    CHECK_OK(PAPI_reset(set));
    CHECK_EQ(strlen(captured_errors()), 0);
    CHECK_OK(PAPI_stop(set, NULL));
    run_uncounted(set);
    CHECK_CONTAINS(captured_errors(), "was not counted");
    CHECK(strchr(captured_errors(), '\n') == strrchr(captured_errors(), '\n'));
}

static void asking_for_coverage_or_silence_ends_the_warning(void)
{
    int other, asked = set_for_another_cpu(&other), codes[2], count = 2, silenced = PAPI_NULL;
    double coverage[2];

    capture_errors();
    CHECK_OK(PAPIX_read_coverage(asked, coverage));
    run_uncounted(asked);
    CHECK_OK(PAPI_list_events(asked, codes, &count));
    /* The coverage outlives the counters that it was measured on. */
    CHECK_OK(PAPI_set_multiplex(asked));
    CHECK_OK(PAPIX_read_coverage(asked, coverage));
    CHECK(coverage[0] == 1 && coverage[1] == 0);
    setenv("PAPI_VERBOSE", "0", 1);
    CHECK_OK(PAPI_create_eventset(&silenced));
    CHECK_OK(PAPI_add_events(silenced, codes, count));
    run_uncounted(silenced);
    CHECK_EQ(strlen(captured_errors()), 0);
}

static void multiplexes_100_software_events(void)
{
    int set = PAPI_NULL, state;
    long long values[100];
    char name[PAPI_MAX_STR_LEN];

    need_event(FAULTS);
    CHECK_OK(PAPI_multiplex_init());
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_OK(PAPI_set_opt(PAPI_MULTIPLEX, &(PAPI_option_t){.multiplex = {set, 0, PAPI_MULTIPLEX_FORCE_SW}}));
    /* config1 means nothing to this PMU, but keeps the events from sharing a descriptor. */
    for (int i = 0; i < 100; i++) {
        snprintf(name, sizeof name, "software/config=2,config1=%d/", i);
        need_event(name);
        CHECK_OK(PAPI_add_named_event(set, name));
    }
    CHECK_OK(PAPI_start(set));
    CHECK_OK(PAPI_state(set, &state));
    CHECK_EQ(state, PAPI_RUNNING | PAPI_MULTIPLEXING);
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, values));
    for (int i = 0; i < 100; i++)
        CHECK_RANGE(values[i], 1000, 1000 + FEW_FAULTS);
}

TEST_MAIN(CASE(counts_on_one_cpu_and_says_how_long), CASE(an_uncounted_event_warns_once),
          CASE(asking_for_coverage_or_silence_ends_the_warning), CASE(multiplexes_100_software_events))
