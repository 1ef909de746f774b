/* Times a piece of code in batches, and prints "name nanoseconds" for a call in the best batch. In the guest a
 * nanosecond is one instruction, the kernel's included, so figures repeat exactly. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { BATCHES = 40, CALLS = 100 };

#define MEASURE_BATCHES(name, batches, calls, work)                                                                    \
    do {                                                                                                               \
        double best = 1e18;                                                                                            \
        for (int batch = 0; batch < (batches); batch++) {                                                              \
            double start = now();                                                                                      \
            for (int call = 0; call < (calls); call++) {                                                               \
                work;                                                                                                  \
            }                                                                                                          \
            double each = (now() - start) / (double)(calls);                                                           \
            best = each < best ? each : best;                                                                          \
        }                                                                                                              \
        printf("%s %.0f\n", name, best);                                                                               \
    } while (0)
#define MEASURE(name, work) MEASURE_BATCHES(name, BATCHES, CALLS, work)
#define MEASURE_ONCE(name, work) MEASURE_BATCHES(name, 1, 1, work)

/* For the programs that include papi.h. */
#define MUST(call)                                                                                                     \
    do {                                                                                                               \
        int status = (call);                                                                                           \
        if (status < 0) {                                                                                              \
            fprintf(stderr, "%s: %s\n", #call, PAPI_strerror(status));                                                 \
            exit(EXIT_FAILURE);                                                                                        \
        }                                                                                                              \
    } while (0)

static inline double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* The first counter opened on an idle system makes the kernel patch itself: keep that out of the figures. */
static inline void warm_kernel(void)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE, .size = sizeof attr, .disabled = 1, .exclude_kernel = 1};

    syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

#endif
