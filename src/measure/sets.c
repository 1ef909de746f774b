#include "measure/sets.h"

#include "os/error.h"

int measure_relay(int status)
{
    if (status >= 0)
        return status;
    const char *sentence = PAPIX_last_error();
    return fail_because(PAPIX_last_cause(), status, "%s", *sentence ? sentence : PAPI_strerror(status));
}

int measure_set_create(int component, int *handle)
{
    *handle = PAPI_NULL;
    int status = PAPI_create_eventset(handle);
    if (status == PAPI_OK)
        status = PAPI_assign_eventset_component(*handle, component);
    if (measure_relay(status) != PAPI_OK)
        measure_set_destroy(handle);
    return status;
}

static int set_option(int option, PAPI_option_t value)
{
    return measure_relay(PAPI_set_opt(option, &value));
}

int measure_set_multiplex(int handle, bool as_one)
{
    int flags = as_one ? PAPIX_MULTIPLEX_AS_ONE : PAPI_MULTIPLEX_DEFAULT;

    return set_option(PAPI_MULTIPLEX, (PAPI_option_t){.multiplex = {.eventset = handle, .flags = flags}});
}

static int set_granularity(int handle, int granularity)
{
    return set_option(PAPI_GRANUL, (PAPI_option_t){.granularity = {.eventset = handle, .granularity = granularity}});
}

static int attach(int handle, pid_t id)
{
    return id ? measure_relay(PAPI_attach(handle, (unsigned long)id)) : PAPI_OK;
}

static int follow_tasks(int handle, struct place_to_count place)
{
    bool needs_threads = place.kind == PLACE_PROCESS || (place.kind == PLACE_COMMAND && !place.with_children);
    int status = PAPI_OK;

    if (place.with_children)
        status = set_option(PAPI_INHERIT, (PAPI_option_t){.inherit = {handle, PAPI_INHERIT_ALL}});
    if (status == PAPI_OK && needs_threads)
        status = set_granularity(handle, PAPI_GRN_PROC);
    return status == PAPI_OK ? attach(handle, place.id) : status;
}

int measure_set_aim(int handle, enum reach reach, struct place_to_count place)
{
    if (reach == REACH_WHOLE)
        return PAPI_OK;
    if (reach == REACH_PROCESS)
        return attach(handle, place.id);
    switch (place.kind) {
    case PLACE_CPU:
        return set_option(PAPI_CPU_ATTACH, (PAPI_option_t){.cpu = {handle, (unsigned)place.id}});
    case PLACE_MACHINE:
        return reach == REACH_PLACE ? set_granularity(handle, PAPI_GRN_SYS_CPU) : PAPI_OK;
    case PLACE_CGROUP:
        return reach == REACH_PLACE ? measure_relay(PAPIX_attach_cgroup(handle, place.id)) : PAPI_OK;
    default:
        return reach == REACH_PLACE ? follow_tasks(handle, place) : PAPI_OK;
    }
}

void measure_set_destroy(int *handle)
{
    int state = 0;

    if (*handle == PAPI_NULL)
        return;
    if (PAPI_state(*handle, &state) == PAPI_OK && (state & PAPI_RUNNING))
        PAPI_stop(*handle, NULL);
    PAPI_cleanup_eventset(*handle);
    PAPI_destroy_eventset(handle);
    *handle = PAPI_NULL;
}
