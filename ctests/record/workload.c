/* workload faults|time ROUNDS [WAY]: runs the two functions of work.c in one of the ways that a profiler must follow.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/work.h"

static const char *kind;
static int rounds;
static struct job job;

static void wait_for_go(void)
{
    close(creat("ready", 0600));
    while (access("go", F_OK) != 0)
        usleep(10000);
}

static void *in_thread(void *waits)
{
    struct job own = job_create(kind, rounds / 2);

    if (waits)
        wait_for_go();
    run_rounds(&own);
    return NULL;
}

static int in_threads(void)
{
    pthread_t threads[2];

    return pthread_create(&threads[0], NULL, in_thread, NULL) || pthread_create(&threads[1], NULL, in_thread, NULL) ||
           pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}

static int in_child(void)
{
    if (fork() == 0) {
        run_rounds(&job);
        _exit(0);
    }
    return wait(NULL) < 0;
}

/* Half of the work is a thread's, and half that of a child's thread. Both are there before the sampler. */
static int as_daemon(void)
{
    pthread_t thread;
    pid_t child = fork();

    if (pthread_create(&thread, NULL, in_thread, &job) != 0)
        return 1;
    if (child == 0)
        close(creat("child-ready", 0600));
    return pthread_join(thread, NULL) || (child && wait(NULL) < 0);
}

static int in_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    void (*run)(const struct job *);

    if (!library)
        return 1;
    *(void **)&run = dlsym(library, "run_rounds");
    run(&job);
    return dlclose(library);
}

static int compare_slowly(const void *a, const void *b)
{
    run_rounds(&job);
    return *(const char *)a - *(const char *)b;
}

static void handle(int number)
{
    (void)number;
    run_rounds(&job); /* NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): it is raised */
}

static __attribute__((noinline)) int descend(int depth)
{
    volatile char frame[1024];

    frame[0] = 0;
    if (depth > 0)
        descend(depth - 1);
    else
        run_rounds(&job);
    return frame[0];
}

static int run(const char *way)
{
    char pair[2] = {2, 1};

    if (strchr(way, '/'))
        return in_library(way);
    if (strcmp(way, "threads") == 0)
        return in_threads();
    if (strcmp(way, "fork") == 0)
        return in_child();
    if (strcmp(way, "daemon") == 0)
        return as_daemon();
    if (strcmp(way, "deep") == 0)
        return descend(30);
    if (strcmp(way, "signal") == 0)
        return signal(SIGUSR1, handle) == SIG_ERR || raise(SIGUSR1);
    if (strcmp(way, "qsort") == 0)
        qsort(pair, 2, 1, compare_slowly);
    else
        run_rounds(&job);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    kind = argv[1];
    rounds = atoi(argv[2]);
    job = job_create(kind, rounds);
    return run(argc > 3 ? argv[3] : "plain") ? 1 : 0;
}
