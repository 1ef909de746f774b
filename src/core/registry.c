#include "core/registry.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "core/lock.h"
#include "os/ascii.h"
#include "os/nearest.h"

/* The build lists the components, each of which defines NAME_component. The first serves the presets. */
#ifndef EACH_COMPONENT
#define EACH_COMPONENT(X) X(perf_event)
#endif
#define DECLARE(name) extern const struct component name##_component;
#define LIST(name) &name##_component,

EACH_COMPONENT(DECLARE)
static const struct component *const components[] = {EACH_COMPONENT(LIST)};

enum { COUNT = sizeof components / sizeof(const struct component *), NONE = -1 };
_Static_assert((int)COUNT <= (int)MAX_COMPONENTS, "raise MAX_COMPONENTS");

static struct state {
    PAPI_component_info_t info;
    void *loaded;
    PAPIX_cause_t cause; /* of its being off */
    bool surveyed;
    struct scope own, defaults;
} states[COUNT];

static bool running;

/* The component that this thread's call needs loaded; and a load that failed for a reason that may pass, which the
 * repeated call gives. */
static _Thread_local struct {
    int wanted, failed, status;
} loading = {NONE, NONE, PAPI_OK};

int components_count(void)
{
    return COUNT;
}

const struct component *component_at(int index)
{
    return components[index];
}

void *component_state(int index)
{
    return states[index].loaded;
}

static const char *short_name_of(int index)
{
    return components[index]->short_name ? components[index]->short_name : components[index]->name;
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
        if (ascii_spells(name, length, components[i]->name) || ascii_spells(name, length, short_name_of(i)))
            return i;
    error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "there is no component '%.*s' in this build, which has",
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
    snprintf(info->short_name, sizeof info->short_name, "%s", short_name_of(index));
    snprintf(info->description, sizeof info->description, "%s", components[index]->description);
    strcpy(info->version, TALLY_VERSION);
    if (uname(&kernel) == 0)
        memcpy(info->kernel_version, kernel.release, strnlen(kernel.release, sizeof info->kernel_version - 1));
    info->CmpIdx = index;
    info->hardware_intr_sig = SIGURG;
    info->fast_real_timer = 1;
    if (components[index]->on_demand) {
        info->disabled = PAPI_EDELAY_INIT;
        strcpy(info->disabled_reason, "it starts when its events are first named or listed");
    }
    return info;
}

void component_turn_off(int index, const char *by_whom)
{
    PAPI_component_info_t *info = component_info(index);

    info->disabled = PAPI_ECMP_DISABLED;
    states[index].cause = PAPIX_CAUSE_TURNED_OFF;
    snprintf(info->disabled_reason, sizeof info->disabled_reason, "it was turned off by %s; leave that out to use it",
             by_whom);
}

bool component_is_off(int index)
{
    return component_info(index)->disabled && component_info(index)->disabled != PAPI_EDELAY_INIT;
}

/* A lack of memory or descriptors may pass, so it turns nothing off. */
static int note_failure(int index, int status)
{
    PAPI_component_info_t *info = component_info(index);

    if (status != PAPI_ENOMEM && status != PAPI_ECOUNT && status != PAPI_EDELAY_INIT) {
        info->disabled = status;
        states[index].cause = error_cause();
        snprintf(info->disabled_reason, sizeof info->disabled_reason, "%s", error_text());
    }
    return status;
}

static int start_component(int index)
{
    struct state *state = &states[index];
    PAPI_component_info_t *info = component_info(index);

    if (components[index]->calls->load && !state->loaded) {
        if (loading.failed != NONE)
            return fail_because(loading.status == PAPI_ENOMEM ? PAPIX_CAUSE_NO_MEMORY : PAPIX_CAUSE_NO_DESCRIPTORS,
                                loading.status,
                                "the %s component lacks the memory or the descriptors to start; raise the "
                                "limits that ulimit -v and ulimit -n show",
                                components[loading.failed]->name);
        loading.wanted = index;
        return fail(PAPI_EDELAY_INIT, "the %s component has not started yet", info->name);
    }
    int status = components[index]->calls->init(state->loaded, info);
    if (status != PAPI_OK)
        return note_failure(index, status);
    info->initialized = 1;
    info->disabled = PAPI_OK;
    info->disabled_reason[0] = '\0';
    state->own = state->defaults =
        (struct scope){.domain = info->default_domain, .granularity = info->default_granularity, .cpu = -1};
    return PAPI_OK;
}

