/* The ways in which a count can fall short, none of which may pass for an exact one. */
#include <signal.h>

#include "sim/kernel/scheduler.h"
#include "sim/support/measure.h"

static volatile sig_atomic_t overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
}

static PAPIX_reading_t reading_of(int set, int position)
{
    PAPIX_reading_t readings[16] = {{.size = sizeof *readings}};

    CHECK_OK(PAPIX_read_raw(set, readings));
    return readings[position];
}

static void work_with_signals_blocked(long long instructions)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    sim_work(instructions);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void lose_counters_for(long long instructions)
{
    sim.counters_held = 8;
    sim_work(instructions);
    sim.counters_held = 0;
}

static void what_was_counted_before_a_loss_is_kept(void)
{
    long long values[2] = {0};

    sim_boot("unknown-cpu");
    int set = FILLED_SET("r0124", FAULTS);
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    lose_counters_for(MILLION);
    sim_work(MILLION);
    CHECK_EQ(PAPI_accum(set, values), PAPI_ECLOST);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_COUNTERS_TAKEN);
    for (int stopped = 0; stopped < 2; stopped++) {
        CHECK_EQ(reading_of(set, 0).count, PER_MILLION(SIM_OTHER_EVENTS));
        CHECK_EQ(reading_of(set, 1).count, PER_MILLION(SIM_FAULTS));
        CHECK_EQ(reading_of(set, 1).flags, PAPIX_READING_INTERRUPTED);
        CHECK(stopped || PAPI_stop(set, values) == PAPI_ECLOST);
    }
    sim.page_limit = 0;
    CHECK_EQ(measure(set)[0], PER_MILLION(SIM_OTHER_EVENTS));
    CHECK_EQ(reading_of(set, 0).flags, 0);
    CHECK_OK(PAPI_start(set));
    lose_counters_for(MILLION);
    CHECK(reading_of(set, 0).flags & PAPIX_READING_LOST);
}

static void an_overflow_does_not_revive_a_lost_set(void)
{
    long long value;

    sim_boot("unknown-cpu");
    int clock = FILLED_SET("perf::TASK-CLOCK"), set = FILLED_SET("r0124");
    CHECK_OK(PAPI_overflow(clock, code_of("perf::TASK-CLOCK"), 100000, 0, count_overflow));
    CHECK_OK(PAPI_overflow(set, code_of("r0124"), 100000, 0, count_overflow));
    CHECK_OK(PAPI_start(clock));
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    lose_counters_for(MILLION);
    sim_work(MILLION);
    CHECK_EQ(PAPI_stop(set, &value), PAPI_ECLOST);
    CHECK_OK(PAPI_stop(clock, &value));
    CHECK_EQ(value, 3 * MILLION);
    CHECK_EQ(measure(set)[0], PER_MILLION(SIM_OTHER_EVENTS));
}

static void software_events_do_not_wait_with_inherited_counters(void)
{
    long long values[2];

    sim_boot("unknown-cpu");
    int set = FILLED_SET("r0124", FAULTS);
    CHECK_OK(inherit_all(set));
    CHECK_EQ(coverage_of(set, 0), 1000);
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    lose_counters_for(3 * MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_EQ(values[1], 4 * PER_MILLION(SIM_FAULTS));
    CHECK_EQ(coverage_of(set, 1), 1000);
    CHECK_RANGE(coverage_of(set, 0), 249, 251);
}

static void short_accums_add_up_to_the_long_estimate(void)
{
    long long sums[16] = {0}, expected = 400 * PER_MILLION(SIM_OTHER_EVENTS);

    sim_boot("server");
    int set = empty_set();
    CHECK_OK(multiplex(set));
    CHECK_OK(add_raw_events(set, 8));
    coverage_of(set, 0);
    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 2000; i++) {
        sim_work(MILLION / 5);
        CHECK_OK(PAPI_accum(set, sums));
    }
    /* Only the last wait is still owed. */
    for (int i = 0; i < 8; i++)
        CHECK_RANGE(sums[i], expected * 95 / 100, expected * 1001 / 1000);
    CHECK_OK(PAPI_reset(set));
    sim_work(MILLION);
    for (int i = 0; i < 8; i++)
        CHECK_RANGE(reading_of(set, i).wanted_ns, MILLION, MILLION + 1000);
}

