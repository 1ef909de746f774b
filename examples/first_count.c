/* Counts a small workload with hardware events or, on a machine that has none, with the kernel's software events.
 *
 *     cc first_count.c -lpapi -o first_count && ./first_count */
#include <stdio.h>
#include <stdlib.h>

#include <papi.h>
#include <papi_ext.h>

enum { EVENTS = 2, LIMIT = 10000000 };

static const char *const hardware_events[EVENTS] = {"PAPI_TOT_INS", "PAPI_TOT_CYC"};
static const char *const software_events[EVENTS] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"};

static void check(int status)
{
    if (status < 0) {
        fprintf(stderr, "first_count: %s\n", PAPIX_last_error());
        exit(EXIT_FAILURE);
    }
}

static int add_events(int set, const char *const *names)
{
    int status = PAPI_OK;

    for (int i = 0; i < EVENTS && status == PAPI_OK; i++)
        status = PAPI_add_named_event(set, names[i]);
    return status;
}

static int count_primes(char *composite)
{
    int primes = 0;

    for (int number = 2; number < LIMIT; number++) {
        if (composite[number])
            continue;
        primes++;
        for (int multiple = 2 * number; multiple < LIMIT; multiple += number)
            composite[multiple] = 1;
    }
    return primes;
}

int main(void)
{
    static char composite[LIMIT];
    const char *const *names = hardware_events;
    long long counts[EVENTS];
    int set = PAPI_NULL, primes;

    check(PAPI_library_init(PAPI_VER_CURRENT));
    check(PAPI_create_eventset(&set));
    if (add_events(set, names) != PAPI_OK) {
        printf("Using software events: %s\n", PAPIX_last_error());
        names = software_events;
        check(PAPI_cleanup_eventset(set));
        check(add_events(set, names));
    }

    check(PAPI_start(set));
    primes = count_primes(composite);
    check(PAPI_stop(set, counts));

    printf("Finding the %d primes below %d took:\n", primes, LIMIT);
    for (int i = 0; i < EVENTS; i++)
        printf("%14lld  %s\n", counts[i], names[i]);
    PAPI_shutdown();
    return 0;
}
