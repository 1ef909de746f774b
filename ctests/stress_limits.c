/* Tight limits, and programs that pull the floor from under the library, on the real kernel. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/support/sets.h"

enum { PAGES = 200, MANY_DESCRIPTORS = 1024 };

static rlim_t limit(int resource, rlim_t value)
{
    struct rlimit limits;

    CHECK_OK(getrlimit(resource, &limits));
    rlim_t before = limits.rlim_cur;
    limits.rlim_cur = value < limits.rlim_max ? value : limits.rlim_max;
    CHECK_OK(setrlimit(resource, &limits));
    return before;
}

static void check_counts_faults(int set)
{
    long long values[2];

    CHECK_OK(PAPI_start(set));
    touch_pages(PAGES);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], PAGES, 2 * PAGES);
}

static void sets_are_made_until_descriptors_run_out(void)
{
    rlim_t usual = limit(RLIMIT_NOFILE, 32);
    int first = SET_OF(FAULTS), set, status;

    do
        status = PAPI_add_named_event(set = empty_set(), FAULTS);
    while (status == PAPI_OK && set < 64);
    CHECK_EQ(status, PAPI_ECOUNT);
    CHECK_REASON("ulimit -n");
    CHECK_REASON("32");
    check_counts_faults(first);
    CHECK_OK(PAPI_cleanup_eventset(first));
    CHECK_OK(PAPI_add_named_event(set, FAULTS));
    check_counts_faults(set);
    limit(RLIMIT_NOFILE, usual);
}

static void a_start_with_no_descriptors_is_not_remembered(void)
{
    need_event(FAULTS);
    int has_instructions = PAPI_query_event(PAPI_TOT_INS);
    PAPI_shutdown();

    rlim_t usual = limit(RLIMIT_NOFILE, 0);
    if (PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT)
        CHECK(PAPI_query_event(PAPI_TOT_INS) < 0);
    CHECK_REASON("ulimit -n");
    limit(RLIMIT_NOFILE, usual);
    check_counts_faults(FILLED_SET(FAULTS));
    CHECK_EQ(PAPI_query_event(PAPI_TOT_INS), has_instructions);
}

/* Beyond the limit, the kernel allows a user 516 KiB for each CPU. Root has no limit. */
static void sets_count_after_locked_memory_runs_out(void)
{
    long long instructions;
    long sets = 140 * sysconf(_SC_NPROCESSORS_ONLN);
    int set = PAPI_NULL;

    limit(RLIMIT_MEMLOCK, 0);
    limit(RLIMIT_NOFILE, RLIM_INFINITY);
    become_restricted_user();
    need_event("PAPI_TOT_INS");
    if (sets > (long)limit(RLIMIT_NOFILE, RLIM_INFINITY) - 256)
        skip("descriptors would run out first");
    while (sets-- > 0)
        set = FILLED_SET("PAPI_TOT_INS");
    CHECK_OK(PAPI_start(set));
    run_instructions(MILLION);
    CHECK_OK(PAPI_stop(set, &instructions));
    CHECK_RANGE(instructions, MILLION, 2 * MILLION);
}

static volatile sig_atomic_t overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
}

static void a_full_signal_queue_kills_nobody(void)
{
    sigset_t all, before;
    int set = SET_OF(FAULTS);

    limit(RLIMIT_SIGPENDING, 0);
    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 10, 0, count_overflow));
    CHECK_OK(PAPI_start(set));
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    touch_pages(PAGES);
    sigprocmask(SIG_SETMASK, &before, NULL);
    for (int i = 0; i < PAGES / 10; i++)
        touch_pages(10);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK(overflows >= PAGES / 10 / 2);
}

static void a_timer_that_cannot_be_made_is_an_error(void)
{
    int set = SET_OF(FAULTS);
    rlim_t usual = limit(RLIMIT_SIGPENDING, 0);
    int status = PAPI_overflow(set, code_of(FAULTS), 10, PAPI_OVERFLOW_FORCE_SW, count_overflow);

    CHECK_EQ(status == PAPI_OK ? PAPI_start(set) : status, PAPI_ESYS);
    CHECK_REASON("ulimit -i");
    limit(RLIMIT_SIGPENDING, usual);
    check_counts_faults(set);
}

static void close_all_descriptors(void)
{
    for (int fd = STDERR_FILENO + 1; fd < MANY_DESCRIPTORS; fd++)
        close(fd);
}

static void closed_descriptors_give_an_error_and_cost_no_data(void)
{
    long long value;
    int set = SET_OF(FAULTS), ends[2];
    char text[128] = "the program's own data";

    CHECK_OK(PAPI_start(set));
    close_all_descriptors();
    CHECK_OK(pipe2(ends, O_NONBLOCK));
    CHECK_EQ(write(ends[1], text, sizeof text), sizeof text);
    CHECK(PAPI_read(set, &value) < 0);
    CHECK_REASON("closed");
    CHECK(PAPI_stop(set, &value) < 0);
    check_counts_faults(FILLED_SET(FAULTS));
    PAPI_shutdown();
    CHECK_EQ(read(ends[0], text, sizeof text), sizeof text);
}

static void a_reused_descriptor_number_is_left_to_its_new_owner(void)
{
    int set = SET_OF(FAULTS), last;

    close_all_descriptors();
    do
        last = open("/dev/null", O_RDONLY);
    while (last >= 0 && last < MANY_DESCRIPTORS / 2);
    PAPI_cleanup_eventset(set);
    PAPI_shutdown();
    for (int fd = 0; fd <= last; fd++)
        CHECK(fcntl(fd, F_GETFD) >= 0);
}

static void names_and_formulas_do_not_depend_on_the_locale(void)
{
    long long values[2];
    FILE *file = fopen("locale_events.csv", "w");

    need_event(FAULTS);
    PAPI_shutdown();
    CHECK(file);
    fputs("event,Half_Minor,derived_infix,N0*0.5,perf::MINOR-FAULTS\n", file);
    fclose(file);
    setenv("PAPI_USER_EVENTS_FILE", "locale_events.csv", 1);
    use_turkish_locale();
    init_library();
    CHECK_EQ(code_of("papi_tot_ins"), PAPI_TOT_INS);
    int set = FILLED_SET("perf::minor-faults", "HALF_MINOR");
    CHECK_OK(PAPI_start(set));
    touch_pages(PAGES);
    CHECK_OK(PAPI_stop(set, values));
    CHECK(values[0] >= PAGES && values[1] == values[0] / 2);
}

TEST_MAIN(CASE(sets_are_made_until_descriptors_run_out), CASE(a_start_with_no_descriptors_is_not_remembered),
          CASE(sets_count_after_locked_memory_runs_out), CASE(a_full_signal_queue_kills_nobody),
          CASE(a_timer_that_cannot_be_made_is_an_error), CASE(closed_descriptors_give_an_error_and_cost_no_data),
          CASE(a_reused_descriptor_number_is_left_to_its_new_owner),
          CASE(names_and_formulas_do_not_depend_on_the_locale))
