#include "core/registry.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "os/ascii.h"

/* A new component is one line here. The first serves the presets. */
extern const struct component perf_event_component, perf_event_uncore_component, vmware_component;

static const struct component *const components[] = {
    &perf_event_component,
#ifdef WITH_perf_event_uncore
    &perf_event_uncore_component,
#endif
#ifdef WITH_vmware
    &vmware_component,
#endif
};

enum { COUNT = sizeof components / sizeof(const struct component *) };
_Static_assert((int)COUNT <= (int)MAX_COMPONENTS, "raise MAX_COMPONENTS");

static struct state {
    PAPI_component_info_t info;
    bool surveyed;
    struct scope own, defaults;
} states[COUNT];

static bool running;

int components_count(void)
{
    return COUNT;
}

const struct component *component_at(int index)
{
    return components[index];
}

int component_check_index(int index)
{
    if (index < 0 || index >= COUNT)
        return fail(PAPI_ENOCMP,
                    "there is no component %d; they are numbered from 0 to %d, as papi_component_avail shows", index,
                    COUNT - 1);
    return PAPI_OK;
}

int component_named(const char *name, size_t length)
{
    for (int i = 0; i < COUNT; i++)
        if (ascii_spells(name, length, components[i]->name) || ascii_spells(name, length, components[i]->short_name))
            return i;
    error_set("there is no component '%.*s' in this build, which has",
              (int)(length < PAPI_MAX_STR_LEN ? length : PAPI_MAX_STR_LEN), name);
    for (int i = 0; i < COUNT; i++)
        error_append("%s %s", i ? "," : "", components[i]->name);
    return PAPI_ENOCMP;
}

PAPI_component_info_t *component_info(int index)
{
    PAPI_component_info_t *info = &states[index].info;
    struct utsname kernel;

    if (info->name[0])
        return info;
    snprintf(info->name, sizeof info->name, "%s", components[index]->name);
    snprintf(info->short_name, sizeof info->short_name, "%s", components[index]->short_name);
    snprintf(info->description, sizeof info->description, "%s", components[index]->description);
    strcpy(info->version, TALLY_VERSION);
    if (uname(&kernel) == 0)
        memcpy(info->kernel_version, kernel.release, strnlen(kernel.release, sizeof info->kernel_version - 1));
    info->CmpIdx = index;
    info->hardware_intr_sig = SIGURG;
    info->fast_real_timer = 1;
    return info;
}

void component_turn_off(int index, const char *by_whom)
{
    PAPI_component_info_t *info = component_info(index);

    info->disabled = PAPI_ECMP_DISABLED;
    snprintf(info->disabled_reason, sizeof info->disabled_reason, "it was turned off by %s; leave that out to use it",
             by_whom);
}

/* A lack of memory or descriptors may pass, so it turns nothing off. */
static int start_component(int index)
{
    struct state *state = &states[index];
    PAPI_component_info_t *info = component_info(index);
    int status = components[index]->init(info);

    if (status == PAPI_OK) {
        info->initialized = 1;
        state->own = state->defaults =
            (struct scope){.domain = info->default_domain, .granularity = info->default_granularity, .cpu = -1};
    } else if (status != PAPI_ENOMEM && status != PAPI_ECOUNT) {
        info->disabled = status;
        snprintf(info->disabled_reason, sizeof info->disabled_reason, "%s", error_text());
    }
    return status;
}

int component_ready(int index)
{
    const PAPI_component_info_t *info = component_info(index);
    int status = info->initialized || info->disabled ? PAPI_OK : start_component(index);

    if (info->disabled)
        return fail(info->disabled, "the %s component is off: %s", info->name, info->disabled_reason);
    return status;
}

int components_start(void)
{
    const char *list = getenv("PAPI_DISABLE_COMPONENTS");

    for (size_t length; list && (length = strcspn(list += strspn(list, ", ;"), ", ;")); list += length) {
        int index = component_named(list, length);

        if (index >= 0)
            component_turn_off(index, "PAPI_DISABLE_COMPONENTS");
    }
    running = true;
    int status = component_ready(PRESET_COMPONENT);
    return component_info(PRESET_COMPONENT)->disabled ? PAPI_OK : status;
}

void components_stop(void)
{
    for (int i = COUNT - 1; i >= 0; i--) {
        if (states[i].info.initialized)
            components[i]->shutdown();
        /* Programs keep the pointer to the info, so it stays readable. */
        states[i] = (struct state){0};
        component_info(i);
    }
    running = false;
}

bool component_survey(int index)
{
    struct state *state = &states[index];

    if (!running || state->surveyed || component_ready(index) != PAPI_OK)
        return false;
    if (components[index]->survey)
        components[index]->survey(&state->info);
    return state->surveyed = true;
}

struct scope component_default_scope(int index)
{
    return states[index].defaults;
}

struct scope component_own_scope(int index)
{
    return states[index].own;
}

void component_set_defaults(int index, const struct scope *scope)
{
    states[index].defaults = *scope;
    states[index].info.default_domain = scope->domain;
    states[index].info.default_granularity = scope->granularity;
}
