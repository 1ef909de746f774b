#include "core/facts.h"

#include <stdlib.h>
#include <string.h>

#include "core/registry.h"

int native_classify(const struct native_event *native, struct event_type *type)
{
    *type = EVENT_TYPE_DEFAULT;
    return component_at(native->component)->calls->classify(component_state(native->component), native->name, type);
}

/* A whole is shared as widely as any of its terms, and must be read as often. */
static void add_term(struct event_type *whole, const struct event_type *term, bool complemented)
{
    if (term->scope > whole->scope)
        whole->scope = term->scope;
    if (term->number == PAPI_DATATYPE_FP64)
        whole->number = term->number;
    if (term->cpu != whole->cpu)
        whole->cpu = -1;
    if (term->read_every_ns && (!whole->read_every_ns || term->read_every_ns < whole->read_every_ns))
        whole->read_every_ns = term->read_every_ns;
    whole->is_tied |= term->is_tied && !complemented;
}

static int type_of_formula(const struct formula *formula, const struct term *terms, const struct event_type *types,
                           int count, struct event_type *whole)
{
    PAPIX_kind_t *kinds = calloc((size_t)count, sizeof *kinds);
    const char **units = calloc((size_t)count, sizeof(char *));
    int status = kinds && units ? PAPI_OK : fail_no_memory();

    *whole = EVENT_TYPE_DEFAULT;
    whole->cpu = types[0].cpu;
    for (int i = 0; i < count && status == PAPI_OK; i++) {
        add_term(whole, &types[i], terms[i].complemented);
        kinds[i] = types[i].kind;
        units[i] = types[i].unit;
    }
    if (status == PAPI_OK) {
        whole->kind = formula_kind(formula, kinds);
        formula_unit(formula, units, whole->unit, sizeof whole->unit);
    }
    free(kinds);
    free(units);
    return status;
}

int facts_create(const struct formula *formula, long long clock_hz, const struct term *terms, int count,
                 struct facts **created)
{
    struct facts *facts = calloc(1, sizeof *facts + 2 * (size_t)count * sizeof(int));
    struct event_type *types = calloc((size_t)count, sizeof *types);
    int status = facts && types ? PAPI_OK : fail_no_memory();

    for (int i = 0; i < count && status == PAPI_OK; i++) {
        status = native_classify(terms[i].native, &types[i]);
        facts->numbers = facts->codes + count;
        facts->numbers[i] = types[i].number;
        facts->codes[i] = terms[i].native->code;
    }
    if (status == PAPI_OK && formula) {
        status = type_of_formula(formula, terms, types, count, &facts->type);
        if (status == PAPI_OK)
            status = formula_infix(formula, clock_hz, &facts->formula);
    } else if (status == PAPI_OK) {
        facts->type = types[0];
        facts->formula = strdup("N0");
        status = facts->formula ? PAPI_OK : fail_no_memory();
    }
    free(types);
    if (status == PAPI_OK)
        *created = facts;
    else
        facts_free(facts);
    return status;
}

void facts_free(struct facts *facts)
{
    if (facts)
        free(facts->formula);
    free(facts);
}