int component_ready(int index)
{
    const PAPI_component_info_t *info = component_info(index);
    int status = info->initialized || component_is_off(index) ? PAPI_OK : start_component(index);

    if (component_is_off(index))
        return fail_because(states[index].cause, info->disabled, "the %s component is off: %s", info->name,
                            info->disabled_reason);
    return status;
}

static int find_peer(const char *name, struct peer *peer)
{
    int index = component_named(name, strlen(name)), status = index < 0 ? index : component_ready(index);

    if (status == PAPI_OK)
        *peer = (struct peer){components[index]->calls, states[index].loaded};
    return status;
}

bool components_load_wanted(bool call_was_delayed)
{
    int index = loading.wanted;
    void *state = NULL;

    loading.wanted = NONE;
    if (index == NONE || !call_was_delayed) {
        loading.failed = NONE;
        return false;
    }
    library_unlock();
    int status = components[index]->calls->load(components[index]->definition, find_peer, &state);
    library_lock();
    if (running && !states[index].loaded && !component_is_off(index)) {
        states[index].loaded = state;
        loading.status = status == PAPI_OK ? status : note_failure(index, status);
        loading.failed = status == PAPI_OK || component_is_off(index) ? NONE : index;
    } else if (state) {
        library_unlock();
        components[index]->calls->unload(state);
        library_lock();
    }
    return true;
}

/* Sites also list components of PAPI's that this build lacks, and those are off as they wish. */
static void warn_of_misspelling(const char *name, size_t length)
{
    static atomic_bool warned;
    struct nearest nearest;

    nearest_begin(&nearest, name, length);
    for (int i = 0; i < COUNT; i++)
        nearest_offer(&nearest, components[i]->name, components[i]->name);
    error_set("PAPI_DISABLE_COMPONENTS names no component '%s'", nearest.wanted);
    if (nearest_suggest(&nearest))
        warn_once(&warned, "%s", error_text());
}

int components_start(void)
{
    const char *list = getenv("PAPI_DISABLE_COMPONENTS");

    for (size_t length; list && (length = strcspn(list += strspn(list, ", ;"), ", ;")); list += length) {
        int index = component_named(list, length);

        if (index >= 0)
            component_turn_off(index, "PAPI_DISABLE_COMPONENTS");
        else
            warn_of_misspelling(list, length);
    }
    running = true;
    int status = component_ready(PRESET_COMPONENT);
    return component_info(PRESET_COMPONENT)->disabled ? PAPI_OK : status;
}

void components_stop(void *unused[MAX_COMPONENTS])
{
    for (int i = COUNT - 1; i >= 0; i--) {
        if (states[i].info.initialized && components[i]->calls->shutdown)
            components[i]->calls->shutdown();
        unused[i] = states[i].loaded;
        /* Programs keep the pointer to the info, so it stays readable. */
        if (states[i].info.name[0]) {
            states[i] = (struct state){0};
            component_info(i);
        }
    }
    running = false;
}

void components_unload(void *const unused[MAX_COMPONENTS])
{
    for (int i = 0; i < COUNT; i++)
        if (unused[i])
            components[i]->calls->unload(unused[i]);
}

bool component_survey(int index)
{
    struct state *state = &states[index];

    if (!running || state->surveyed || component_info(index)->disabled || component_ready(index) != PAPI_OK)
        return false;
    if (components[index]->calls->survey)
        components[index]->calls->survey(&state->info);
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
