/* The topdown component: where Intel's cores spend their issue slots, in percent. The kernel gives each metric as a
 * number of slots, which is a total that perf_event counts; a percentage is a formula over those, worked out last. It
 * is a share of the sum of the four at level 1, since each is rounded to 8 bits and they need not add up to the slots.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/perf_common/counters.h"
#include "components/perf_common/refusal.h"
#include "components/perf_event/cores.h"
#include "os/ascii.h"

#define TOTAL(metric) "TOPDOWN_" metric "_SLOTS"
#define TERM(metric) "topdown:::" TOTAL(metric)
#define SHARE(slots) "100*" slots "/(N0+N1+N2+N3)"
#define LEVEL_1(metric, slots, text)                                                                                   \
    {                                                                                                                  \
        "TOPDOWN_" metric "_PERC", text, .formula = SHARE(slots), .terms = {                                           \
            TERM("RETIRING"),                                                                                          \
            TERM("BAD_SPEC"),                                                                                          \
            TERM("FE_BOUND"),                                                                                          \
            TERM("BE_BOUND")                                                                                           \
        }                                                                                                              \
    }
/* Efficiency cores have no level 2, so its whole is that of the performance cores. */
#define LEVEL_2(metric, slots, part, text)                                                                             \
    {                                                                                                                  \
        "TOPDOWN_" metric "_PERC", text, .is_level_2 = true, .formula = SHARE(slots), .terms = {                       \
            TERM("P_RETIRING"),                                                                                        \
            TERM("P_BAD_SPEC"),                                                                                        \
            TERM("P_FE_BOUND"),                                                                                        \
            TERM("P_BE_BOUND"),                                                                                        \
            TERM(part)                                                                                                 \
        }                                                                                                              \
    }
#define SLOTS(metric, event, level_2, text)                                                                            \
    {                                                                                                                  \
        TOTAL(metric), text, level_2, .kernel_name = "topdown-" event,                                                 \
                                      .hybrid_name = (level_2) ? "cpu_core/topdown-" event "/" : "topdown-" event      \
    }

static const struct event {
    const char *name, *description;
    bool is_level_2;
    const char *formula, *terms[6];        /* of a percentage */
    const char *kernel_name, *hybrid_name; /* of a total */
} events[] = {
    LEVEL_1("RETIRING", "N0", "that retired an operation"),
    LEVEL_1("BAD_SPEC", "N1", "that were lost to a wrong guess"),
    LEVEL_1("FE_BOUND", "N2", "for which the front end had no operation"),
    LEVEL_1("BE_BOUND", "N3", "for which the back end had no room"),
    LEVEL_2("HEAVY_OPS", "N4", "HEAVY_OPS", "that retired part of an instruction of several operations"),
    LEVEL_2("BR_MISPREDICT", "N4", "BR_MISPREDICT", "that were lost to a mispredicted branch"),
    LEVEL_2("FETCH_LAT", "N4", "FETCH_LAT", "in which the front end waited, as for a miss"),
    LEVEL_2("MEM_BOUND", "N4", "MEM_BOUND", "in which the back end waited for loads and stores"),
    LEVEL_2("LIGHT_OPS", "max(N0-N4,0)", "HEAVY_OPS", "that retired an instruction of one operation"),
    LEVEL_2("MACHINE_CLEARS", "max(N1-N4,0)", "BR_MISPREDICT", "that were lost to a machine clear"),
    LEVEL_2("FETCH_BAND", "max(N2-N4,0)", "FETCH_LAT", "in which the front end delivered too few operations"),
    LEVEL_2("CORE_BOUND", "max(N3-N4,0)", "MEM_BOUND", "in which the back end waited for its execution units"),
    SLOTS("RETIRING", "retiring", false, "that retired an operation"),
    SLOTS("BAD_SPEC", "bad-spec", false, "that were lost to a wrong guess"),
    SLOTS("FE_BOUND", "fe-bound", false, "for which the front end had no operation"),
    SLOTS("BE_BOUND", "be-bound", false, "for which the back end had no room"),
    SLOTS("HEAVY_OPS", "heavy-ops", true, "that retired part of an instruction of several operations"),
    SLOTS("BR_MISPREDICT", "br-mispredict", true, "that were lost to a mispredicted branch"),
    SLOTS("FETCH_LAT", "fetch-lat", true, "in which the front end waited, as for a miss"),
    SLOTS("MEM_BOUND", "mem-bound", true, "in which the back end waited for loads and stores"),
    SLOTS("P_RETIRING", "retiring", true, "of performance cores that retired an operation"),
    SLOTS("P_BAD_SPEC", "bad-spec", true, "of performance cores that were lost to a wrong guess"),
    SLOTS("P_FE_BOUND", "fe-bound", true, "of performance cores for which the front end had no operation"),
    SLOTS("P_BE_BOUND", "be-bound", true, "of performance cores for which the back end had no room"),
};

/* A walk gives only the percentages. */
enum { EVENT_COUNT = sizeof events / sizeof *events, LEVEL_1_COUNT = 4, PERCENTAGE_COUNT = 12 };

struct topdown {
    component_finder *find;
    struct peer cores;
    int percentages;
};

static int topdown_load(const void *definition, component_finder *find, void **state)
{
    struct topdown *topdown = *state = calloc(1, sizeof *topdown);

    (void)definition;
    if (!topdown)
        return fail_no_memory();
    topdown->find = find;
    return PAPI_OK;
}

