/* writing THREADS REGIONS CALLS: each thread calls each region that often, with 16 threads at a time. Prints the peak
 * memory in MB, and the CPU time in milliseconds from the end of main until the process has gone. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <papi.h>

enum { AT_ONCE = 16 };

static long regions, calls;

static void *work(void *unused)
{
    char name[32];

    for (long call = 0; call < calls; call++) {
        for (long region = 0; region < regions; region++) {
            snprintf(name, sizeof name, "kernel_%ld", region);
            if (PAPI_hl_region_begin(name) != PAPI_OK || PAPI_hl_region_end(name) != PAPI_OK)
                exit(1);
        }
    }
    return unused;
}

/* Tells the CPU time so far through the pipe. */
static int measure(long threads, int pipe_end)
{
    pthread_t running[AT_ONCE];
    double used;

    for (; threads > 0; threads -= AT_ONCE) {
        for (int i = 0; i < threads && i < AT_ONCE; i++)
            if (pthread_create(&running[i], NULL, work, NULL) != 0)
                return 1;
        for (int i = 0; i < threads && i < AT_ONCE; i++)
            pthread_join(running[i], NULL);
    }
    used = (double)clock() / CLOCKS_PER_SEC;
    return write(pipe_end, &used, sizeof used) != sizeof used;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* The work is done by a program of its own, since a forked child keeps its records elsewhere. */
int main(int argc, char **argv)
{
    enum { PIPE_END = 9 };
    struct rusage usage;
    double before_exit;
    int ends[2], status;

    if (argc < 4)
        return 2;
    regions = strtol(argv[2], NULL, 10);
    calls = strtol(argv[3], NULL, 10);
    if (argc > 4)
        return measure(strtol(argv[1], NULL, 10), PIPE_END);
    if (pipe(ends) != 0)
        return 1;
    if (fork() == 0) {
        dup2(ends[1], PIPE_END);
        execl("/proc/self/exe", argv[0], argv[1], argv[2], argv[3], "measured", (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    if (read(ends[0], &before_exit, sizeof before_exit) != sizeof before_exit || wait3(&status, 0, &usage) < 0 ||
        status)
        return 1;
    printf("%.0f %.0f\n", (double)usage.ru_maxrss * 1024 / 1e6,
           1000 * (seconds(usage.ru_utime) + seconds(usage.ru_stime) - before_exit));
    return 0;
}
