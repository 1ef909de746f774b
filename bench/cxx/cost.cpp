// What papi.hpp and the C calls cost, one after the other.
#include <papi.hpp>

#include "bench/measure.h"

int main() // NOLINT(bugprone-exception-escape): a failure may end it
{
    tally::event_set set{"perf::TASK-CLOCK", "perf::PAGE-FAULTS"};
    int handle = PAPI_NULL;
    long long values[2];

    setenv("PAPI_EVENTS", "perf::TASK-CLOCK,perf::PAGE-FAULTS", 1);
    MUST(PAPI_create_eventset(&handle));
    MUST(PAPI_add_named_event(handle, "perf::TASK-CLOCK"));
    MUST(PAPI_add_named_event(handle, "perf::PAGE-FAULTS"));

    MEASURE("start and stop, C:", MUST(PAPI_start(handle)); MUST(PAPI_stop(handle, values)));
    MEASURE("start and stop, C++:", set.start(); set.stop());
    MUST(PAPI_start(handle));
    set.start();
    MEASURE("read, C:", MUST(PAPI_read(handle, values)));
    MEASURE("read, C++:", set.read());
    MEASURE("region, C:", PAPI_hl_region_begin("c"); PAPI_hl_region_end("c"));
    MEASURE("region, C++:", const tally::region guard("d"));
    return EXIT_SUCCESS;
}
