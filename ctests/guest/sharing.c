/* More events than counters: refusals, multiplexing, overflow and permission, on a PMU of six counters and one for
 * cycles. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "support/scenes.h"

/* Each has an encoding of its own. The first six count instructions, and all count user mode but the third and sixth.
 */
static const char *const distinct[] = {
    "INST_RETIRED:u=1",           "INST_RETIRED:u=1:k=1",   "INST_RETIRED:k=1", "perf::INSTRUCTIONS:u=1",
    "perf::INSTRUCTIONS:u=1:k=1", "perf::INSTRUCTIONS:k=1", "CPU_CYCLES:u=1",   "CPU_CYCLES:u=1:k=1",
    "perf::CYCLES:u=1",           "perf::CYCLES:u=1:k=1",
};

static int set_of_first(int count, bool multiplex)
{
    int set = PAPI_NULL;

    need_emulator();
    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    if (multiplex)
        CHECK_OK(PAPI_set_multiplex(set));
    for (int i = 0; i < count; i++)
        CHECK_OK(PAPI_add_named_event(set, distinct[i]));
    return set;
}

static void check_counts(int set)
{
    long long values[10];

    CHECK_OK(PAPI_start(set));
    run_instructions(1000000);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], 1000000, 1002000);
}

static void one_event_too_many_is_refused(void)
{
    int set = set_of_first(6, false);

    /* The kernel accepts a seventh instruction counter, and never runs the group. */
    CHECK_EQ(PAPI_add_named_event(set, "INST_RETIRED:u:h"), PAPI_ECNFLCT);
    CHECK_REASON("PAPI_set_multiplex");
    check_counts(set);
    CHECK_OK(PAPI_add_named_event(set, "PAPI_TOT_INS"));
    CHECK_OK(PAPI_add_named_event(set, distinct[6]));
    CHECK_EQ(PAPI_add_named_event(set, distinct[7]), PAPI_ECNFLCT);
    CHECK_REASON("7 counters");
    CHECK_EQ(PAPI_num_events(set), 8);
    check_counts(set);
    CHECK_OK(PAPI_set_multiplex(set));
    CHECK_OK(PAPI_add_named_event(set, distinct[7]));
}

