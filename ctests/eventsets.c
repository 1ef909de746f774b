/* Making, filling and emptying sets, and counting with them, on software events. */
#include <stdlib.h>

#include "support/scenes.h"

static void counts_each_fresh_page(void)
{
    int set = SET_OF(FAULTS);
    long long faults;

    CHECK_OK(PAPI_start(set));
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(faults, 1000, 1000 + FEW_FAULTS);
}

static void every_member_counts_on_every_start(void)
{
    int set = SET_OF("perf::TASK-CLOCK", FAULTS, "perf::MINOR-FAULTS", "perf::FAULTS");
    long long values[4];

    for (int round = 0; round < 6; round++) {
        CHECK_OK(PAPI_start(set));
        touch_pages(100);
        CHECK_OK(PAPI_stop(set, values));
        CHECK(values[0] > 0);
        for (int i = 1; i < 4; i++)
            CHECK_RANGE(values[i], 100, 100 + FEW_FAULTS);
    }
}

static void read_accum_reset_and_write_move_the_zero(void)
{
    int set = SET_OF(FAULTS);
    long long value, total = 5000, cycles, before = PAPI_get_real_cyc();

    CHECK_OK(PAPI_start(set));
    touch_pages(300);
    CHECK_OK(PAPI_read_ts(set, &value, &cycles));
    CHECK_RANGE(value, 300, 300 + FEW_FAULTS);
    CHECK_RANGE(cycles, before, PAPI_get_real_cyc());
    CHECK_OK(PAPI_accum(set, &total));
    CHECK_RANGE(total, 5300, 5300 + FEW_FAULTS);
    touch_pages(400);
    CHECK_OK(PAPI_reset(set));
    CHECK_OK(PAPI_read(set, &value));
    CHECK_RANGE(value, 0, FEW_FAULTS);
    CHECK_OK(PAPI_write(set, &(long long){7000}));
    touch_pages(500);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_RANGE(value, 7500, 7500 + FEW_FAULTS);
    CHECK_OK(PAPI_start(set));
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_RANGE(value, 0, FEW_FAULTS);
}

static void a_stopped_set_keeps_its_values_through_a_change(void)
{
    int set = SET_OF("perf::TASK-CLOCK", FAULTS);
    long long stopped[2], later[2];

    CHECK_OK(PAPI_start(set));
    touch_pages(300);
    CHECK_OK(PAPI_stop(set, stopped));
    touch_pages(300);
    CHECK_OK(PAPI_remove_named_event(set, "perf::TASK-CLOCK"));
    CHECK_OK(PAPI_read(set, later));
    CHECK_EQ(later[0], stopped[1]);
    CHECK_OK(PAPI_reset(set));
    CHECK_OK(PAPI_read(set, later));
    CHECK_EQ(later[0], 0);
}

static void lists_and_removes_in_order(void)
{
    int set = SET_OF("perf::TASK-CLOCK", FAULTS, "perf::CPU-CLOCK"), codes[3] = {0}, count = 2;

    CHECK_OK(PAPI_list_events(set, codes, &count));
    CHECK(count == 2 && codes[1] == code_of(FAULTS) && codes[2] == 0);
    CHECK_OK(PAPI_remove_events(set, codes, 2));
    CHECK_EQ(PAPI_remove_event(set, codes[0]), PAPI_EINVAL);
    count = 0;
    CHECK_OK(PAPI_list_events(set, NULL, &count));
    CHECK_EQ(count, 1);
    CHECK_OK(PAPI_list_events(set, codes, &count));
    CHECK_EQ(codes[0], code_of("perf::CPU-CLOCK"));
}

static void add_events_says_how_far_it_got(void)
{
    int set = SET_OF("perf::TASK-CLOCK");
    int codes[] = {code_of(FAULTS), code_of("perf::CPU-CLOCK"), code_of(FAULTS), code_of("perf::MINOR-FAULTS")};

    CHECK_EQ(PAPI_add_events(set, codes, 4), 2);
    CHECK_REASON("in the set already");
    CHECK_EQ(PAPI_num_events(set), 3);
    CHECK_EQ(PAPI_add_events(set, codes, 4), PAPI_ECNFLCT);
    CHECK_EQ(PAPI_add_named_event(set, "NO_SUCH_EVENT"), PAPI_ENOEVNT);
}

static void handles_are_small_and_descriptors_come_back(void)
{
    init_library();
    int before = open_descriptors(), first = SET_OF(FAULTS), second = SET_OF(FAULTS), state;

    CHECK(first == 0 && second == 1);
    CHECK_EQ(PAPI_get_eventset_component(first), 0);
    CHECK_EQ(PAPI_destroy_eventset(&first), PAPI_EINVAL);
    CHECK_OK(PAPI_set_multiplex(first));
    CHECK_OK(PAPI_cleanup_eventset(first));
    CHECK_OK(PAPI_state(first, &state));
    CHECK_EQ(state, PAPI_STOPPED);
    CHECK_EQ(PAPI_get_eventset_component(first), PAPI_ENOCMP);
    CHECK_OK(PAPI_destroy_eventset(&first));
    CHECK_EQ(first, PAPI_NULL);
    CHECK_EQ(SET_OF(FAULTS), 0);
    PAPI_shutdown();
    CHECK_EQ(open_descriptors(), before);
}

static void sets_nest_in_either_order(void)
{
    int older = SET_OF(FAULTS), newer = SET_OF(FAULTS);
    long long inner, outer;

    CHECK_OK(PAPI_start(newer));
    touch_pages(1000);
    CHECK_OK(PAPI_start(older));
    touch_pages(500);
    CHECK_OK(PAPI_stop(older, &inner));
    CHECK_OK(PAPI_stop(newer, &outer));
    CHECK_RANGE(inner, 500, 500 + FEW_FAULTS);
    CHECK_RANGE(outer, 1500, 1520 + 2 * FEW_FAULTS);
}

TEST_MAIN(CASE(counts_each_fresh_page), CASE(every_member_counts_on_every_start),
          CASE(read_accum_reset_and_write_move_the_zero), CASE(a_stopped_set_keeps_its_values_through_a_change),
          CASE(lists_and_removes_in_order), CASE(add_events_says_how_far_it_got),
          CASE(handles_are_small_and_descriptors_come_back), CASE(sets_nest_in_either_order))
