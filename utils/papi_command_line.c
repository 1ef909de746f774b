#include <stdlib.h>
#include <string.h>

#include "papi_ext.h"
#include "utils/common/command.h"
#include "utils/common/events.h"
#include "utils/common/workload.h"

enum { PAGES = 1000, MULTIPLICATIONS = 1000000 };

/* A set holds the events of one component. */
struct measurement {
    int set, size;
    long long *counts;
    double *coverage;
};

struct event {
    const char *name;
    int code;
    const struct measurement *measurement; /* NULL if it was refused */
    int position;
};

static bool as_unsigned, as_hexadecimal;

static const struct flag flags[] = {
    {'u', NULL, NULL, "print the counts as unsigned numbers", .given = &as_unsigned},
    {'x', NULL, NULL, "print the counts in hexadecimal", .given = &as_hexadecimal},
    {0},
};

static const struct command command = {
    .name = "papi_command_line",
    .operands = "EVENT...",
    .summary = "Counts events over a small workload of its own, to show whether they work.",
    .details = "To measure a program, use papi_stat.",
    .flags = flags,
};

static int add(struct event *event, struct measurement *by_component)
{
    int status = PAPI_event_name_to_code(event->name, &event->code);

    if (status == PAPI_OK)
        status = PAPI_query_event(event->code);
    if (status != PAPI_OK)
        return status;

    struct measurement *measurement = &by_component[library_check(PAPI_get_event_component(event->code), "add")];

    status = PAPI_add_event(measurement->set, event->code);
    if (status == PAPI_OK) {
        event->measurement = measurement;
        event->position = measurement->size++;
    }
    return status;
}

static void multiply(void)
{
    volatile double value = 1;

    for (int i = 0; i < MULTIPLICATIONS; i++)
        value = value * 0.5 + 1;
}

static void measure(struct measurement *measurement)
{
    measurement->counts = allocated(calloc((size_t)measurement->size, sizeof *measurement->counts));
    measurement->coverage = allocated(calloc((size_t)measurement->size, sizeof *measurement->coverage));
    library_check(PAPIX_read_coverage(measurement->set, measurement->coverage), "read the coverage");
    library_check(PAPI_start(measurement->set), "start counting");
    touch_fresh_pages(PAGES);
    multiply();
    library_check(PAPI_stop(measurement->set, measurement->counts), "stop counting");
    library_check(PAPIX_read_coverage(measurement->set, measurement->coverage), "read the coverage");
}

static void print_value(long long count, const PAPI_event_info_t *info)
{
    double real;

    memcpy(&real, &count, sizeof real);
    if (info->data_type == PAPI_DATATYPE_FP64)
        printf("%.3f %s", real, info->units);
    else if (as_hexadecimal)
        printf("0X%llX", (unsigned long long)count);
    else if (as_unsigned)
        printf("%llu(u)", (unsigned long long)count);
    else if (info->data_type == PAPI_DATATYPE_UINT64)
        printf("%llu(u) %s", (unsigned long long)count, info->units);
    else
        printf("%lld %s", count, info->units);
}

/* Gives whether the event was counted. */
static bool print_count(const struct event *event)
{
    long long count = event->measurement->counts[event->position];
    double coverage = event->measurement->coverage[event->position];
    PAPI_event_info_t info;

    describe_event(event->code, &info);
    printf("%s : \t", event->name);
    if (coverage == 0) {
        puts("not counted: it never had a counter");
        return false;
    }
    print_value(count, &info);
    if (coverage < 1)
        printf(" (it had a counter for %.3g%% of the time)", 100 * coverage);
    putchar('\n');
    return true;
}

/* Gives the number of events that were counted. */
static int try_events(struct event *events, int count, struct measurement *by_component)
{
    int counted = 0;

    for (int i = 0; i < count; i++) {
        int status = add(&events[i], by_component);

        if (status == PAPI_OK)
            printf("Successfully added: %s\n", events[i].name);
        else
            printf("Failed adding: %s\nbecause: %s\n", events[i].name, library_reason(status));
    }
    putchar('\n');
    for (int component = 0; component < PAPI_num_components(); component++)
        if (by_component[component].size > 0)
            measure(&by_component[component]);
    for (int i = 0; i < count; i++)
        counted += events[i].measurement && print_count(&events[i]);
    return counted;
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv), count = argc - first;

    if (count == 0)
        usage_error("name at least one event; papi_avail and papi_native_avail list them");
    library_start();

    struct event *events = allocated(calloc((size_t)count, sizeof *events));
    struct measurement *by_component = allocated(calloc((size_t)PAPI_num_components(), sizeof *by_component));

    for (int i = 0; i < count; i++)
        events[i].name = argv[first + i];
    for (int component = 0; component < PAPI_num_components(); component++)
        by_component[component].set = set_of_events(NULL, 0);
    printf("\nCounting while %d pages are touched and %d numbers are multiplied.\n\n", PAGES, MULTIPLICATIONS);

    int counted = try_events(events, count, by_component);

    puts("\n----------------------------------");
    if (counted < count)
        notice("%d of %d events could not be counted. This command takes only events; papi_stat measures a program",
               count - counted, count);
    for (int component = 0; component < PAPI_num_components(); component++) {
        free(by_component[component].counts);
        free(by_component[component].coverage);
    }
    free(by_component);
    free(events);
    return command_finish(counted < count);
}
