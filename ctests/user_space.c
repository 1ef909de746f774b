/* The routes that read in user space, against read(). Another thread's call asks the kernel, so its answer must lie
 * between two of the owner's. */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/scenes.h"

/* A page's times are taken a moment later than those that the kernel settles on. */
enum { MOST_EVENTS = 11, ROUNDS = 40, SLACK_NS = 20000 };

static int set, events;
static bool is_multiplexed;
static sem_t asked, answered;

static struct look {
    long long values[MOST_EVENTS];
    PAPIX_reading_t readings[MOST_EVENTS];
} kernels;

static void take_look(struct look *look)
{
    look->readings->size = sizeof *look->readings;
    CHECK_OK(PAPIX_read_raw(set, look->readings));
    CHECK_OK(PAPI_read(set, look->values));
}

static void *answer(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        sem_wait(&asked);
        take_look(&kernels);
        sem_post(&answered);
    }
    return unused;
}

static void move_on(const cpu_set_t *allowed)
{
    size_t cpu = (size_t)sched_getcpu();
    cpu_set_t next;

    do
        cpu = (cpu + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(cpu, allowed));
    CPU_ZERO(&next);
    CPU_SET(cpu, &next);
    CHECK_OK(sched_setaffinity(0, sizeof next, &next));
}

static void check_between(const struct look *before, const struct look *after)
{
    for (int i = 0; i < events; i++) {
        const PAPIX_reading_t *low = &before->readings[i], *middle = &kernels.readings[i], *high = &after->readings[i];

        CHECK_RANGE(middle->count, low->count, high->count);
        CHECK_RANGE(middle->wanted_ns, low->wanted_ns - SLACK_NS, high->wanted_ns + SLACK_NS);
        CHECK_RANGE(middle->running_ns, low->running_ns - SLACK_NS, high->running_ns + SLACK_NS);
        if (!is_multiplexed)
            CHECK_RANGE(kernels.values[i], before->values[i], after->values[i]);
        else if (middle->count > 10000000)
            CHECK_RANGE(kernels.values[i], before->values[i] / 100 * 95, after->values[i] / 100 * 105);
    }
}

static void compare(void)
{
    struct look before, after;
    cpu_set_t allowed;
    pthread_t other;

    events = PAPI_num_events(set);
    CHECK_OK(sched_getaffinity(0, sizeof allowed, &allowed));
    CHECK(sem_init(&asked, 0, 0) == 0 && sem_init(&answered, 0, 0) == 0);
    CHECK_OK(pthread_create(&other, NULL, answer, NULL));
    CHECK_OK(PAPI_start(set));
    for (int round = 0; round < ROUNDS; round++) {
        run_instructions(100000LL * round);
        if (round % 3 == 0)
            usleep(2000);
        if (round % 5 == 0)
            move_on(&allowed);
        if (round % 16 == 15) {
            CHECK_OK(PAPI_stop(set, NULL));
            run_instructions(1000000);
            CHECK_OK(PAPI_start(set));
        }
        take_look(&before);
        sem_post(&asked);
        sem_wait(&answered);
        take_look(&after);
        check_between(&before, &after);
    }
    CHECK(after.values[0] > 1000000);
    CHECK_OK(pthread_join(other, NULL));
}

static void plain_counts_agree(void)
{
    need_kernel(CAN_COUNT_HARDWARE);
    set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
    compare();
}

static void so_they_do_with_fast_starts(void)
{
    setenv("PAPI_FAST_START", "1", 1);
    plain_counts_agree();
}

static void the_task_clock_agrees_and_is_the_kernels(void)
{
    long long values[2], alone;

    need_kernel(CAN_COUNT_HARDWARE);
    set = SET_OF("PAPI_TOT_INS", "perf::TASK-CLOCK");
    compare();
    int own_descriptor = SET_OF("perf::TASK-CLOCK");
    CHECK_OK(PAPI_start(own_descriptor));
    CHECK_OK(PAPI_reset(set));
    burn(20);
    usleep(20000);
    CHECK_OK(PAPI_read(set, values));
    CHECK_OK(PAPI_read(own_descriptor, &alone));
    CHECK_RANGE(values[1], alone - 5000000, alone + 500000);
}

static void multiplexed_counts_and_times_agree(void)
{
    static const char *const names[] = {"perf::INSTRUCTIONS:u",   "perf::INSTRUCTIONS:k", "perf::INSTRUCTIONS:u:k",
                                        "perf::CYCLES:u",         "perf::CYCLES:k",       "perf::CYCLES:u:k",
                                        "perf::INSTRUCTIONS:u:h", "perf::CYCLES:u:h",     "perf::INSTRUCTIONS:k:h",
                                        "perf::CYCLES:k:h",       "perf::TASK-CLOCK"};

    need_kernel(CAN_COUNT_HARDWARE);
    need_kernel(CAN_COUNT_KERNEL_MODE);
    init_library();
    set = PAPI_NULL;
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_OK(PAPI_set_multiplex(set));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK_OK(PAPI_add_named_event(set, names[i]));
    is_multiplexed = true;
    compare();
}

TEST_MAIN(CASE(plain_counts_agree), CASE(so_they_do_with_fast_starts), CASE(the_task_clock_agrees_and_is_the_kernels),
          CASE(multiplexed_counts_and_times_agree))
