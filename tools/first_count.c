/* What ./quickstart shows: the counts of a small workload, from hardware events where the machine has them. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <papi.h>
#include <papi_ext.h>

enum { EVENTS = 2, NUMBERS = 1000000 };

static const char *const hardware[EVENTS] = {"PAPI_TOT_INS", "PAPI_TOT_CYC"};
static const char *const software[EVENTS] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"};

static int compare(const void *first, const void *second)
{
    int left = *(const int *)first, right = *(const int *)second;

    return (left > right) - (left < right);
}

static void sort_numbers(void)
{
    static int numbers[NUMBERS];

    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = rand();
    qsort(numbers, NUMBERS, sizeof *numbers, compare);
}

static bool measure(const char *const events[EVENTS])
{
    int set = PAPI_NULL;
    long long counts[EVENTS];

    if (PAPI_create_eventset(&set) != PAPI_OK)
        return false;
    for (int i = 0; i < EVENTS; i++)
        if (PAPI_add_named_event(set, events[i]) != PAPI_OK)
            return false;
    if (PAPI_start(set) != PAPI_OK)
        return false;
    sort_numbers();
    if (PAPI_stop(set, counts) != PAPI_OK)
        return false;

    printf("Sorting %d numbers took:\n", NUMBERS);
    for (int i = 0; i < EVENTS; i++)
        printf("%15lld  %s\n", counts[i], events[i]);
    return true;
}

static int give_up(void)
{
    fprintf(stderr, "Tally is built, but cannot count here: %s\n", PAPIX_last_error());
    return EXIT_FAILURE;
}

int main(void)
{
    char reason[PAPI_HUGE_STR_LEN];

    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
        return give_up();
    if (measure(hardware))
        return EXIT_SUCCESS;
    snprintf(reason, sizeof reason, "%s", PAPIX_last_error());
    if (!measure(software))
        return give_up();
    printf("These are software events, because of this: %s\n", reason);
    return EXIT_SUCCESS;
}
