/* A plug-in that counts page faults, and their overflows, with whichever copy of the library it was linked with. */
#include <papi.h>
#include <papi_legacy.h>
#include <unistd.h>

static int set = PAPI_NULL;
static volatile int overflows;

static void count_overflow(int handle, void *address, long long vector, void *context)
{
    (void)handle, (void)address, (void)vector, (void)context;
    overflows++;
}

int plugin_start(void)
{
    int code;

    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
           PAPI_event_name_to_code("perf::PAGE-FAULTS", &code) || PAPI_create_eventset(&set) ||
           PAPI_add_event(set, code) || PAPI_overflow(set, code, 1000, 0, count_overflow) || PAPI_start(set) ||
           PAPI_start_counters(&code, 1);
}

/* Thousands of faults, if there was an overflow for each thousand; else -1. */
int plugin_stop(void)
{
    long long faults;

    return PAPI_stop(set, &faults) == PAPI_OK && faults / 1000 == overflows ? overflows : -1;
}

#ifdef SLOW_TO_LOAD
extern volatile int plugin_is_loading;

__attribute__((constructor)) static void use_the_library_under_the_loaders_lock(void)
{
    plugin_is_loading = 1;
    usleep(200000);
    PAPI_create_eventset(&set);
}
#endif
