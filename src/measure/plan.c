/* Turns names into events and the counters that they need, and counters' readings back into events' values. */
#include "measure/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/formula.h"
#include "measure/batches.h"
#include "measure/sets.h"
#include "os/array.h"
#include "os/error.h"

/* The events that are being added together, which stand at the end of the plan's, and all that they need. */
struct team {
    struct need *needs;
    int need_count;
    int first_event;
};

static int describe(int code, PAPIX_description_t *description, struct event_type *type)
{
    *description = (PAPIX_description_t){.size = sizeof *description};
    int status = measure_relay(PAPIX_describe_event(code, description));
    if (status != PAPI_OK)
        return status;
    *type = (struct event_type){.kind = description->kind,
                                .scope = description->scope,
                                .number = description->number,
                                .component = description->component,
                                .cpu = description->cpu,
                                .is_tied = description->is_tied};
    snprintf(type->unit, sizeof type->unit, "%s", description->unit);
    snprintf(type->component_name, sizeof type->component_name, "%s", description->component_name);
    return PAPI_OK;
}

/* A NULL name asks for the library's. */
static int add_need(struct team *team, int code, const char *name)
{
    char own_name[PAPI_HUGE_STR_LEN];
    PAPIX_description_t description;
    struct need need = {.code = code};
    int status = describe(code, &description, &need.type);

    if (status == PAPI_OK && !name)
        status = measure_relay(PAPI_event_code_to_name(code, own_name));
    if (status != PAPI_OK)
        return status;
    struct need *needs = array_with_room(team->needs, team->need_count, sizeof *needs);
    if (!needs)
        return fail_no_memory();
    team->needs = needs;
    need.read_every_ns = description.read_every_ns;
    need.name = strdup(name ? name : own_name);
    needs[team->need_count++] = need;
    return need.name ? PAPI_OK : fail_no_memory();
}

static int expand_ratio(struct team *team, struct plan_event *event, const PAPIX_description_t *description)
{
    int status = formula_compile(DERIVED_INFIX, description->formula, description->term_count, &event->formula);

    event->formula_text = strdup(description->formula);
    if (!event->formula_text)
        return fail_no_memory();
    for (int i = 0; i < description->term_count && status == PAPI_OK; i++)
        status = add_need(team, description->terms[i], NULL);
    return status;
}

/* A set also takes an event that a program has yet to register, or that is no number. */
static int check_registered_number(const char *name, int code, const struct event_type *type)
{
    if (strcmp(type->unit, "address") == 0)
        return fail(PAPI_ENOSUPP, "%s is read as an address, which only PAPI_read gives; count a recorder's :CNT",
                    name);
    return measure_relay(PAPI_query_event(code));
}

static int add_event(struct measure_plan *plan, struct team *team, const char *name)
{
    PAPIX_description_t description;
    struct event_type type;
    int code, status = measure_relay(PAPI_event_name_to_code(name, &code));

    if (status == PAPI_OK)
        status = describe(code, &description, &type);
    if (status == PAPI_OK && strcmp(type.component_name, "sde") == 0)
        status = check_registered_number(name, code, &type);
    if (status != PAPI_OK)
        return status;
    struct plan_event *events = array_with_room(plan->events, plan->event_count, sizeof *events);
    if (!events)
        return fail_no_memory();
    plan->events = events;

    struct plan_event *event = &events[plan->event_count++];
    int count = type.kind == PAPIX_KIND_RATIO ? description.term_count : 1;
    *event = (struct plan_event){
        .name = strdup(name), .type = type, .counter_count = count, .counters = calloc((size_t)count, sizeof(int))};
    if (!event->name || !event->counters)
        return fail_no_memory();
    return type.kind == PAPIX_KIND_RATIO ? expand_ratio(team, event, &description) : add_need(team, code, name);
}

static void free_event(struct plan_event *event)
{
    free(event->name);
    free(event->counters);
    free(event->formula_text);
    formula_free(event->formula);
}

static void keep_events(struct measure_plan *plan, int count)
{
    while (plan->event_count > count)
        free_event(&plan->events[--plan->event_count]);
}

/* Gives the index of an earlier event that is the same, or else `count` after noting whether this is a copy. */
static int find_same(const struct measure_plan *plan, int count, struct plan_event *event)
{
    for (int i = 0; i < count; i++) {
        const struct plan_event *earlier = &plan->events[i];

        if (strcmp(earlier->name, event->name) != 0)
            continue;
        if (memcmp(earlier->counters, event->counters, (size_t)event->counter_count * sizeof(int)) == 0)
            return i;
        event->is_copy = true;
    }
    return count;
}

