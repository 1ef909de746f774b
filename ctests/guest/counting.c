/* Exact counts. These run on every emulated CPU, with user-space reads on and off. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scenes.h"

enum { OVERHEAD = 300, LOOP = 2000000 };

/* Not SET_OF, which would skip the case: these must count on every one of the CPUs. */
static int both_presets(void)
{
    int set = PAPI_NULL;

    need_any_emulator();
    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_OK(PAPI_add_events(set, (int[]){PAPI_TOT_INS, PAPI_TOT_CYC}, 2));
    return set;
}

static void check_loop(int set)
{
    /* Otherwise the system calls and the timer's ticks are counted too. */
    bool is_exact = kernel_can(CAN_TELL_MODES_APART);
    long long values[2];

    /* The first round also binds the calls' symbols. */
    for (long long length = 2; length <= 10LL * LOOP; length *= 10) {
        int started = PAPI_start(set);
        run_instructions(length);
        int stopped = PAPI_stop(set, values);

        CHECK(started == PAPI_OK && stopped == PAPI_OK);
        for (int i = 0; i < 2 && length > 2; i++)
            CHECK_RANGE(values[i], length, length + (is_exact ? OVERHEAD : 30000 + length / 100));
    }
}

static void counts_a_loop_exactly(void)
{
    check_loop(both_presets());
}

static void reads_in_user_space_unless_told_not_to(void)
{
    need_emulator();
    both_presets();
    CHECK_EQ(PAPI_get_component_info(0)->fast_counter_read, kernel_can(CAN_READ_IN_USER_SPACE));
    PAPI_shutdown();
    setenv("PAPI_FAST_READ", "0", 1);
    check_loop(both_presets());
    CHECK_EQ(PAPI_get_component_info(0)->fast_counter_read, 0);
}

static void every_available_preset_counts(void)
{
    need_emulator();
    int set = both_presets(), available = 0;
    long long value;

    for (int code = PAPI_L1_DCM; code < PAPI_END; code++) {
        CHECK_OK(PAPI_cleanup_eventset(set));
        if (PAPI_query_event(code) != PAPI_OK)
            continue;
        available++;
        CHECK_OK(PAPI_add_event(set, code));
        CHECK_OK(PAPI_start(set));
        burn(1);
        CHECK_OK(PAPI_stop(set, &value));
        CHECK(value > 0);
    }
    CHECK(available >= 2);
}

static void the_kernels_own_names_count_exactly(void)
{
    static const char *const pairs[][2] = {{"armv8_pmuv3/inst_retired/", "armv8_pmuv3/event=0x11/u"},
                                           {"r8", "CPU_CYCLES"},
                                           {"perf::INSTRUCTIONS", "perf::CYCLES"}};

    need_emulator();
    int set = both_presets();
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        CHECK_OK(PAPI_cleanup_eventset(set));
        CHECK_OK(PAPI_add_named_event(set, pairs[i][0]));
        CHECK_OK(PAPI_add_named_event(set, pairs[i][1]));
        check_loop(set);
    }
}

static void an_event_that_the_core_lacks_is_refused(void)
{
    static const char *const lacking[] = {
        "PAPI_L1_DCM", "r3", "r70", "r24", "perf::BRANCH-MISSES", "perf::STALLED-CYCLES-BACKEND"};

    need_emulator();
    int set = both_presets();
    for (size_t i = 0; i < sizeof lacking / sizeof *lacking; i++) {
        CHECK_EQ(PAPI_add_named_event(set, lacking[i]), PAPI_ENOEVNT);
        CHECK_REASON("not implemented by this CPU");
    }
    check_loop(set);
}

TEST_MAIN(CASE(counts_a_loop_exactly), CASE(reads_in_user_space_unless_told_not_to),
          CASE(every_available_preset_counts), CASE(the_kernels_own_names_count_exactly),
          CASE(an_event_that_the_core_lacks_is_refused))
