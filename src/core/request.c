#include "core/request.h"

#include <stdlib.h>

#include "core/registry.h"
#include "core/signals.h"
#include "core/triggers.h"
#include "os/settings.h"

struct scope scope_with_defaults(struct scope scope, int component)
{
    struct scope defaults = component_default_scope(component);

    if (!scope.domain) {
        scope.domain = defaults.domain;
        scope.domain_chosen = defaults.domain_chosen;
    }
    if (!scope.granularity)
        scope.granularity = defaults.granularity;
    return scope;
}

static int open_nothing(const struct scope *scope, int component)
{
    const struct request request = {.scope = *scope, .trial = true};
    struct counters *counters;
    int status = component_at(component)->calls->open(component_state(component), &request, &counters);

    if (status == PAPI_OK)
        component_at(component)->calls->close(counters);
    return status;
}

static int refuse_domain(int domain, int component)
{
    const PAPI_component_info_t *info = component_info(component);
    struct scope scope = component_own_scope(component);

    /* If permission is the cause, the component has the words for it. */
    scope.domain = domain;
    if ((domain & ~info->available_domains) != PAPI_DOM_KERNEL || open_nothing(&scope, component) == PAPI_OK)
        error_set("the %s component has no domain 0x%x; choose from 0x%x, or PAPI_DOM_ALL", info->name,
                  (unsigned)(domain & ~info->available_domains), (unsigned)info->available_domains);
    return PAPI_ENOSUPP;
}

int scope_check(struct scope *scope, int component)
{
    const PAPI_component_info_t *info = component_info(component);
    bool counts_cpus = scope->granularity & (PAPI_GRN_SYS | PAPI_GRN_SYS_CPU);
    const char *lacking = scope->attached && !info->attach                    ? "attach to a thread"
                          : scope->cpu >= 0 && !info->cpu                     ? "attach to a CPU"
                          : scope->inherit && !info->inherit                  ? "be inherited"
                          : scope->in_cgroup && component != PRESET_COMPONENT ? "count a control group"
                                                                              : NULL;

    if (scope->domain == PAPI_DOM_ALL)
        scope->domain = info->available_domains;
    if (scope->domain & ~info->available_domains)
        return refuse_domain(scope->domain, component);
    if (lacking)
        return fail(PAPI_ECMP, "the %s component cannot %s; count its events in a set without that option", info->name,
                    lacking);
    if (scope->granularity & ~info->available_granularities)
        return fail(PAPI_ECMP, "the %s component cannot count at granularity 0x%x; choose one of the bits 0x%x",
                    info->name, (unsigned)scope->granularity, (unsigned)info->available_granularities);
    if (scope->in_cgroup && !counts_cpus)
        return fail(PAPI_ECOMBO, "a control group is counted on CPUs; give PAPIX_attach_cgroup -1 first");
    if (counts_cpus && (scope->attached || scope->inherit))
        return fail(PAPI_ECOMBO,
                    "a set that counts whole CPUs cannot also follow a thread or its children; use a set for each");
    return PAPI_OK;
}

int scope_try(struct scope *scope, int component)
{
    int status = component_ready(component);

    if (status == PAPI_OK)
        status = scope_check(scope, component);
    return status == PAPI_OK ? open_nothing(scope, component) : status;
}

static int position_of(struct native_request *natives, int *count, struct native_request wanted)
{
    for (int i = 0; i < *count; i++)
        if (natives[i].name == wanted.name && natives[i].period == wanted.period &&
            natives[i].bundle == wanted.bundle && natives[i].complemented == wanted.complemented)
            return i;
    if (*count == MAX_NATIVES)
        return fail(PAPI_ECOUNT, "a set holds at most %d native events; use a second set", MAX_NATIVES);
    natives[*count] = wanted;
    return (*count)++;
}

