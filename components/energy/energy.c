/* The energy component: portable names, as presets are for the cores. Each is the sum over the first source that has it
 * and that this user may read. A source is started only when a name needs it. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/energy/sums.h"
#include "components/table_common/table.h"
#include "os/ascii.h"

static const struct {
    const char *name, *description;
    struct source {
        const char *component, *pattern;
        long long nanojoules;
    } sources[4];
} events[] = {
    {"package",
     "Energy of all CPU packages",
     {{"rapl", "PACKAGE_ENERGY:*", 1},
      {"powercap", "ENERGY_UJ:ZONE?", 1000},
      {"cray_pm", "PM_ENERGY:CPU", 1000000000}}},
    {"dram", "Energy of all memory", {{"rapl", "DRAM_ENERGY:*", 1}, {"cray_pm", "PM_ENERGY:MEMORY", 1000000000}}},
    {"node", "Energy of the whole node", {{"cray_pm", "PM_ENERGY:NODE", 1000000000}, {"rapl", "PSYS_ENERGY:*", 1}}},
    {"gpu",
     "Energy of all GPUs that this process can see",
     {{"nvml", "*:total_energy_consumption", 1000000},
      {"rocm_smi", "energy_count:*", 1000},
      {"cray_pm", "PM_ENERGY:ACC", 1000000000}}},
};

enum { EVENTS = sizeof events / sizeof *events };

struct energy {
    component_finder *find;
    const char *from[EVENTS];
    struct sum sums[EVENTS];
};

static int load(const void *definition, component_finder *find, void **state)
{
    struct energy *energy = *state = calloc(1, sizeof *energy);

    (void)definition;
    if (!energy)
        return fail_no_memory();
    energy->find = find;
    return PAPI_OK;
}

static int gather(const struct energy *energy, const struct source *source, struct sum *sum)
{
    struct cursor cursor = {0};
    char name[NAME_SIZE];
    int status = energy->find(source->component, &sum->peer);

    sum->nanojoules = source->nanojoules;
    for (enum walk step = WALK_FIRST;
         status == PAPI_OK && sum->peer.calls->next(sum->peer.state, &cursor, step, name) == PAPI_OK;
         step = WALK_NEXT_EVENT) {
        const char *bare = strstr(name, ":::") + 3;

        if (fnmatch(source->pattern, bare, 0) != 0)
            continue;
        if (sum->count == MAX_SUMMED) {
            sum->count = 0;
            return fail(PAPI_ENOEVNT, "%s has more than %d such counters; name them", source->component, MAX_SUMMED);
        }
        snprintf(sum->names[sum->count++], sizeof *sum->names, "%s", bare);
    }
    if (status == PAPI_OK && sum->count == 0)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOEVNT,
                            "the %s component has no such counter here; papi_native_avail lists those that it has",
                            source->component);
    return status;
}

/* Of the refusals, one that a permission would mend is the most use; else the first. */
static int resolve(struct energy *energy, int event)
{
    struct failure best = {0};
    int refused = PAPI_OK;

    for (const struct source *source = events[event].sources; !energy->from[event] && source->component; source++) {
        int status = gather(energy, source, &energy->sums[event]);

        if (status == PAPI_EDELAY_INIT || status == PAPI_ENOMEM || status == PAPI_ECOUNT)
            return status;
        if (status == PAPI_OK)
            energy->from[event] = source->component;
        else if (refused == PAPI_OK || (status == PAPI_EPERM && refused != PAPI_EPERM)) {
            refused = status;
            error_save(&best);
        }
    }
    if (energy->from[event])
        return event;
    return fail_because(best.cause, refused == PAPI_EPERM ? refused : PAPI_ENOEVNT,
                        "nothing here gives energy:::%s; %.900s", events[event].name, best.sentence);
}

static int event_named(struct energy *energy, const char *name)
{
    for (int event = 0; event < EVENTS; event++)
        if (ascii_equal(name, events[event].name))
            return resolve(energy, event);
    return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                        "the energy component has no event '%.200s'; choose package, dram, gpu or node", name);
}

static bool is_refusal(int status)
{
    return status == PAPI_ENOEVNT || status == PAPI_EPERM;
}

/* It stays on where nothing counts, so that each name gives its own reason. The GPUs come last and are left for later,
 * since only their own name may load their libraries. */
static int init(void *state, PAPI_component_info_t *info)
{
    int status = PAPI_OK;

    info->num_native_events = 0;
    for (int event = EVENTS - 2; event >= 0; event--) {
        status = resolve(state, event);
        if (status < 0 && !is_refusal(status))
            return status;
        info->num_native_events += status >= 0;
    }
    info->partially_disabled = status < 0;
    snprintf(info->partially_disabled_reason, sizeof info->partially_disabled_reason, "%s",
             status < 0 ? error_text() : "");
    info->num_cntrs = info->num_mpx_cntrs = EVENTS;
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = PAPI_GRN_SYS_CPU;
    info->available_granularities = PAPI_GRN_SYS_CPU | PAPI_GRN_SYS;
    return PAPI_OK;
}

static int next(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    for (int event = step == WALK_FIRST ? 0 : cursor->event + 1; event < EVENTS && step != WALK_NEXT_MASK; event++) {
        int status = resolve(state, event);

        if (is_refusal(status))
            continue;
        cursor->event = event;
        snprintf(name, NAME_SIZE, "energy:::%s", events[event].name);
        return status < 0 ? status : PAPI_OK;
    }
    return PAPI_ENOEVNT;
}

static int lookup(void *state, const char *name, struct cursor *cursor)
{
    *cursor = (struct cursor){.event = event_named(state, name)};
    return cursor->event < 0 ? cursor->event : PAPI_OK;
}

static int classify(void *state, const char *name, struct event_type *type)
{
    struct energy *energy = state;
    int event = event_named(energy, name);

    if (event < 0)
        return event;
    const struct sum *sum = &energy->sums[event];
    int status = sum->peer.calls->classify(sum->peer.state, sum->names[0], type);
    type->scope = PAPIX_SCOPE_NODE;
    type->number = PAPI_DATATYPE_UINT64;
    strcpy(type->unit, "nJ");
    return status;
}

static int describe(void *state, const char *name, PAPI_event_info_t *info)
{
    struct energy *energy = state;
    int event = event_named(energy, name);

    if (event < 0)
        return event;
    snprintf(info->short_descr, sizeof info->short_descr, "%s", events[event].description);
    snprintf(info->long_descr, sizeof info->long_descr, "%s, from %s", events[event].description, energy->from[event]);
    return PAPI_OK;
}

static int open_request(void *state, const struct request *request, struct counters **counters)
{
    struct energy *energy = state;
    const struct sum *sums[MAX_NATIVES];

    for (int i = 0; i < request->count; i++) {
        int event = event_named(energy, request->natives[i].name);

        if (event < 0)
            return event;
        sums[i] = &energy->sums[event];
    }
    return sums_open(sums, request, counters);
}

static const struct component_calls calls = {.load = load,
                                             .unload = free,
                                             .init = init,
                                             .next = next,
                                             .lookup = lookup,
                                             .classify = classify,
                                             .describe = describe,
                                             .open = open_request,
                                             .close = sums_close};

const struct component energy_component = {
    .name = "energy",
    .description = "Portable names for the energy of packages, memory, GPUs and the node",
    .calls = &calls,
    .claims = claims_nothing,
};
