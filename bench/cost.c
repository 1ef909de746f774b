/* cost EVENT EVENT: what the calls inside a user's hot code cost, in any library with PAPI's interface. */
#include <papi.h>

#include "measure.h"

int main(int argc, char **argv)
{
    int set = PAPI_NULL;
    long long values[2] = {0, 0};
    char events[512];

    if (argc != 3)
        return EXIT_FAILURE;
    warm_kernel();
    MEASURE_ONCE("init_to_first_count", {
        MUST(PAPI_library_init(PAPI_VER_CURRENT));
        MUST(PAPI_create_eventset(&set));
        MUST(PAPI_add_named_event(set, argv[1]));
        MUST(PAPI_add_named_event(set, argv[2]));
        MUST(PAPI_start(set));
    });
    MEASURE("read", MUST(PAPI_read(set, values)));
    MEASURE("accum", MUST(PAPI_accum(set, values)));
    MEASURE("reset", MUST(PAPI_reset(set)));
    MUST(PAPI_stop(set, values));
    MEASURE("start_stop", MUST(PAPI_start(set)); MUST(PAPI_stop(set, values)));
    printf("counted_by_empty_start_stop %lld\n", values[0]);
    MUST(PAPI_cleanup_eventset(set));
    MUST(PAPI_destroy_eventset(&set));

    snprintf(events, sizeof events, "%s,%s", argv[1], argv[2]);
    setenv("PAPI_EVENTS", events, 1);
    MEASURE("region", MUST(PAPI_hl_region_begin("work")); MUST(PAPI_hl_region_end("work")));
    return EXIT_SUCCESS;
}