/* Gives the number of natives. When multiplexing, each event has its own, so that its terms count at the same times. */
static int gather(struct contents *contents, struct native_request *natives, struct opened *opened)
{
    int count = 0, *position = opened->positions;

    opened->route = ROUTE_DIRECT;
    for (int i = 0; i < contents->count; i++) {
        struct member *member = &contents->members[i];
        const struct recipe *recipe = member->recipe;
        bool has_period = !member->trigger.by_timer || component_at(contents->component)->nudges;

        member->positions = position;
        for (int k = 0; k < recipe->count; k++, position++) {
            *position = position_of(natives, &count,
                                    (struct native_request){
                                        .name = recipe->terms[k].native->name,
                                        .period = has_period ? (uint64_t)member->trigger.threshold : 0,
                                        .bundle = contents->scope.multiplex && !contents->scope.as_one ? i : 0,
                                        .complemented = recipe->terms[k].complemented,
                                    });
            if (*position < 0)
                return *position;
        }
        member->offset = 0;
        /* The cores' counts are never negative, and too small for a sum to overflow. */
        bool is_sum = recipe->adds_terms && contents->component == PRESET_COMPONENT;
        member->sum_end = !recipe->formula ? member->positions + 1 : is_sum ? position : NULL;
        member->shortcut = (struct formula_shortcut){.divisor_position = -1};
        if (recipe->formula && member->number != PAPI_DATATYPE_FP64)
            formula_find_shortcut(recipe->formula, member->positions, recipe->max_hz, &member->shortcut);
        if (recipe->formula || recipe->count != 1 || member->positions[0] != i || member->number == PAPI_DATATYPE_FP64)
            opened->route = ROUTE_FORMULAS;
    }
    return count;
}

/* Options can come before the events, so an unbound set tries them on the component that most sets will have. */
static int check_empty(struct contents *contents)
{
    struct scope *scope = &contents->scope, likely = scope_with_defaults(*scope, PRESET_COMPONENT);
    bool has_target = scope->attached || scope->cpu >= 0 || scope->granularity > PAPI_GRN_THR;

    if (contents->component != UNBOUND)
        return has_target ? scope_try(scope, contents->component) : scope_check(scope, contents->component);
    if (!has_target && !scope->domain)
        return PAPI_OK;
    int status = component_ready(PRESET_COMPONENT);
    return status == PAPI_OK ? scope_try(&likely, PRESET_COMPONENT) : status;
}

/* At each opening, since a program may have defined an event after it was added. */
static OUT_OF_LINE int note_types(struct contents *contents)
{
    for (struct member *member = contents->members; member < contents->members + contents->count; member++) {
        const struct facts *facts;
        int status = recipe_facts(member->recipe, &facts);

        if (status != PAPI_OK)
            return status;
        member->is_level = facts->type.kind == PAPIX_KIND_LEVEL;
        member->number = facts->type.number;
    }
    return PAPI_OK;
}

static bool wants_fast_start(const struct contents *contents)
{
    return setting_is_on("PAPI_FAST_START") && !has_triggers(contents);
}

int request_open(struct contents *contents, pid_t signalled, struct opened *opened)
{
    size_t terms = 1; /* never an allocation of 0 bytes */

    if (contents->count == 0)
        return check_empty(contents);
    int status = scope_check(&contents->scope, contents->component);
    if (status == PAPI_OK)
        status = triggers_check(contents);
    /* The cores' events are all whole numbers and no levels, and asking would slow every program's start. */
    if (status == PAPI_OK && contents->component != PRESET_COMPONENT)
        status = note_types(contents);
    if (status != PAPI_OK)
        return status;
    for (int i = 0; i < contents->count; i++)
        terms += (size_t)contents->members[i].recipe->count;
    struct native_request *natives = malloc(terms * sizeof *natives);
    struct request request = {.natives = natives,
                              .scope = contents->scope,
                              .start_on_exec = contents->start_on_exec,
                              .fast_start = wants_fast_start(contents),
                              .signalled = signalled,
                              .signal_number = signal_in_use()};

    opened->positions = malloc(terms * sizeof *opened->positions);
    opened->last_natives = calloc(terms, sizeof *opened->last_natives);
    status = request.count =
        natives && opened->positions && opened->last_natives ? gather(contents, natives, opened) : fail_no_memory();
    opened->native_count = request.count;
    if (status > MAX_STACKED_READINGS && !(opened->scratch = calloc(terms, sizeof *opened->scratch)))
        status = fail_no_memory();
    if (status > MAX_STACKED_VALUES && !(opened->scratch_values = calloc(terms, sizeof *opened->scratch_values)))
        status = fail_no_memory();
    if (status >= 0)
        status = component_at(contents->component)
                     ->calls->open(component_state(contents->component), &request, &opened->counters);
    free(natives);
    if (status != PAPI_OK) {
        opened->counters = NULL;
        request_close(contents->component, opened);
    } else if (has_triggers(contents)) {
        opened->route = ROUTE_TRIGGERS;
    }
    return status;
}

void request_close(int component, struct opened *opened)
{
    if (opened->counters)
        component_at(component)->calls->close(opened->counters);
    free(opened->positions);
    free(opened->last_natives);
    free(opened->scratch);
    free(opened->scratch_values);
    *opened = (struct opened){0};
}