static void an_inherited_set_must_fit_too(void)
{
    int set = set_of_first(6, false);

    CHECK_OK(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    CHECK_EQ(PAPI_add_named_event(set, "INST_RETIRED:u:h"), PAPI_ECNFLCT);
    check_counts(set);
}

static void a_start_never_pushes_a_running_set_off(void)
{
    int sets[] = {set_of_first(4, false), set_of_first(4, false)};
    long long values[4];

    for (int first = 1; first >= 0; first--) {
        CHECK_OK(PAPI_start(sets[first]));
        run_instructions(1000000);
        CHECK_EQ(PAPI_start(sets[!first]), PAPI_ECNFLCT);
        run_instructions(1000000);
        CHECK_OK(PAPI_stop(sets[first], values));
        CHECK_RANGE(values[0], 2000000, 2200000);
        check_counts(sets[!first]);
    }
}

static void ten_multiplexed_events_are_within_one_percent(void)
{
    int set = set_of_first(10, true);
    long long values[10];
    double coverage[10];

    CHECK_OK(PAPI_start(set));
    for (int round = 0; round < 2; round++) {
        run_instructions(400000000);
        CHECK_OK(PAPIX_read_coverage(set, coverage));
        CHECK_OK(PAPI_read(set, values));
        for (int i = 0; i < 10; i++) {
            bool kernel_only = i == 2 || i == 5;

            CHECK_RANGE(values[i], kernel_only ? 1 : 396000000, kernel_only ? 4000000 : 404000000);
            CHECK(coverage[i] > 0.3 && coverage[i] <= 1);
        }
        CHECK_OK(PAPI_reset(set));
    }
}

static void short_intervals_are_never_negative(void)
{
    char path[] = "/tmp/eventsXXXXXX";
    static const char rows[] = "EVENT,DIFFERENCE,DERIVED_SUB,INST_RETIRED:u=1,CPU_CYCLES:u=1:k=1\n";
    int set = set_of_first(10, true), file = mkstemp(path), uncounted = 0;
    long long values[11];
    double coverage[11];

    CHECK_EQ(write(file, rows, strlen(rows)), strlen(rows));
    CHECK_OK(PAPI_set_opt(PAPI_USER_EVENTS_FILE, &(PAPI_option_t){.events_file = path}));
    unlink(path);
    CHECK_OK(PAPI_add_named_event(set, "DIFFERENCE"));
    capture_errors();
    CHECK_OK(PAPI_start(set));
    for (int round = 0; round < 200; round++) {
        memset(values, 0, sizeof values);
        run_instructions(1000LL * round);
        CHECK_OK(PAPI_accum(set, values));
        for (int i = 0; i < 11; i++)
            CHECK(values[i] >= 0);
    }
    CHECK_CONTAINS(captured_errors(), "never got a counter");
    CHECK_OK(PAPIX_read_coverage(set, coverage));
    for (int i = 0; i < 11; i++)
        uncounted += coverage[i] == 0;
    CHECK(uncounted > 0);
}

static volatile int signals;

static void count_signal(int set, void *address, long long vector, void *context)
{
    long long cycles;

    (void)address, (void)context;
    signals += vector == 1 && PAPI_read(set, &cycles) == PAPI_OK && cycles >= (signals + 1) * 1000000LL - 1000;
}

static void cycles_overflow_once_a_period(void)
{
    need_any_emulator();
    int set = SET_OF("PAPI_TOT_CYC");
    long long cycles;

    CHECK_OK(PAPI_overflow(set, PAPI_TOT_CYC, 1000000, 0, count_signal));
    /* QEMU's RISC-V delays the first overflow of a counter that has counted without a period, as in the trials. */
    for (int round = 0; round < 2; round++) {
        signals = 0;
        CHECK_OK(PAPI_start(set));
        run_instructions(round ? 100000000 : 10000000);
        CHECK_OK(PAPI_stop(set, &cycles));
    }
    CHECK_RANGE(cycles, 100000000, kernel_can(CAN_TELL_MODES_APART) ? 100100000 : 103000000);
    CHECK_RANGE(signals, cycles / 1000000 - 1, cycles / 1000000 + 1);
}

static void a_profile_puts_its_hits_in_the_loop(void)
{
    unsigned buckets[16] = {0}, hits = 0;

    need_emulator();
    int set = SET_OF("PAPI_TOT_CYC");
    for (int flags = 0; flags <= PAPI_PROFIL_FORCE_SW; flags += PAPI_PROFIL_FORCE_SW) {
        CHECK_OK(PAPI_profil(buckets, sizeof buckets, (vptr_t)(uintptr_t)run_instructions, 0x8000, set, PAPI_TOT_CYC,
                             10000000, flags | PAPI_PROFIL_BUCKET_32));
        CHECK_OK(PAPI_start(set));
        run_instructions(209000000);
        CHECK_OK(PAPI_stop(set, NULL));
    }
    for (int i = 0; i < 16; i++)
        hits += buckets[i];
    CHECK_EQ(hits, 40);
}

static void a_refusal_names_the_setting(void)
{
    int set = PAPI_NULL;

    need_emulator();
    FILE *setting = fopen("/proc/sys/kernel/perf_event_paranoid", "w");
    CHECK(setting && fputs("3", setting) >= 0 && fclose(setting) == 0);
    CHECK_EQ(setuid(1000), 0);
    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_EQ(PAPI_add_event(set, PAPI_TOT_INS), PAPI_EPERM);
    CHECK_REASON("perf_event_paranoid is 3 and must be 2 or less");
    CHECK_EQ(PAPI_add_named_event(set, FAULTS), PAPI_EPERM);
    CHECK_CONTAINS(PAPI_get_component_info(0)->disabled_reason, "CAP_SYS_ADMIN");
}

static volatile long progress;

static void check_headway(int set, void *address, long long vector, void *context)
{
    static long seen, in_one_place;

    (void)set, (void)address, (void)vector, (void)context;
    in_one_place = progress == seen ? in_one_place + 1 : 0;
    seen = progress;
    CHECK(in_one_place < 500);
}

static void a_period_of_one_cycle_still_lets_the_program_run(void)
{
    need_any_emulator();
    int set = SET_OF("PAPI_TOT_CYC");

    capture_errors();
    CHECK_OK(PAPI_overflow(set, PAPI_TOT_CYC, 1, 0, check_headway));
    CHECK_OK(PAPI_start(set));
    while (progress < 100)
        progress++;
    CHECK_OK(PAPI_stop(set, NULL));
}

static void count_silently(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void a_count_that_the_kernel_throttled_is_marked(void)
{
    PAPIX_reading_t reading = {.size = sizeof reading};
    sigset_t all;

    need_emulator();
    int set = SET_OF("PAPI_TOT_CYC");
    CHECK_OK(PAPI_overflow(set, PAPI_TOT_CYC, 2000, 0, count_silently));
    sigfillset(&all);
    CHECK_OK(PAPI_start(set));
    CHECK_OK(sigprocmask(SIG_BLOCK, &all, NULL));
    run_instructions(100000);
    CHECK_OK(PAPIX_read_raw(set, &reading));
    CHECK_EQ(reading.flags, 0);
    /* Often enough that no record is overwritten. */
    for (int i = 0; i < 100 && !reading.flags; i++) {
        run_instructions(200000);
        CHECK_OK(PAPIX_read_raw(set, &reading));
    }
    CHECK_EQ(reading.flags, PAPIX_READING_THROTTLED);
}

static void a_lost_set_keeps_what_it_had_counted(void)
{
    PAPIX_reading_t readings[2] = {{.size = sizeof *readings}};

    need_emulator();
    int sets[] = {SET_OF("PAPI_TOT_INS"), SET_OF("PAPI_TOT_INS", FAULTS)};
    CHECK(PAPI_start(sets[0]) == PAPI_OK && PAPI_start(sets[1]) == PAPI_OK);
    run_instructions(5000000);
    for (int i = 0; i < 6; i++) {
        struct perf_event_attr rival = {.size = sizeof rival, .pinned = 1, .config = PERF_COUNT_HW_INSTRUCTIONS};

        CHECK(syscall(SYS_perf_event_open, &rival, -1, 0, -1, 0) >= 0);
    }
    run_instructions(5000000);
    for (int i = 0; i < 2; i++) {
        CHECK_EQ(PAPI_stop(sets[i], NULL), PAPI_ECLOST);
        CHECK_OK(PAPIX_read_raw(sets[i], readings));
        CHECK_EQ(readings[0].flags, PAPIX_READING_INTERRUPTED);
        CHECK_RANGE(readings[0].count, 5000000, 5100000);
    }
}

/* On RISC-V a second counter of one event stays at 0, so the two have none in common. */
static void multiplexed_events_that_all_fit_are_exact(void)
{
    long long values[2];
    double coverage[2];

    need_any_emulator();
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
    CHECK_OK(PAPI_set_multiplex(set));
    CHECK_OK(PAPI_start(set));
    run_instructions(20000000);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_OK(PAPIX_read_coverage(set, coverage));
    CHECK(coverage[0] == 1 && coverage[1] == 1);
    CHECK_RANGE(values[0], 20000000, 20200000);
}

TEST_MAIN(CASE(one_event_too_many_is_refused), CASE(an_inherited_set_must_fit_too),
          CASE(a_start_never_pushes_a_running_set_off), CASE(ten_multiplexed_events_are_within_one_percent),
          CASE(short_intervals_are_never_negative), CASE(cycles_overflow_once_a_period),
          CASE(a_profile_puts_its_hits_in_the_loop), CASE(a_refusal_names_the_setting),
          CASE(a_period_of_one_cycle_still_lets_the_program_run), CASE(a_count_that_the_kernel_throttled_is_marked),
          CASE(a_lost_set_keeps_what_it_had_counted), CASE(multiplexed_events_that_all_fit_are_exact))
