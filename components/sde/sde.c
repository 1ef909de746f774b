/* Software-defined events: the counters that a program and its libraries register with libsde. They may do so at any
 * time, so every well-formed name is taken, and only a trial says whether it is there yet. */
#include <stdio.h>
#include <string.h>

#include "components/sde/provider.h"
#include "components/sde/set.h"
#include "components/sde/tracks.h"

static int load(const void *definition, component_finder *find, void **state)
{
    const struct sde_tool_table *table;
    int status = sde_provider_find(&table);

    (void)definition, (void)find;
    if (status == PAPI_OK)
        *state = (void *)table;
    return status;
}

static void unload(void *state)
{
    (void)state;
}

static bool is_registered(const struct sde_tool_table *table, int id)
{
    return id >= 0 && table->facts(id).shape != SDE_ABSENT;
}

static int init(void *state, PAPI_component_info_t *info)
{
    const struct sde_tool_table *table = state;

    for (int id = 0; id < table->count(); id++)
        info->num_native_events += is_registered(table, id);
    info->num_cntrs = info->num_mpx_cntrs = MAX_NATIVES;
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = info->available_granularities = PAPI_GRN_PROC;
    info->posix1b_timers = 1;
    return PAPI_OK;
}

static int next(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    const struct sde_tool_table *table = state;

    for (int id = step == WALK_FIRST ? 0 : cursor->event + 1; step != WALK_NEXT_MASK && id < table->count(); id++)
        if (is_registered(table, id)) {
            cursor->event = id;
            snprintf(name, NAME_SIZE, "sde:::%s", table->name(id));
            return PAPI_OK;
        }
    return PAPI_ENOEVNT;
}

static int lookup(void *state, const char *name, struct cursor *cursor)
{
    const struct sde_tool_table *table = state;
    const char *separator = strstr(name, "::");

    if (!separator || separator == name || !separator[2])
        return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                            "sde:::%.200s lacks a part; such a name has the form sde:::LIBRARY::name", name);
    cursor->event = table->find(name);
    return PAPI_OK;
}

static int classify(void *state, const char *name, struct event_type *type)
{
    const struct sde_tool_table *table = state;
    struct sde_value value = sde_type_of(table, table->find(name));

    type->kind = value.is_level ? PAPIX_KIND_LEVEL : PAPIX_KIND_TOTAL;
    type->scope = PAPIX_SCOPE_PROCESS;
    type->number = value.is_floating ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64;
    type->may_change = true;
    if (value.is_collection)
        strcpy(type->unit, "address");
    return PAPI_OK;
}

static int describe(void *state, const char *name, PAPI_event_info_t *info)
{
    const struct sde_tool_table *table = state;
    int id = table->find(name);
    const char *text = is_registered(table, id) ? table->description(id) : "Not registered at present";

    snprintf(info->short_descr, sizeof info->short_descr, "%s", text ? text : name);
    snprintf(info->long_descr, sizeof info->long_descr, "%s", text ? text : name);
    return PAPI_OK;
}

static const struct component_calls calls = {
    .load = load,
    .unload = unload,
    .init = init,
    .next = next,
    .lookup = lookup,
    .classify = classify,
    .describe = describe,
    .open = sde_set_open,
    .close = sde_set_close,
    .write = sde_set_write,
};

const struct component sde_component = {
    .name = "sde",
    .description = "Software-defined events, which the program and its libraries register",
    .calls = &calls,
    .on_demand = true,
    .writes_totals = true,
    .nudges = true,
};
