/* scaling WHAT EVENT...: how the cost of a call grows with WHAT, which is counters, threads, sets or regions.
 * The last three use the first two events, so their figures compare with those of cost.c. */
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/resource.h>

#include <papi.h>

#include "measure.h"

enum { MOST_COUNTERS = 6, THREADS = 1000, SETS = 10000, REGIONS = 10000, STACK_BYTES = 256 * 1024 };

static char **events;
static sem_t counting;

static int filled_set(int count)
{
    int set = PAPI_NULL;

    MUST(PAPI_create_eventset(&set));
    for (int i = 0; i < count; i++)
        MUST(PAPI_add_named_event(set, events[i]));
    return set;
}

static void measure_set(int counters, int size, const char *what)
{
    long long values[MOST_COUNTERS];
    char name[64];
    int set = filled_set(counters);

    MUST(PAPI_start(set));
    snprintf(name, sizeof name, "read,%d_%s", size, what);
    MEASURE(name, MUST(PAPI_read(set, values)));
    MUST(PAPI_stop(set, values));
    snprintf(name, sizeof name, "start_stop,%d_%s", size, what);
    MEASURE(name, MUST(PAPI_start(set)); MUST(PAPI_stop(set, values)));
    MUST(PAPI_cleanup_eventset(set));
    MUST(PAPI_destroy_eventset(&set));
}

static void *count_and_wait(void *unused)
{
    MUST(PAPI_start(filled_set(2)));
    sem_post(&counting);
    pause();
    return unused;
}

static void measure_threads(void)
{
    pthread_attr_t attributes;
    pthread_t thread;

    sem_init(&counting, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (int i = 1; i < THREADS; i++) {
        MUST(pthread_create(&thread, &attributes, count_and_wait, NULL) ? PAPI_ENOMEM : PAPI_OK);
        sem_wait(&counting);
    }
    measure_set(2, THREADS, "threads");
}

/* The other sets are empty. With events they would measure the kernel, which walks all of a thread's counters. */
static void measure_sets(void)
{
    for (int i = 1; i < SETS; i++)
        filled_set(0);
    measure_set(2, SETS, "sets");
}

static void measure_regions(void)
{
    static char names[REGIONS][16];
    char list[512];

    snprintf(list, sizeof list, "%s,%s", events[0], events[1]);
    setenv("PAPI_EVENTS", list, 1);
    for (int i = 0; i < REGIONS; i++) {
        snprintf(names[i], sizeof names[i], "r%d", i);
        MUST(PAPI_hl_region_begin(names[i]));
        MUST(PAPI_hl_region_end(names[i]));
    }
    const char *name = names[REGIONS / 2];
    MEASURE("region,10000_names", MUST(PAPI_hl_region_begin(name)); MUST(PAPI_hl_region_end(name)));
    MEASURE_BATCHES("region,10000_names_in_turn", 4, REGIONS, MUST(PAPI_hl_region_begin(names[call]));
                    MUST(PAPI_hl_region_end(names[call])));
}

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

int main(int argc, char **argv)
{
    struct rlimit descriptors;

    if (argc < 4 || argc > 2 + MOST_COUNTERS)
        return EXIT_FAILURE;
    events = argv + 2;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    warm_kernel();
    MUST(PAPI_library_init(PAPI_VER_CURRENT));

    if (strcmp(argv[1], "threads") == 0) {
        MUST(PAPI_thread_init(thread_id));
        measure_threads();
    } else if (strcmp(argv[1], "sets") == 0) {
        measure_sets();
    } else if (strcmp(argv[1], "regions") == 0) {
        measure_regions();
    } else {
        for (int count = 1; count <= argc - 2; count++)
            measure_set(count, count, "counters");
    }
    /* Skips the report of 10,000 regions, which is not what is measured. */
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}
