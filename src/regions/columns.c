#include "regions/columns.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/error.h"
#include "regions/memory.h"
#include "regions/messages.h"

void region_column_set_type(struct region_column *column, struct event_type type)
{
    column->type = type;
    if (column->asked_kind != NATURAL_KIND)
        column->type.kind = (PAPIX_kind_t)column->asked_kind;
}

bool region_column_runs_foreign_code(const struct region_column *column)
{
    static const char *const components[] = {"nvml", "rocm_smi", "vmware", "sde"};

    for (size_t i = 0; i < sizeof components / sizeof *components; i++)
        if (strcmp(column->type.component_name, components[i]) == 0)
            return true;
    return column->awaited || strcasecmp(column->name, "energy:::gpu") == 0;
}

struct region_plan *region_plan_make(struct measure_plan *measure, const struct region_column *columns,
                                     const int *counters, int count)
{
    struct region_plan *plan = calloc(1, sizeof *plan + (size_t)count * sizeof *plan->sources);

    plan_finish(measure);
    if (!plan) {
        plan_destroy(measure);
        return NULL;
    }
    plan->measure = *measure;
    plan->is_plain = count > 0 && count == measure->counter_count;
    for (int i = 0; i < count; i++) {
        const struct event_type *type = &columns[i].type;

        plan->sources[i] = (struct column_source){counters[i], *type};
        plan->awaits |= counters[i] == COUNTER_AWAITED;
        plan->is_plain &= counters[i] == i && type->kind == PAPIX_KIND_TOTAL && type->number != PAPI_DATATYPE_FP64 &&
                          !region_column_runs_foreign_code(&columns[i]);
    }
    return plan;
}

void region_plan_free(struct region_plan *plan)
{
    if (plan)
        plan_destroy(&plan->measure);
    free(plan);
}

void region_column_failed(struct region_column *column, const char *reason)
{
    if (atomic_exchange(&column->has_failed, true))
        return;
    column->error = region_memory_for_text(reason, strlen(reason));
    region_warn_not_counted(column->name, reason);
}

bool region_plan_is_outdated(const struct region_plan *plan, const struct region_column *columns, int count)
{
    for (int i = 0; i < count; i++)
        if (plan->sources[i].counter == COUNTER_AWAITED && PAPI_query_named_event(columns[i].name) == PAPI_OK)
            return true;
    return false;
}

static int plan_again(struct measure_plan *measure, struct region_column *column, int old_counter)
{
    int index;

    if (old_counter == COUNTER_REFUSED ||
        (old_counter == COUNTER_AWAITED && PAPI_query_named_event(column->name) != PAPI_OK))
        return old_counter;
    if ((index = plan_add(measure, column->name)) < 0) {
        region_column_failed(column, error_text());
        return COUNTER_REFUSED;
    }
    if (old_counter == COUNTER_AWAITED) {
        region_column_set_type(column, measure->events[index].type);
        column->awaited = NULL;
    }
    return measure->events[index].counters[0];
}

struct region_plan *region_plan_renew(struct region_plan *old, struct region_column *columns, int count)
{
    struct measure_plan measure = {.fitting = old->measure.fitting, .place = old->measure.place};
    int *counters = calloc((size_t)count, sizeof *counters);
    struct region_plan *plan;

    if (!counters)
        return NULL;
    for (int i = 0; i < count; i++)
        counters[i] = plan_again(&measure, &columns[i], old->sources[i].counter);
    if ((plan = region_plan_make(&measure, columns, counters, count)))
        plan->older = old;
    free(counters);
    return plan;
}