static void check_throttling_is_marked(void)
{
    long long values[2] = {0};

    sim_boot("unknown-cpu");
    capture_errors();
    int set = FILLED_SET("PAPI_TOT_CYC", "PAPI_TOT_INS");
    CHECK_OK(PAPI_overflow(set, PAPI_TOT_INS, 100000, 0, count_overflow));
    CHECK_OK(PAPI_start(set));
    work_with_signals_blocked(4 * MILLION);
    CHECK_OK(PAPI_read(set, (long long[2]){0}));
    CHECK_EQ(captured_errors()[0], '\0');
    sim_scheduler.samples_per_tick = 5;
    work_with_signals_blocked(8 * MILLION);
    sim_scheduler.samples_per_tick = 0;
    CHECK_OK(PAPI_accum(set, values));
    CHECK(values[1] < 9 * MILLION);
    CHECK_CONTAINS(captured_errors(), "throttled");
    sim_work(MILLION);
    CHECK_EQ(reading_of(set, 1).flags, PAPIX_READING_THROTTLED);
    CHECK(coverage_of(set, 0) < 1000 && coverage_of(set, 1) < 1000);
    CHECK_OK(PAPI_reset(set));
    sim_work(MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_EQ(values[1], MILLION);
    CHECK_EQ(coverage_of(set, 1), 1000);
}

static void a_throttled_group_is_marked(void)
{
    check_throttling_is_marked();
}

static void an_event_that_is_throttled_alone_is_marked(void)
{
    sim_scheduler.throttles_alone = true;
    check_throttling_is_marked();
}

static void without_a_ring_a_late_signal_passes_for_throttling(void)
{
    sim_boot("unknown-cpu");
    sim.page_limit = 0;
    int set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(PAPI_overflow(set, PAPI_TOT_INS, 100000, 0, count_overflow));
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    CHECK_EQ(reading_of(set, 0).flags, 0);
    work_with_signals_blocked(MILLION);
    CHECK_EQ(reading_of(set, 0).flags, PAPIX_READING_THROTTLED);
}

static void a_period_in_a_name_is_left_out(void)
{
    sim_boot("ice-lake");
    need_libpfm4_model();
    sim_scheduler.samples_per_tick = 1;
    CHECK_EQ(measure_event("INST_RETIRED:ANY_P:period=2000"), MILLION);
    CHECK_EQ(measure_event("INST_RETIRED:ANY_P:freq=1000"), MILLION);
    CHECK_EQ(sim_scheduler.throttles, 0);
}

static void work_on_a_core_without_a_pmu_is_not_taken_for_counted(void)
{
    long long values[2];

    sim_boot("alder-lake");
    sim_allow_user_reads();
    sim_write("", SIM_PMUS "/cpu_atom/cpus");
    capture_errors();
    int set = FILLED_SET("PAPI_TOT_INS", FAULTS);
    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim.cpu = 8;
    sim_work(MILLION);
    sim.cpu = 0;
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(coverage_of(set, 0), 499, 501);
    CHECK_CONTAINS(captured_errors(), "estimate");
    CHECK_EQ(values[1], 2 * PER_MILLION(SIM_FAULTS));
}

static void a_cpu_that_goes_offline_ends_its_sets(void)
{
    long long values[2];

    sim_boot("server");
    int sets[] = {FILLED_SET("PAPI_TOT_INS"), FILLED_SET("PAPI_TOT_INS", "PAPI_TOT_CYC")};
    for (int i = 0; i < 2; i++) {
        CHECK_OK(attach_to_cpu(sets[i], 1));
        CHECK_OK(PAPI_start(sets[i]));
    }
    sim.cpu = 1;
    sim_work(MILLION);
    sim.cpu = 0;
    sim_take_offline(1);
    sim_work(MILLION);
    for (int i = 0; i < 2; i++) {
        CHECK_EQ(PAPI_read(sets[i], values), PAPI_ECLOST);
        CHECK_REASON("CPU 1 went offline");
        CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_TARGET_GONE);
        CHECK_EQ(reading_of(sets[i], 0).count, MILLION);
        CHECK_EQ(reading_of(sets[i], 0).flags, PAPIX_READING_INTERRUPTED);
        CHECK_EQ(PAPI_stop(sets[i], values), PAPI_ECLOST);
    }
}

TEST_MAIN(CASE(what_was_counted_before_a_loss_is_kept), CASE(an_overflow_does_not_revive_a_lost_set),
          CASE(software_events_do_not_wait_with_inherited_counters), CASE(short_accums_add_up_to_the_long_estimate),
          CASE(a_throttled_group_is_marked), CASE(an_event_that_is_throttled_alone_is_marked),
          CASE(without_a_ring_a_late_signal_passes_for_throttling), CASE(a_period_in_a_name_is_left_out),
          CASE(work_on_a_core_without_a_pmu_is_not_taken_for_counted), CASE(a_cpu_that_goes_offline_ends_its_sets))