/* The kernel's names are asked for, not the CPU's model: a guest may lack them, and a new CPU has them. */
static bool kernel_lists(const char *event)
{
    for (int kind = 0; kind < cores_count(); kind++)
        if (core_at(kind)->pmu && pmu_event_index(core_at(kind)->pmu, event, strlen(event)) >= 0)
            return true;
    return false;
}

static int explain_absence(void)
{
    if (explain_missing_pmu(NULL) != PAPI_OK)
        return PAPI_ENOSUPP;
    if (cores_design() == DESIGN_INTEL && machine_platform() != PLATFORM_BARE)
        return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ENOSUPP,
                            "the hypervisor does not offer Intel's top-down metrics; papi_stat -g topdown may do "
                            "without them");
    return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOSUPP,
                        "it needs an Intel CPU from Ice Lake on, and a kernel that knows it; papi_stat -g topdown also "
                        "serves other CPUs");
}

static int topdown_init(void *state, PAPI_component_info_t *info)
{
    struct topdown *topdown = state;
    unsigned mark = files_mark();
    int status = topdown->find("perf_event", &topdown->cores);

    if (status != PAPI_OK)
        return status;
    topdown->percentages = kernel_lists("topdown-heavy-ops") ? PERCENTAGE_COUNT : LEVEL_1_COUNT;
    status = files_confirm(mark, kernel_lists("topdown-be-bound") ? PAPI_OK : explain_absence());
    if (status != PAPI_OK)
        return status;
    info->num_native_events = topdown->percentages;
    info->num_cntrs = info->num_mpx_cntrs = EVENT_COUNT;
    info->default_domain = PAPI_DOM_USER;
    info->available_domains = PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR;
    info->default_granularity = PAPI_GRN_THR;
    info->available_granularities = PAPI_GRN_THR | PAPI_GRN_PROC | PAPI_GRN_SYS | PAPI_GRN_SYS_CPU;
    info->posix1b_timers = info->kernel_multiplex = info->attach = info->cpu = info->inherit = 1;
    return PAPI_OK;
}

static int topdown_next(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    cursor->event = step == WALK_FIRST ? 0 : cursor->event + 1;
    if (step == WALK_NEXT_MASK || cursor->event >= ((const struct topdown *)state)->percentages)
        return PAPI_ENOEVNT;
    snprintf(name, NAME_SIZE, "topdown:::%s", events[cursor->event].name);
    return PAPI_OK;
}

static const struct event *event_named(const char *name)
{
    for (const struct event *event = events; event < events + EVENT_COUNT; event++)
        if (ascii_equal(name, event->name))
            return event;
    return NULL;
}

static bool topdown_claims(const char *name)
{
    return event_named(name);
}

static int topdown_lookup(void *state, const char *name, struct cursor *cursor)
{
    const struct event *event = event_named(name);

    if (!event)
        return fail_unknown_name();
    if (event->is_level_2 && ((const struct topdown *)state)->percentages == LEVEL_1_COUNT)
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                            "%s is of level 2, which needs Sapphire Rapids, Alder Lake or later; papi_native_avail "
                            "lists the metrics of this CPU",
                            name);
    cursor->event = (int)(event - events);
    return PAPI_OK;
}

static const char *kernel_name_of(const struct event *event)
{
    return cores_count() > 1 ? event->hybrid_name : event->kernel_name;
}

static int topdown_classify(void *state, const char *name, struct event_type *type)
{
    const struct peer *cores = &((const struct topdown *)state)->cores;
    const struct event *event = event_named(name);

    if (!event->formula)
        return cores->calls->classify(cores->state, kernel_name_of(event), type);
    type->kind = PAPIX_KIND_RATIO;
    type->number = PAPI_DATATYPE_FP64;
    type->is_tied = event->is_level_2 && cores_count() > 1;
    type->formula = event->formula;
    type->terms = event->terms;
    strcpy(type->unit, "%");
    return PAPI_OK;
}

static int topdown_describe(void *state, const char *name, PAPI_event_info_t *info)
{
    const struct event *event = event_named(name);

    (void)state;
    snprintf(info->long_descr, sizeof info->long_descr, "%s %s", event->formula ? "The share of slots" : "Slots",
             event->description);
    return PAPI_OK;
}

static int topdown_open(void *state, const struct request *request, struct counters **counters)
{
    const struct peer *cores = &((const struct topdown *)state)->cores;
    struct native_request *natives = calloc((size_t)request->count + 1, sizeof *natives);
    struct request renamed = *request;

    if (!natives)
        return fail_no_memory();
    for (int i = 0; i < request->count; i++)
        natives[i] = (struct native_request){.name = kernel_name_of(event_named(request->natives[i].name))};
    renamed.natives = natives;
    int status = cores->calls->open(cores->state, &renamed, counters);
    free(natives);
    return status;
}

static const struct component_calls calls = {
    .load = topdown_load,
    .unload = free,
    .init = topdown_init,
    .next = topdown_next,
    .lookup = topdown_lookup,
    .classify = topdown_classify,
    .describe = topdown_describe,
    .open = topdown_open,
    .close = counters_close,
};

const struct component topdown_component = {
    .name = "topdown",
    .description = "Where Intel's cores spend their issue slots, by the top-down method",
    .calls = &calls,
    .claims = topdown_claims,
};
