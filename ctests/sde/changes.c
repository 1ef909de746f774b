/* Counters that come and go while sets hold them. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sde/library.h"

static void an_event_may_be_added_before_it_is_registered(void)
{
    long long variable = 0;
    int set = started(FILLED_SET(EVENT("late")));

    capture_errors();
    CHECK_EQ(value_at(set, 0), -1);
    CHECK_CONTAINS(captured_errors(), "sde:::lib::late was not counted");
    CHECK_EQ(coverage_of(set, 0), 0);
    CHECK_EQ(PAPI_query_named_event(EVENT("late")), PAPI_ENOEVNT);
    CHECK_REASON("nothing in this process has registered");
    offer("late", PAPI_SDE_DELTA, &variable);
    variable += 1000;
    CHECK_EQ(value_at(set, 0), 1000);
    CHECK_EQ(coverage_of(set, 0), 1000);
    CHECK_OK(PAPI_query_named_event(EVENT("late")));
}

static void a_type_that_came_late_is_never_misread(void)
{
    double seconds = 0;
    long long sums[2] = {0};
    int set = started(FILLED_SET(EVENT("seconds")));

    CHECK_OK(papi_sde_register_counter(LIB, "seconds", PAPI_SDE_RW, PAPI_SDE_double, &seconds));
    seconds = 2.5;
    CHECK(as_double(value_at(set, 0)) == 2.5);
    CHECK_EQ(info_of(EVENT("seconds"))->data_type, PAPI_DATATYPE_FP64);
    CHECK_EQ(PAPI_accum(set, sums), PAPI_EINVAL);
    CHECK_REASON("add it again");
    CHECK_EQ(PAPI_write(set, sums), PAPI_EINVAL);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_OK(PAPI_add_named_event(set, EVENT("other")));
    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 2; i++) {
        seconds += 1;
        CHECK_OK(PAPI_accum(set, sums));
    }
    CHECK(as_double(sums[0]) == 2 && sums[1] == 0);
}

static void an_unregistered_counter_is_an_error(void)
{
    long long *variable = calloc(1, sizeof *variable), other = 0, again = 0, values[2];

    offer("gone", PAPI_SDE_DELTA, variable);
    offer("other", PAPI_SDE_DELTA, &other);
    int set = started(FILLED_SET(EVENT("gone"), EVENT("other")));
    *variable = 5;
    CHECK_EQ(value_at(set, 0), 5);
    CHECK_OK(papi_sde_unregister_counter(LIB, "gone"));
    free(variable);
    CHECK_EQ(PAPI_read(set, values), PAPI_ENOEVNT);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_TARGET_GONE);
    CHECK(flags_at(set, 0) == PAPIX_READING_LOST && flags_at(set, 1) == 0);
    offer("gone", PAPI_SDE_DELTA, &again);
    again = 2;
    CHECK(value_at(set, 0) == 7 && flags_at(set, 0) == PAPIX_READING_INTERRUPTED);
    CHECK_OK(PAPI_reset(set));
    CHECK(value_at(set, 0) == 0 && flags_at(set, 0) == 0);
    CHECK_OK(papi_sde_shutdown(LIB));
    CHECK_EQ(PAPI_stop(set, values), PAPI_ENOEVNT);
    CHECK_OK(PAPI_cleanup_eventset(set));
}

static void a_group_with_no_member_left_has_no_value(void)
{
    long long depth = 7, value;

    offer("depth", PAPI_SDE_INSTANT, &depth);
    CHECK_OK(papi_sde_add_counter_to_group(LIB, "depth", "least", PAPI_SDE_MIN));
    int set = started(FILLED_SET(EVENT("least")));
    CHECK_EQ(value_at(set, 0), 7);
    CHECK_OK(papi_sde_unregister_counter(LIB, "depth"));
    CHECK_EQ(PAPI_read(set, &value), PAPI_ENOEVNT);
    CHECK_EQ(flags_at(set, 0), PAPIX_READING_LOST);
    CHECK_OK(PAPI_reset(set));
    CHECK_EQ(value_at(set, 0), -1);
    CHECK_EQ(coverage_of(set, 0), 0);
    offer("depth", PAPI_SDE_INSTANT, &depth);
    CHECK_EQ(value_at(set, 0), 7);
}

static void a_group_follows_its_members(void)
{
    enum { MANY = 3000 };
    static long long parts[MANY];
    long long first = 9;
    char name[32];

    offer("first", PAPI_SDE_DELTA, &first);
    CHECK_OK(papi_sde_add_counter_to_group(LIB, "first", "all", PAPI_SDE_SUM));
    int set = started(FILLED_SET(EVENT("all")));
    first += 4;
    for (int i = 0; i < MANY; parts[i++]++) {
        snprintf(name, sizeof name, "part %d", i);
        offer(name, PAPI_SDE_DELTA, &parts[i]);
        CHECK_OK(papi_sde_add_counter_to_group(LIB, name, "all", PAPI_SDE_SUM));
    }
    CHECK_EQ(value_at(set, 0), MANY + 4);
    capture_errors();
    CHECK_OK(papi_sde_unregister_counter(LIB, "first"));
    CHECK_EQ(value_at(set, 0), MANY + 4);
    CHECK_CONTAINS(captured_errors(), "sde:::lib::all is too low");
    CHECK_OK(PAPI_accum(set, &(long long){0}));
    CHECK(value_at(set, 0) == 0 && flags_at(set, 0) == 0);
}

static atomic_bool has_finished;

static void *come_and_go(void *unused)
{
    for (int i = 0; i < 500; i++) {
        long long *variable = malloc(sizeof *variable);

        *variable = 42;
        offer("level", PAPI_SDE_INSTANT, variable);
        CHECK_OK(papi_sde_unregister_counter(LIB, "level"));
        *variable = 13;
        free(variable);
    }
    has_finished = true;
    return unused;
}

static void a_variable_is_not_read_once_it_is_unregistered(void)
{
    int set = started(FILLED_SET(EVENT("level")));
    long long value;
    pthread_t thread;

    CHECK_EQ(coverage_of(set, 0), 0);
    CHECK_OK(pthread_create(&thread, NULL, come_and_go, NULL));
    while (!has_finished) {
        int status = PAPI_read(set, &value);

        CHECK(status == PAPI_ENOEVNT || (status == PAPI_OK && (value == 42 || value == -1)));
    }
    CHECK_OK(pthread_join(thread, NULL));
}

static long long read_own_set(void *set)
{
    return PAPI_read(*(int *)set, &(long long){0});
}

static void a_callback_may_call_the_library(void)
{
    int set = FILLED_SET(EVENT("nosy"));

    CHECK_OK(papi_sde_register_counter_cb(LIB, "nosy", PAPI_SDE_INSTANT, PAPI_SDE_long_long, read_own_set, &set));
    CHECK_EQ(value_at(started(set), 0), PAPI_ECNFLCT);
}

static void counters_outlive_shutdown_and_fork(void)
{
    void *counter = created("steps", PAPI_SDE_DELTA);

    started(FILLED_SET(EVENT("steps")));
    PAPI_shutdown();
    int set = started(FILLED_SET(EVENT("steps")));
    pid_t child = fork();
    if (child == 0)
        set = started(FILLED_SET(EVENT("steps")));
    CHECK_OK(papi_sde_inc_counter(counter, 6));
    CHECK_EQ(value_at(set, 0), 6);
    if (child == 0)
        _exit(0);
    check_child(child);
}

TEST_MAIN(CASE(an_event_may_be_added_before_it_is_registered), CASE(a_type_that_came_late_is_never_misread),
          CASE(an_unregistered_counter_is_an_error), CASE(a_group_follows_its_members),
          CASE(a_group_with_no_member_left_has_no_value), CASE(a_variable_is_not_read_once_it_is_unregistered),
          CASE(a_callback_may_call_the_library), CASE(counters_outlive_shutdown_and_fork))
