#include "sim/support/measure.h"

#include <stdio.h>

const long long *measure(int set)
{
    static long long values[384];

    CHECK_OK(PAPI_start(set));
    sim_work(MILLION);
    sim_kernel_work(MILLION / 2);
    CHECK_OK(PAPI_stop(set, values));
    return values;
}

long long measure_event(const char *name)
{
    int set = FILLED_SET(name);
    long long value = measure(set)[0];

    CHECK_OK(PAPI_cleanup_eventset(set));
    CHECK_OK(PAPI_destroy_eventset(&set));
    return value;
}

void need_libpfm4_model(void)
{
#ifndef __x86_64__
    skip("libpfm4 has no x86 tables on this architecture");
#endif
}

int add_raw_events(int set, int count)
{
    static unsigned umask;
    int status = PAPI_OK;

    while (count-- > 0 && status == PAPI_OK) {
        char name[16];

        snprintf(name, sizeof name, "r%02x24", ++umask);
        status = PAPI_add_named_event(set, name);
    }
    return status;
}

const struct perf_event_attr *opened_event(uint32_t type, uint64_t config)
{
    const struct perf_event_attr *attr, *found = NULL;

    for (int i = 0; (attr = sim_open_event(i)); i++)
        if (attr->type == type && attr->config == config) {
            CHECK(!found);
            found = attr;
        }
    CHECK(found);
    return found;
}
