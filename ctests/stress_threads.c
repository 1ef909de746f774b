/* Threads, signals, fork, exec, shutdown and dlclose, all at once and on the real kernel. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/support/sets.h"

enum { THREADS = 4, PAGES = 100 };

static atomic_bool finished;
static atomic_long overflows, rounds;
static pthread_barrier_t turn;

static void start_threads(pthread_t *threads, void *(*run)(void *))
{
    for (int i = 0; i < THREADS; i++)
        CHECK_OK(pthread_create(&threads[i], NULL, run, NULL));
}

static void finish_threads(const pthread_t *threads)
{
    finished = true;
    for (int i = 0; i < THREADS; i++)
        CHECK_OK(pthread_join(threads[i], NULL));
}

static void wait_for_rounds(long more)
{
    for (long until = rounds + more; rounds < until;)
        usleep(100);
}

static void read_on_overflow(int set, void *address, long long vector, void *context)
{
    long long values[2];

    (void)address, (void)vector, (void)context;
    overflows += PAPI_read(set, values) == PAPI_OK;
}

static void count_own_faults(void)
{
    long long values[2];
    int set = FILLED_SET(FAULTS, "perf::TASK-CLOCK");

    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), PAGES / 4, rounds % 2 ? PAPI_OVERFLOW_FORCE_SW : 0, read_on_overflow));
    CHECK_OK(PAPI_start(set));
    touch_pages(PAGES);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], PAGES, 10 * PAGES);
    CHECK_OK(PAPI_cleanup_eventset(set));
    CHECK_OK(PAPI_destroy_eventset(&set));
}

static void *keep_counting(void *unused)
{
    for (; !finished; rounds++)
        count_own_faults();
    return unused;
}

static void on_alarm(int number)
{
    (void)number;
}

/* The child execs while a set of its own is sending signals. The new program must inherit no counter. */
static void fork_and_exec(void)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        int set = FILLED_SET(FAULTS);

        CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 5, 0, read_on_overflow));
        CHECK_OK(PAPI_start(set));
        execl("/bin/sh", "sh", "-c", "! ls -l /proc/$$/fd | grep perf_event", NULL);
        _exit(EXIT_FAILURE);
    }
    while (waitpid(child, &status, 0) != child)
        continue;
    CHECK_EQ(status, 0);
}

static void threads_signals_fork_and_exec_together(void)
{
    pthread_t threads[THREADS];
    const struct itimerval often = {{0, 500}, {0, 500}};

    need_event(FAULTS);
    count_own_faults();
    int descriptors = open_descriptors();
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    CHECK_OK(setitimer(ITIMER_PROF, &often, NULL));
    start_threads(threads, keep_counting);
    for (int i = 0; i < 15; i++) {
        wait_for_rounds(10);
        fork_and_exec();
    }
    finish_threads(threads);
    CHECK(overflows >= rounds / 10);
    CHECK_EQ(open_descriptors(), descriptors);
}

/* Two sets that start fast, a sensor's set and a region, all in one thread. */
static void *count_on_every_route(void *unused)
{
    for (; !finished; rounds++) {
        long long outer_faults, inner_faults, written;
        int sets[] = {FILLED_SET(FAULTS), FILLED_SET(FAULTS), FILLED_SET("io:::wchar")};

        CHECK_OK(PAPI_hl_region_begin("round"));
        for (int i = 0; i < 3; i++)
            CHECK_OK(PAPI_start(sets[i]));
        touch_pages(PAGES);
        CHECK_OK(PAPI_stop(sets[1], &inner_faults));
        CHECK_OK(PAPI_start(sets[1]));
        CHECK_OK(PAPI_stop(sets[0], &outer_faults));
        CHECK_OK(PAPI_stop(sets[2], &written));
        CHECK_OK(PAPI_stop(sets[1], NULL));
        CHECK_OK(PAPI_hl_region_end("round"));
        CHECK_RANGE(inner_faults, PAGES, outer_faults);
        CHECK_RANGE(written, 0, 100 * MILLION);
        for (int i = 0; i < 3; i++) {
            CHECK_OK(PAPI_cleanup_eventset(sets[i]));
            CHECK_OK(PAPI_destroy_eventset(&sets[i]));
        }
    }
    return unused;
}

static void regions_and_several_sets_through_flushes_and_forks(void)
{
    pthread_t threads[THREADS];

    setenv("PAPI_FAST_START", "1", 1);
    setenv("PAPI_EVENTS", FAULTS ",io:::rchar", 1);
    setenv("PAPI_HL_TRACE", "1", 1);
    setenv("PAPI_HL_FLUSH", "0.01", 1);
    need_event(FAULTS);
    if (PAPI_get_component_index("io") < 0 || access("/proc/self/io", R_OK) != 0)
        skip("there is no io component, or no /proc/self/io");
    start_threads(threads, count_on_every_route);
    for (int i = 0; i < 10; i++) {
        wait_for_rounds(20);
        fork_and_exec();
    }
    finish_threads(threads);
}

