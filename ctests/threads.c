/* Threads and forks. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/scenes.h"

static int thread_count(void)
{
    int count = 0;

    CHECK_OK(PAPI_list_threads(NULL, &count));
    return count;
}

static void *name_an_event(void *unused)
{
    CHECK(IS_NATIVE(code_of("perf::CPU-CLOCK")));
    return unused;
}

static void a_new_thread_may_begin_with_any_call(void)
{
    need_event(FAULTS);
    in_thread(name_an_event, NULL);
}

static void *count_and_exit(void *handle)
{
    *(int *)handle = SET_OF(FAULTS, "perf::TASK-CLOCK");
    CHECK_OK(PAPI_start(*(int *)handle));
    touch_pages(300);
    return NULL;
}

static void threads_that_exit_leave_nothing_open(void)
{
    int set;

    need_event(FAULTS);
    int before = open_descriptors();
    for (int i = 0; i < 200; i++)
        in_thread(count_and_exit, &set);
    CHECK_EQ(open_descriptors(), before);
    CHECK_EQ(thread_count(), 1);
}

static void a_threads_count_outlives_it(void)
{
    long long values[2];
    int set;

    in_thread(count_and_exit, &set);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], 300, 320 + FEW_FAULTS);
    CHECK_OK(PAPI_start(set));
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], 1000, 1000 + FEW_FAULTS);
}

static void *start_anothers_set(void *handle)
{
    long long faults;

    CHECK_OK(PAPI_start(*(int *)handle));
    touch_pages(700);
    CHECK_OK(PAPI_stop(*(int *)handle, &faults));
    CHECK_RANGE(faults, 700, 700 + FEW_FAULTS);
    return NULL;
}

static void a_set_counts_the_thread_that_starts_it(void)
{
    int set = SET_OF(FAULTS);

    in_thread(start_anothers_set, &set);
    start_anothers_set(&set);
}

static void unregistering_leaves_a_running_set_counting(void)
{
    init_library();
    int before = open_descriptors(), set = SET_OF(FAULTS);
    long long faults;

    CHECK_OK(PAPI_start(set));
    CHECK_OK(PAPI_unregister_thread());
    CHECK_EQ(thread_count(), 0);
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(faults, 1000, 1010 + FEW_FAULTS);
    CHECK_OK(PAPI_unregister_thread());
    CHECK_EQ(open_descriptors(), before);
}

static _Thread_local unsigned long number;

static unsigned long thread_number(void)
{
    return number;
}

static void *store_and_list(void *unused)
{
    unsigned long ids[3];
    void *values[3], *value = &value;
    PAPI_all_thr_spec_t all = {3, ids, values};
    int count = 1;

    number = 1;
    CHECK(PAPI_get_thr_specific(PAPI_USR1_TLS, &value) == PAPI_OK && !value);
    CHECK_OK(PAPI_set_thr_specific(PAPI_USR1_TLS, &count));
    CHECK(PAPI_get_thr_specific(PAPI_USR1_TLS, &value) == PAPI_OK && value == &count);
    CHECK_OK(PAPI_get_thr_specific(PAPI_USR1_TLS | PAPI_TLS_ALL_THREADS, (void **)&all));
    CHECK(all.num == 2 && ids[0] == 0 && ids[1] == 1 && values[0] && values[1] == &count);
    CHECK(PAPI_list_threads(ids, &count) == PAPI_OK && count == 1);
    CHECK_EQ(PAPI_thread_id(), 1);
    CHECK_OK(PAPI_unregister_thread());
    CHECK_EQ(thread_count(), 1);
    CHECK_OK(PAPI_register_thread());
    CHECK_EQ(thread_count(), 2);
    return unused;
}

static void small_ids_may_be_reused(void)
{
    init_library();
    CHECK_EQ(PAPI_thread_id(), syscall(SYS_gettid));
    CHECK_OK(PAPI_thread_init(thread_number));
    CHECK_EQ(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED | PAPI_THREAD_LEVEL_INITED);
    CHECK_OK(PAPI_set_thr_specific(PAPI_USR1_TLS, &number));
    in_thread(store_and_list, NULL);
    in_thread(store_and_list, NULL);
}

static void *add_under_lock(void *total)
{
    for (int i = 0; i < 20000; i++) {
        CHECK_OK(PAPI_lock(PAPI_USR2_LOCK));
        ++*(volatile int *)total;
        CHECK_OK(PAPI_unlock(PAPI_USR2_LOCK));
    }
    return NULL;
}

static void locks_exclude_and_never_hang_their_holder(void)
{
    pthread_t other;
    int total = 0;

    CHECK_EQ(pthread_create(&other, NULL, add_under_lock, &total), 0);
    add_under_lock(&total);
    pthread_join(other, NULL);
    CHECK_EQ(total, 40000);
#ifndef __SANITIZE_THREAD__
    CHECK_OK(PAPI_unlock(PAPI_USR1_LOCK));
    CHECK_OK(PAPI_lock(PAPI_USR1_LOCK));
    CHECK_EQ(PAPI_lock(PAPI_USR1_LOCK), PAPI_EINVAL);
#endif
}

static void a_child_cannot_disturb_its_parent(void)
{
    init_library();
    int before = open_descriptors(), set = SET_OF(FAULTS);
    long long at_return, faults;

    CHECK_OK(PAPI_start(set));
    pid_t child = fork();
    if (child == 0) {
        CHECK_EQ(open_descriptors(), before);
        CHECK_EQ(PAPI_read(set, &faults), PAPI_ENOEVST);
        CHECK_EQ(PAPI_stop(set, &faults), PAPI_ENOEVST);
        set = SET_OF(FAULTS);
        CHECK_OK(PAPI_start(set));
        touch_pages(3000);
        CHECK_OK(PAPI_stop(set, &faults));
        CHECK_RANGE(faults, 3000, 3020 + FEW_FAULTS);
        PAPI_shutdown();
        _exit(0);
    }
    check_child(child);
    CHECK_OK(PAPI_read(set, &at_return));
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(at_return, 0, 1000);
    CHECK_RANGE(faults - at_return, 1000, 1010 + FEW_FAULTS);
}

TEST_MAIN(CASE(a_new_thread_may_begin_with_any_call), CASE(threads_that_exit_leave_nothing_open),
          CASE(a_threads_count_outlives_it), CASE(a_set_counts_the_thread_that_starts_it),
          CASE(unregistering_leaves_a_running_set_counting), CASE(small_ids_may_be_reused),
          CASE(locks_exclude_and_never_hang_their_holder), CASE(a_child_cannot_disturb_its_parent))
