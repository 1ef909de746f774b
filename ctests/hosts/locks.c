/* Tracers and profilers call the library from their wrappers and handlers, so its locking must stay out of their way.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/scenes.h"

static atomic_int mutexes_locked;

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    int (*next)(pthread_mutex_t *);

    *(void **)&next = dlsym(RTLD_NEXT, "pthread_mutex_lock");
    mutexes_locked++;
    return next(mutex);
}
#endif

static void *count_and_exit(void *unused)
{
    CHECK_OK(PAPI_start(SET_OF(FAULTS)));
    CHECK(PAPI_lock(PAPI_USR1_LOCK) == PAPI_OK && PAPI_unlock(PAPI_USR1_LOCK) == PAPI_OK);
    return unused;
}

static void a_wrapper_of_pthread_mutex_lock_sees_nothing(void)
{
    pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;

    CHECK(pthread_mutex_lock(&own) == 0 && pthread_mutex_unlock(&own) == 0);
    if (mutexes_locked == 0)
        skip("a sanitizer has the wrapper");
    in_thread(count_and_exit, NULL);
    PAPI_shutdown();
    CHECK_EQ(mutexes_locked, 1);
}

static void *use_the_lock(void *unused)
{
    CHECK(PAPI_query_named_event(FAULTS) == PAPI_OK);
    return unused;
}

/* Like an interpreter, it waits for another thread that calls the library. */
static unsigned long number_slowly(void)
{
    in_thread(use_the_lock, NULL);
    return 77;
}

static void the_function_that_numbers_threads_runs_without_the_lock(void)
{
    unsigned long id;

    need_event(FAULTS);
    CHECK_OK(PAPI_thread_init(number_slowly));
    CHECK_OK(PAPI_register_thread());
    CHECK_OK(PAPI_start(SET_OF(FAULTS)));
    CHECK_OK(PAPI_list_threads(&id, &(int){1}));
    CHECK_EQ(id, 77);
}

static sem_t lock_is_held, may_go_on;

/* It is registered before the library's, so it runs after that one has taken the lock. */
static void wait_in_fork(void)
{
    sem_post(&lock_is_held);
    sem_wait(&may_go_on);
}

static void *fork_once(void *unused)
{
    pid_t child = fork();

    if (child == 0)
        _exit(0);
    check_child(child);
    return unused;
}

static void the_calls_of_a_handler_take_no_lock(void)
{
    pthread_t thread;
    long long value;
    int code, state;

    CHECK(sem_init(&lock_is_held, 0, 0) == 0 && sem_init(&may_go_on, 0, 0) == 0);
    CHECK_OK(pthread_atfork(wait_in_fork, NULL, NULL));
    int older = SET_OF(FAULTS), set = SET_OF(FAULTS);
    CHECK(PAPI_get_component_info(0));
    CHECK(PAPI_start(older) == PAPI_OK && PAPI_start(set) == PAPI_OK && PAPI_stop(older, NULL) == PAPI_OK);
    CHECK_OK(pthread_create(&thread, NULL, fork_once, NULL));
    sem_wait(&lock_is_held);
    alarm(30);
    CHECK(PAPI_read(set, &value) == PAPI_OK && PAPI_accum(set, &value) == PAPI_OK && PAPI_reset(set) == PAPI_OK);
    CHECK(PAPI_start(older) == PAPI_OK && PAPI_stop(set, &value) == PAPI_OK && PAPI_start(set) == PAPI_OK);
    CHECK(PAPI_list_events(set, &code, &(int){1}) == PAPI_OK && PAPI_num_events(set) == 1);
    CHECK(PAPI_state(set, &state) == PAPI_OK && state == PAPI_RUNNING);
    CHECK(strcmp(PAPI_get_component_info(PAPI_get_eventset_component(set))->name, "perf_event") == 0);
    sem_post(&may_go_on);
    CHECK_OK(pthread_join(thread, NULL));
}

static void forbid(unsigned call)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof steps / sizeof *steps, steps}) != 0)
        skip("this kernel has no seccomp filters");
}

static int others[2];
static atomic_bool finished;

static void *own_two_sets(void *unused)
{
    others[0] = SET_OF(FAULTS);
    others[1] = SET_OF(FAULTS);
    sem_post(&lock_is_held);
    while (!finished)
        CHECK(PAPI_num_events(others[0]) >= 0);
    return unused;
}

static void without_membarrier_a_set_changes_hands_safely_or_not_at_all(void)
{
    cpu_set_t before, after;
    pthread_t thread;

    need_event(FAULTS);
    CHECK_OK(sem_init(&lock_is_held, 0, 0));
    CHECK_OK(pthread_create(&thread, NULL, own_two_sets, NULL));
    sem_wait(&lock_is_held);
    CHECK_OK(sched_getaffinity(0, sizeof before, &before));
    forbid(SYS_membarrier);
    CHECK_OK(PAPI_cleanup_eventset(others[0]));
    CHECK_OK(sched_getaffinity(0, sizeof after, &after));
    CHECK(CPU_EQUAL(&before, &after));
    forbid(SYS_sched_setaffinity);
    CHECK_EQ(PAPI_cleanup_eventset(others[1]), PAPI_ESYS);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_SANDBOX);
    CHECK_EQ(PAPI_num_events(others[1]), 1);
    finished = true;
    CHECK_OK(pthread_join(thread, NULL));
}

static void *take_over_again_and_again(void *set)
{
    for (int i = 0; i < 2000; i++) {
        CHECK_OK(PAPI_cleanup_eventset(*(const int *)set));
        for (int k = 0; k < 50; k++)
            CHECK_EQ(PAPI_num_events(*(const int *)set), 0);
    }
    return NULL;
}

/* A depth that an evicted owner spoilt would stay above 0, and fail the next change. */
static void a_set_goes_back_and_forth_between_threads_that_use_it(void)
{
    pthread_t threads[3];
    int set = PAPI_NULL;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    for (int i = 0; i < 3; i++)
        CHECK_OK(pthread_create(&threads[i], NULL, take_over_again_and_again, &set));
    for (int i = 0; i < 3; i++)
        CHECK_OK(pthread_join(threads[i], NULL));
    CHECK_OK(PAPI_destroy_eventset(&set));
}

TEST_MAIN(CASE(a_wrapper_of_pthread_mutex_lock_sees_nothing),
          CASE(the_function_that_numbers_threads_runs_without_the_lock), CASE(the_calls_of_a_handler_take_no_lock),
          CASE(without_membarrier_a_set_changes_hands_safely_or_not_at_all),
          CASE(a_set_goes_back_and_forth_between_threads_that_use_it))
