/* with_regions faults|time ROUNDS [threads|fork|exec]: the regions "three" and "one" call one function, 3 to 1. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "papi.h"
#include "record/work.h"

static char **arguments;

static void check(int status)
{
    if (status != PAPI_OK)
        abort();
}

static void in_region(const char *name, const struct job *job, int times)
{
    check(PAPI_hl_region_begin(name));
    for (int i = 0; i < times; i++) {
        light(job);
        job_refresh(job);
    }
    check(PAPI_hl_region_end(name));
}

static void *work(void *unused)
{
    struct job job = job_create(arguments[1], atoi(arguments[2]));

    check(PAPI_hl_region_begin("all"));
    for (int round = 0; round < job.rounds; round++) {
        in_region("three", &job, 3);
        in_region("one", &job, 1);
    }
    check(PAPI_hl_region_end("all"));
    return unused;
}

int main(int argc, char **argv)
{
    const char *way = argc > 3 ? argv[3] : "";
    pthread_t other;

    arguments = argv;
    if (strcmp(way, "threads") == 0 && pthread_create(&other, NULL, work, NULL) == 0) {
        work(NULL);
        return pthread_join(other, NULL);
    }
    if (strcmp(way, "fork") == 0) {
        check(PAPI_hl_region_begin("before"));
        check(PAPI_hl_region_end("before"));
        if (fork() != 0) {
            check(PAPI_hl_region_begin("waiting"));
            wait(NULL);
            return PAPI_hl_region_end("waiting");
        }
    }
    if (strcmp(way, "exec") == 0) {
        check(PAPI_hl_region_begin("left open"));
        return execv(argv[4], argv + 4);
    }
    work(NULL);
    return 0;
}
