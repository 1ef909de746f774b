/* The calls that need no event set of the program's, on the real kernel. ctests/sim/rates.c has the exact rates. */
#include <papi_legacy.h>
#include <pthread.h>

#include "support/fixtures.h"

/* The slack is for the faults of a sanitizer. */
#define CHECK_FAULTS(value, pages) CHECK_RANGE(value, pages, (pages) + 900)

static int page_faults(void)
{
    int code;

    need_event("perf::PAGE-FAULTS");
    CHECK_OK(PAPI_event_name_to_code("perf::PAGE-FAULTS", &code));
    return code;
}

static void num_counters_initialises_the_library(void)
{
    int counters = PAPI_num_counters();

    CHECK(PAPI_is_initialized() & PAPI_HIGH_LEVEL_INITED);
    CHECK_EQ(counters, PAPI_num_cmp_hwctrs(0));
}

static void read_and_accum_reset_the_counters(void)
{
    int code = page_faults();
    long long values[2] = {-5000, -1};

    CHECK_OK(PAPI_start_counters(&code, 1));
    touch_pages(1000);
    CHECK_OK(PAPI_read_counters(values, 2));
    CHECK_FAULTS(values[0], 1000);
    touch_pages(2000);
    CHECK_OK(PAPI_accum_counters(values, 2));
    CHECK_FAULTS(values[0], 3000);
    touch_pages(4000);
    CHECK_OK(PAPI_stop_counters(values, 2));
    CHECK_FAULTS(values[0], 4000);
    CHECK_EQ(values[1], -1);
}

static void bad_use_changes_nothing(void)
{
    int codes[] = {page_faults(), 12345};
    long long value;

    CHECK_EQ(PAPI_read_counters(&value, 1), PAPI_EINVAL);
    CHECK_EQ(PAPI_stop_counters(&value, 1), PAPI_ENOTRUN);
    CHECK_EQ(PAPI_start_counters(NULL, 1), PAPI_EINVAL);
    CHECK_EQ(PAPI_start_counters(codes, 0), PAPI_EINVAL);
    CHECK(PAPI_start_counters(codes, 2) < 0);
    CHECK_OK(PAPI_start_counters(codes, 1));
    touch_pages(1000);
    CHECK_EQ(PAPI_start_counters(codes, 1), PAPI_EINVAL);
    CHECK_EQ(PAPI_read_counters(NULL, 1), PAPI_EINVAL);
    CHECK_EQ(PAPI_accum_counters(&value, 0), PAPI_EINVAL);
    CHECK_EQ(PAPI_stop_counters(&value, 0), PAPI_EINVAL);
    CHECK_OK(PAPI_stop_counters(&value, 1));
    CHECK_FAULTS(value, 1000);
}

static void *start_and_exit(void *code)
{
    CHECK_OK(PAPI_start_counters(code, 1));
    return NULL;
}

static void threads_leave_no_set_and_no_descriptor(void)
{
    int code = page_faults(), descriptors = open_descriptors(), set = PAPI_NULL;
    pthread_t threads[16];

    /* Cleaning up after a thread must not count as a failed call. */
    CHECK_OK(PAPI_set_debug(PAPI_VERB_ESTOP));
    for (int i = 0; i < 16; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, start_and_exit, &code), 0);
    for (int i = 0; i < 16; i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ(open_descriptors(), descriptors);
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_EQ(set, 0);
}

static void ipc_counts_a_known_loop(void)
{
    enum { INSTRUCTIONS = 20000000 };
    float real_time, process_time, ipc;
    long long instructions;

    need_event("PAPI_TOT_INS");
    need_event("PAPI_TOT_CYC");
    CHECK_OK(PAPI_ipc(&real_time, &process_time, &instructions, &ipc));
    run_instructions(INSTRUCTIONS);
    CHECK_OK(PAPI_ipc(&real_time, &process_time, &instructions, &ipc));
    CHECK_RANGE(instructions, INSTRUCTIONS, INSTRUCTIONS + INSTRUCTIONS / 100);
    CHECK(ipc > 0 && process_time > 0 && real_time > 0);
    CHECK_OK(PAPI_rate_stop());
}

TEST_MAIN(CASE(num_counters_initialises_the_library), CASE(read_and_accum_reset_the_counters),
          CASE(bad_use_changes_nothing), CASE(threads_leave_no_set_and_no_descriptor), CASE(ipc_counts_a_known_loop))