static void settle(struct measure_plan *plan, const struct team *team, int *indices)
{
    const struct need *need = team->needs;
    int kept = team->first_event;

    for (int i = team->first_event; i < plan->event_count; i++) {
        struct plan_event event = plan->events[i];

        for (int term = 0; term < event.counter_count; term++, need++) {
            event.counters[term] = need->counter;
            if (need->read_every_ns && (!plan->read_every_ns || need->read_every_ns < plan->read_every_ns))
                plan->read_every_ns = need->read_every_ns;
        }
        *indices = find_same(plan, kept, &event);
        if (*indices++ == kept)
            plan->events[kept++] = event;
        else
            free_event(&event);
    }
    plan->event_count = kept;
}

int plan_add_together(struct measure_plan *plan, const char *const *names, int count, int *events)
{
    struct team team = {.first_event = plan->event_count};
    int status = PAPI_OK, counters_before = plan->counter_count;

    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = add_event(plan, &team, names[i]);
    if (status == PAPI_OK && team.need_count)
        status = batches_place(plan, team.needs, team.need_count);
    if (status == PAPI_OK && team.need_count) {
        settle(plan, &team, events);
    } else {
        keep_events(plan, team.first_event);
        batches_keep(plan, counters_before);
    }
    while (team.need_count)
        free(team.needs[--team.need_count].name);
    free(team.needs);
    return status;
}

int plan_add(struct measure_plan *plan, const char *name)
{
    int event = 0, status = plan_add_together(plan, &name, 1, &event);

    return status == PAPI_OK ? event : status;
}

void plan_destroy(struct measure_plan *plan)
{
    for (int i = 0; i < plan->batch_count; i++)
        measure_set_destroy(&plan->batches[i].trial);
    keep_events(plan, 0);
    batches_keep(plan, 0);
    free(plan->events);
    free(plan->counters);
    free(plan->batches);
    *plan = (struct measure_plan){0};
}

struct event_value plan_counter_value(const struct event_type *type, struct reading reading)
{
    struct event_value value = {0, reading_quality(reading), reading_coverage(reading)};

    if (type->kind == PAPIX_KIND_TOTAL)
        reading_value(reading, type->number, &value.bits);
    else if (reading.flags & PAPIX_READING_LOST)
        value = (struct event_value){.quality = QUALITY_NOT_COUNTED};
    else
        value = (struct event_value){reading.count, QUALITY_EXACT, 1};
    return value;
}

struct event_value plan_combine(const struct measure_plan *plan, int index, const struct event_value *terms)
{
    const struct plan_event *event = &plan->events[index];
    struct event_value value = {0, QUALITY_EXACT, 1};
    long long bits[event->counter_count];
    double doubles[event->counter_count];
    int positions[event->counter_count];

    if (!event->formula)
        return terms[0];
    for (int i = 0; i < event->counter_count; i++) {
        positions[i] = i;
        bits[i] = terms[i].bits;
        doubles[i] = number_to_double(bits[i], plan->counters[event->counters[i]].type.number);
        if (terms[i].quality == QUALITY_NOT_COUNTED)
            return terms[i];
        if (terms[i].quality != QUALITY_EXACT)
            value.quality = QUALITY_ESTIMATE;
        if (terms[i].coverage < value.coverage)
            value.coverage = terms[i].coverage;
    }
    double result = formula_evaluate_doubles(event->formula, doubles);
    if (isnan(result))
        return (struct event_value){.quality = QUALITY_NOT_COUNTED};
    value.bits = event->type.number == PAPI_DATATYPE_FP64 ? number_from_double(result, PAPI_DATATYPE_FP64)
                                                          : formula_evaluate(event->formula, bits, positions, 0);
    return value;
}

struct event_value plan_value(const struct measure_plan *plan, int index, const struct reading *readings)
{
    const struct plan_event *event = &plan->events[index];
    struct event_value terms[event->counter_count];

    for (int i = 0; i < event->counter_count; i++)
        terms[i] = plan_counter_value(&plan->counters[event->counters[i]].type, readings[event->counters[i]]);
    return plan_combine(plan, index, terms);
}
