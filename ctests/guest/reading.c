/* The user-space read path on counters that really count. */
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/scenes.h"

static int running_presets(void)
{
    need_emulator();
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");

    CHECK_OK(PAPI_start(set));
    return set;
}

static void write_setting(const char *path, const char *value)
{
    FILE *setting = fopen(path, "w");

    CHECK(setting && fputs(value, setting) >= 0 && fclose(setting) == 0);
}

static void check_step(int set, long long length, long long slack, long long *last)
{
    long long values[2];

    run_instructions(length);
    CHECK_OK(PAPI_read(set, values));
    for (int i = 0; i < 2; i++) {
        CHECK_RANGE(values[i] - last[i], length, length + slack);
        last[i] = values[i];
    }
}

static void a_count_passes_32_bits_without_a_jump(void)
{
    int set = running_presets();
    long long last[2] = {0};

    check_step(set, 2, 5000, last);
    while (last[0] < (1LL << 32) + 100000000)
        check_step(set, 500000, 500, last);
}

static void losing_user_access_causes_no_jump(void)
{
    int set = running_presets();
    long long last[2] = {0};

    need_kernel(CAN_READ_IN_USER_SPACE);
    CHECK_OK(PAPI_reset(set));
    for (int round = 0; round < 6; round++) {
        write_setting("/proc/sys/kernel/perf_user_access", round % 2 ? "1" : "0");
        /* The kernel tells a running thread's pages only when it next schedules the thread. */
        usleep(1000);
        check_step(set, 1000000, 30000, last);
    }
}

static void a_read_makes_no_system_call(void)
{
    need_emulator();
    need_kernel(CAN_READ_IN_USER_SPACE);
    int set = SET_OF("INST_RETIRED:k=1");
    long long before, after, least = -1;

    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 10 && least != 0; i++) {
        CHECK_OK(PAPI_reset(set));
        before = 0;
        CHECK_OK(PAPI_accum(set, &before));
        CHECK_OK(PAPI_read(set, &after));
        least = before + after;
    }
    CHECK_EQ(least, 0);
}

static void *read_owners_count(void *set)
{
    long long values[2];

    run_instructions(30000000);
    CHECK_OK(PAPI_read(*(int *)set, values));
    CHECK_RANGE(values[0], 5000000, 5100000);
    CHECK_RANGE(values[1], 5000000, 5100000);
    return NULL;
}

static void another_thread_reads_the_owners_count(void)
{
    int set = running_presets();

    run_instructions(5000000);
    in_thread(read_owners_count, &set);
}

static void a_thousand_accums_lose_nothing(void)
{
    int outer = running_presets(), inner = SET_OF("PAPI_TOT_INS");
    long long total = 0, before[2], after[2];

    CHECK_OK(PAPI_start(inner));
    CHECK_OK(PAPI_accum(inner, &(long long){0}));
    CHECK_OK(PAPI_read(outer, before));
    CHECK_OK(PAPI_reset(inner));
    for (int i = 0; i < 1000; i++) {
        run_instructions(10000);
        CHECK_OK(PAPI_accum(inner, &total));
    }
    CHECK_OK(PAPI_read(outer, after));
    CHECK_RANGE(after[0] - before[0] - total, 0, 2000);
    CHECK(total > 10000000);
}

static void a_child_without_fork_handlers_gets_an_error(void)
{
    int set = running_presets();
    long long values[2];
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);

    if (child == 0) {
        int status = PAPI_read(set, values);

        PAPI_shutdown();
        _exit(status != PAPI_ENOEVST);
    }
    check_child(child);
    run_instructions(1000000);
    CHECK_OK(PAPI_stop(set, values));
    CHECK(values[0] > 1000000);
}

TEST_MAIN(CASE(a_count_passes_32_bits_without_a_jump), CASE(losing_user_access_causes_no_jump),
          CASE(a_read_makes_no_system_call), CASE(another_thread_reads_the_owners_count),
          CASE(a_thousand_accums_lose_nothing), CASE(a_child_without_fork_handlers_gets_an_error))
