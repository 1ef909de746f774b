/* evaluate MACHINE WANTED [FILE...]: works out metrics for another machine, from counts on standard input.
 *
 * MACHINE is the head of stored definitions. Prints "event NAME" for each event of the plan, and then, from lines of
 * "NAME VALUE", prints "metric NAME VALUE" or "missing NAME REASON". The time is 2 seconds. Only the cores' events are
 * taken to count. */
#include <stdio.h>
#include <stdlib.h>

#include "metrics/metrics.h"
#include "os/error.h"

enum { MOST_EVENTS = 1024 };

static int checked(int status)
{
    if (status < 0) {
        fprintf(stderr, "%s\n", error_text());
        exit(1);
    }
    return status;
}

static const char *refuse_uncore(void *context, const char *event)
{
    (void)context;
    return strchr(event, '/') && strncmp(event, "cpu", 3) != 0 && strncmp(event, "msr", 3) != 0 ? "no such PMU" : NULL;
}

int main(int argc, char **argv)
{
    static char texts[MOST_EVENTS][256];
    static const char *names[MOST_EVENTS];
    static struct metric_input inputs[MOST_EVENTS];
    const struct metric_event *events;
    const struct metric *bound;
    struct metrics *metrics;
    char value[64];
    int count = 0;

    if (argc < 3)
        return 2;
    checked(metrics_open_stored(argv[1], &metrics));
    metrics_ask_with(metrics, refuse_uncore, NULL);
    for (int i = 3; i < argc; i++)
        checked(metrics_load_file(metrics, argv[i], PIPES_TOO));
    checked(*argv[2] ? metrics_want(metrics, argv[2], PREFER_METRIC) : metrics_want_loaded(metrics));
    for (int i = 0; i < metrics_events(metrics, &events); i++)
        printf("event %s\n", events[i].name);
    for (; count < MOST_EVENTS && scanf("%255s %63s", texts[count], value) == 2; count++) {
        names[count] = texts[count];
        inputs[count].value = strtod(value, NULL);
    }
    count = checked(metrics_bind(metrics, names, count, &bound));
    for (int i = 0; i < count; i++) {
        struct metric_result result = metric_evaluate(&bound[i], inputs, 2);

        if (result.reason)
            printf("missing %s %s\n", bound[i].name, result.reason);
        else
            printf("metric %s %.15g\n", bound[i].name, result.value);
    }
    metrics_close(metrics);
    return 0;
}
