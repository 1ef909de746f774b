/* What the library promises on every machine. */
#include <string.h>

#include "sim/contract/platform.h"
#include "sim/support/sets.h"

enum { FEW = 200, LONGER_THAN_A_CODE = 15 };

#define CHECK_ABOUT(value, expected) CHECK_RANGE(value, (expected)*99 / 100, (expected)*101 / 100)

static void the_library_starts_and_restarts(void)
{
    for (int round = 0; round < 2; round++) {
        CHECK_EQ(PAPI_num_events(empty_set()), 0);
        CHECK_EQ(strcmp(PAPI_get_component_info(0)->name, "perf_event"), 0);
        CHECK_RANGE(PAPI_get_hardware_info()->cpu_max_mhz, 1, 100000);
        PAPI_shutdown();
    }
}

static void a_component_that_is_off_says_why(void)
{
    init_library();
    for (int i = 0; i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *info = PAPI_get_component_info(i);

        CHECK(!info->disabled || strlen(info->disabled_reason) > LONGER_THAN_A_CODE);
        CHECK(!info->partially_disabled || strlen(info->partially_disabled_reason) > LONGER_THAN_A_CODE);
    }
}

static bool listed_as_available(int wanted)
{
    int code = PAPI_PRESET_MASK;

    CHECK_OK(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    if (code == wanted)
        return PAPI_query_event(code) == PAPI_OK;
    while (code != wanted && PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL) == PAPI_OK)
        continue;
    return code == wanted;
}

static void query_listing_and_add_agree(void)
{
    static PAPI_event_info_t info;
    int set = empty_set(), code = PAPI_PRESET_MASK, presets = 0;

    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&code, step) == PAPI_OK; step = PAPI_ENUM_EVENTS, presets++) {
        bool available = PAPI_query_event(code) == PAPI_OK;

        CHECK(available || strlen(PAPIX_last_error()) > LONGER_THAN_A_CODE);
        CHECK_OK(PAPI_get_event_info(code, &info));
        check_equal(__FILE__, __LINE__, info.symbol, info.count > 0, available);
        check_equal(__FILE__, __LINE__, info.symbol, listed_as_available(code), available);
        check_equal(__FILE__, __LINE__, info.symbol, PAPI_add_event(set, code) == PAPI_OK, available);
        CHECK_OK(PAPI_cleanup_eventset(set));
    }
    CHECK_EQ(presets, PAPI_END_idx);
}

static void the_native_walk_ends(void)
{
    CHECK_RANGE(times_listed("perf_event", ""), 1, 100000);
}

static void nothing_is_offered_where_nothing_counts(void)
{
    refusal_of(FAULTS);
    CHECK(strlen(PAPIX_last_error()) > LONGER_THAN_A_CODE);
    refusal_of("PAPI_TOT_INS");
    CHECK(PAPI_get_component_info(0)->disabled);
}

static void software_events_count_from_each_baseline(void)
{
    int set = FILLED_SET("perf::TASK-CLOCK", FAULTS);
    long long values[2], sums[2] = {0};

    for (int round = 0; round < 2; round++) {
        cause_faults(1000);
        CHECK_OK(PAPI_start(set));
        cause_faults(2000);
        CHECK_OK(PAPI_read(set, values));
        CHECK_RANGE(values[1], 2000, 2000 + FEW);
        CHECK_OK(PAPI_reset(set));
        cause_faults(1000);
        CHECK_OK(PAPI_accum(set, sums));
        cause_faults(500);
        CHECK_OK(PAPI_stop(set, values));
        CHECK_RANGE(values[1], 500, 500 + FEW);
    }
    CHECK_RANGE(sums[1], 2000, 2000 + FEW);
    CHECK(sums[0] > 0);
    CHECK_EQ(coverage_of(set, 1), 1000);
}

