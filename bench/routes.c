/* routes CASE EVENT...: what a call costs off the direct route, in any library with PAPI's interface. */
#include <papi.h>
#include <stdbool.h>
#include <string.h>

#include "measure.h"

enum { MOST_EVENTS = 16, EVERY_TURN_NS = 30000000 };

static long long values[MOST_EVENTS];

static int started(char **events, int count, bool multiplexed)
{
    int set = PAPI_NULL;

    MUST(PAPI_library_init(PAPI_VER_CURRENT));
    MUST(PAPI_create_eventset(&set));
    if (multiplexed) {
        MUST(PAPI_multiplex_init());
        MUST(PAPI_assign_eventset_component(set, 0));
        MUST(PAPI_set_multiplex(set));
    }
    for (int i = 0; i < count; i++)
        MUST(PAPI_add_named_event(set, events[i]));
    MUST(PAPI_start(set));
    for (double until = now() + EVERY_TURN_NS; now() < until;)
        continue;
    return set;
}

static void measure_regions(const char *name, char **events, int count)
{
    char list[1024] = "";

    for (int i = 0; i < count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? "," : "", events[i]);
    setenv("PAPI_EVENTS", list, 1);
    if (strstr(name, "multiplexed"))
        setenv("PAPI_MULTIPLEX", "1", 1);
    MEASURE(name, MUST(PAPI_hl_region_begin("work")); MUST(PAPI_hl_region_end("work")));
}

static void restart(int set)
{
    MUST(PAPI_stop(set, values));
    MUST(PAPI_start(set));
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 2 + MOST_EVENTS)
        return EXIT_FAILURE;
    const char *name = argv[1];
    char **events = argv + 2;
    int count = argc - 2;

    warm_kernel();
    if (strncmp(name, "read", 4) == 0) {
        int set = started(events, count, strstr(name, "multiplexed"));

        MEASURE(name, MUST(PAPI_read(set, values)));
    } else if (strncmp(name, "region", 6) == 0) {
        measure_regions(name, events, count);
    } else if (strstr(name, "two_sets")) {
        int first = started(events, 1, false), second = started(events + 1, count - 1, false);

        MEASURE_BATCHES(name, BATCHES, 10, restart(first); restart(second));
    } else {
        setenv("PAPI_FAST_START", "1", 1);
        int set = started(events, count, false);
        MEASURE(name, MUST(PAPI_stop(set, values)); MUST(PAPI_start(set)));
    }
    /* Skips the report of the regions, which is not what is measured. */
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}