/* Any call may find the library gone. It starts again only after all have noticed, or a handle would be reused. */
static void *count_despite_shutdown(void *unused)
{
    for (pthread_barrier_wait(&turn); !finished; pthread_barrier_wait(&turn)) {
        long long value;
        int set = PAPI_NULL;

        if (PAPI_create_eventset(&set) == PAPI_OK && PAPI_add_named_event(set, FAULTS) == PAPI_OK &&
            PAPI_start(set) == PAPI_OK)
            for (; PAPI_read(set, &value) == PAPI_OK; rounds++)
                CHECK_RANGE(value, 0, MILLION);
        pthread_barrier_wait(&turn);
    }
    return unused;
}

static void shutdown_while_other_threads_read(void)
{
    pthread_t threads[THREADS];

    need_event(FAULTS);
    PAPI_shutdown();
    int descriptors = open_descriptors();
    pthread_barrier_init(&turn, NULL, THREADS + 1);
    start_threads(threads, count_despite_shutdown);
    for (int i = 0; i < 40; i++) {
        init_library();
        pthread_barrier_wait(&turn);
        wait_for_rounds(i % 4 * 50);
        PAPI_shutdown();
        pthread_barrier_wait(&turn);
    }
    finished = true;
    pthread_barrier_wait(&turn);
    finish_threads(threads);
    CHECK_EQ(open_descriptors(), descriptors);
    count_own_faults();
}

static void *exit_while_overflowing(void *unused)
{
    int set = FILLED_SET(FAULTS);

    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 1, rounds++ % 2 ? PAPI_OVERFLOW_FORCE_SW : 0, read_on_overflow));
    CHECK_OK(PAPI_start(set));
    touch_pages(10);
    return unused;
}

static void threads_that_exit_while_overflowing_leave_nothing(void)
{
    pthread_t threads[THREADS];

    need_event(FAULTS);
    int descriptors = open_descriptors();
    for (int i = 0; i < 20; i++) {
        start_threads(threads, exit_while_overflowing);
        finish_threads(threads);
    }
    CHECK(overflows > 0);
    CHECK_EQ(open_descriptors(), descriptors);
}

static void *count_until_cancelled(void *unused)
{
    for (;; rounds++) {
        int set = PAPI_NULL;

        PAPI_create_eventset(&set);
        PAPI_query_named_event("software/no-such-event/");
        PAPI_add_named_event(set, FAULTS);
        PAPI_cleanup_eventset(set);
        PAPI_destroy_eventset(&set);
        pthread_testcancel();
    }
    return unused;
}

static void a_cancelled_thread_leaves_the_library_unlocked(void)
{
    pthread_t threads[THREADS];

    need_event(FAULTS);
    for (int i = 0; i < 5; i++) {
        start_threads(threads, count_until_cancelled);
        wait_for_rounds(20);
        for (int k = 0; k < THREADS; k++)
            CHECK_OK(pthread_cancel(threads[k]));
        finish_threads(threads);
    }
    count_own_faults();
}

static void *plugin;

#define PLUGIN(function) ((__typeof__(function) *)dlsym(plugin, #function))

static void *use_each_plugin(void *unused)
{
    for (pthread_barrier_wait(&turn); !finished; pthread_barrier_wait(&turn)) {
        int set = PAPI_NULL;

        CHECK_OK(PLUGIN(PAPI_create_eventset)(&set));
        CHECK_OK(PLUGIN(PAPI_add_named_event)(set, FAULTS));
        CHECK_OK(PLUGIN(PAPI_start)(set));
        pthread_barrier_wait(&turn);
    }
    return unused;
}

/* This program is linked with the library, so only a copy can be loaded and unloaded. */
static void copy_library(const char *copy)
{
    Dl_info library;
    void *start = dlsym(RTLD_DEFAULT, "PAPI_start");

    if (!start || !dladdr(start, &library))
        skip("the library is linked statically");
    int from = open(library.dli_fname, O_RDONLY), to = open(copy, O_WRONLY | O_CREAT | O_TRUNC, 0700);
    CHECK(from >= 0 && to >= 0);
    ssize_t copied = sendfile(to, from, NULL, INT_MAX);
    CHECK_EQ(copied, lseek(from, 0, SEEK_END));
    close(from);
    close(to);
}

static void dlclose_while_threads_live_on(void)
{
    pthread_t threads[THREADS];

    need_event(FAULTS);
    copy_library("./plugin.so");
    int descriptors = open_descriptors();
    pthread_barrier_init(&turn, NULL, THREADS + 1);
    start_threads(threads, use_each_plugin);
    for (int i = 0; i < 20; i++) {
        plugin = dlopen("./plugin.so", RTLD_NOW);
        CHECK_CONTAINS(plugin ? "loaded" : dlerror(), "loaded");
        CHECK_EQ(PLUGIN(PAPI_library_init)(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
        pthread_barrier_wait(&turn);
        pthread_barrier_wait(&turn);
        if (i % 2 == 0)
            PLUGIN(PAPI_shutdown)();
        CHECK_OK(dlclose(plugin));
    }
    finished = true;
    pthread_barrier_wait(&turn);
    finish_threads(threads);
    unlink("./plugin.so");
    CHECK_EQ(open_descriptors(), descriptors);
    fork_and_exec();
}

TEST_MAIN(CASE(threads_signals_fork_and_exec_together), CASE(regions_and_several_sets_through_flushes_and_forks),
          CASE(shutdown_while_other_threads_read), CASE(threads_that_exit_while_overflowing_leave_nothing),
          CASE(a_cancelled_thread_leaves_the_library_unlocked), CASE(dlclose_while_threads_live_on))