static void inherited_sets_count_new_threads(void)
{
    int set = FILLED_SET("perf::TASK-CLOCK", FAULTS);
    long long values[2];

    CHECK_OK(inherit_all(set));
    for (int round = 0; round < 3; round++) {
        CHECK_OK(PAPI_start(set));
        cause_faults_in_new_thread(5000);
        CHECK_OK(PAPI_stop(set, values));
        CHECK_RANGE(values[1], 5000, 6000);
    }
}

static void attaching_to_an_ended_process_changes_nothing(void)
{
    int set = FILLED_SET(FAULTS);
    long long value;

    CHECK(PAPI_attach(set, (unsigned long)ended_process()) < 0);
    CHECK_OK(PAPI_start(set));
    cause_faults(1000);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_RANGE(value, 1000, 1000 + FEW);
}

static void context_switches_count_or_are_refused(void)
{
    int set = empty_set();
    long long value;

    if (PAPI_add_named_event(set, "perf::CONTEXT-SWITCHES") != PAPI_OK) {
        CHECK_REASON("perf_event_paranoid");
        return;
    }
    CHECK_OK(PAPI_start(set));
    cause_switches(20);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_RANGE(value, 10, 1000);
}

static volatile sig_atomic_t overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    long long value;

    (void)address, (void)context;
    overflows += vector && PAPI_read(set, &value) == PAPI_OK && value >= 1000;
}

static void overflow_comes_once_a_period(void)
{
    int set = FILLED_SET(FAULTS);
    long long faults;

    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 1000, 0, count_overflow));
    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 21; i++)
        cause_faults(250);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK(faults >= 5250);
    CHECK_RANGE(overflows, (faults - FEW) / 1000, faults / 1000);
}

static void instructions_and_cycles_count(void)
{
    int set = FILLED_SET("PAPI_TOT_INS", "PAPI_TOT_CYC", FAULTS);
    long long values[3];

    CHECK(PAPI_num_cmp_hwctrs(0) >= 2);
    CHECK_OK(PAPI_start(set));
    execute(10 * MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_ABOUT(values[0], 10 * MILLION);
    CHECK(values[1] > MILLION);
}

static void sets_never_share_a_counter_silently(void)
{
    int sets[40], started = 0;
    long long values[2];

    for (; started < 40; started++) {
        int status = PAPI_add_named_event(sets[started] = empty_set(), "PAPI_TOT_INS");

        if (status == PAPI_OK)
            status = PAPI_add_named_event(sets[started], "PAPI_TOT_CYC");
        if (status == PAPI_OK)
            status = PAPI_start(sets[started]);
        if (status != PAPI_OK) {
            CHECK_EQ(status, PAPI_ECNFLCT);
            break;
        }
    }
    CHECK_RANGE(started, 1, 39);
    for (int i = 0; i < started; i++)
        CHECK_OK(PAPI_reset(sets[i]));
    execute(40 * MILLION);
    while (started-- > 0) {
        CHECK_OK(PAPI_stop(sets[started], values));
        /* The emulated RISC-V PMU counts an event on only one counter at a time. */
        if (!is_risc_v || started == 0)
            CHECK_ABOUT(values[0], 40 * MILLION);
    }
}

CONTRACTS({ANYWHERE, CASE(the_library_starts_and_restarts)}, {ANYWHERE, CASE(a_component_that_is_off_says_why)},
          {ANYWHERE, CASE(query_listing_and_add_agree)}, {SOFTWARE, CASE(the_native_walk_ends)},
          {NOTHING, CASE(nothing_is_offered_where_nothing_counts)},
          {SOFTWARE, CASE(software_events_count_from_each_baseline)},
          {SOFTWARE, CASE(inherited_sets_count_new_threads)},
          {SOFTWARE, CASE(attaching_to_an_ended_process_changes_nothing)},
          {SOFTWARE, CASE(context_switches_count_or_are_refused)}, {SOFTWARE, CASE(overflow_comes_once_a_period)},
          {HARDWARE, CASE(instructions_and_cycles_count)}, {HARDWARE, CASE(sets_never_share_a_counter_silently)});
