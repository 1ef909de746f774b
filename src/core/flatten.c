#include "core/flatten.h"

#include <stdlib.h>
#include <string.h>

#include "core/registry.h"
#include "os/clock.h"
#include "os/machine.h"
#include "os/perf_abi.h"

static struct recipe *newest;

static int new_recipe(int room, struct recipe **recipe)
{
    *recipe = calloc(1, sizeof **recipe + (size_t)room * sizeof(struct term));
    return *recipe ? PAPI_OK : fail_no_memory();
}

void recipe_discard(struct recipe *recipe)
{
    if (!recipe)
        return;
    formula_free(recipe->formula);
    facts_free(recipe->facts);
    free(recipe->note);
    free(recipe);
}

const struct recipe *recipe_keep(struct recipe *recipe)
{
    recipe->older = newest;
    return newest = recipe;
}

int recipe_facts(const struct recipe *recipe, const struct facts **facts)
{
    struct facts *made = recipe->facts;
    int status = PAPI_OK;

    if (!made &&
        (status = facts_create(recipe->formula, recipe->max_hz, recipe->terms, recipe->count, &made)) == PAPI_OK)
        ((struct recipe *)recipe)->facts = made;
    else if (made && made->type.may_change && !recipe->formula)
        status = native_classify(recipe->terms[0].native, &made->type);
    *facts = made;
    return status;
}

/* For a native event that its component defines over others. */
static int recipe_of_ratio(struct native_event *native, const struct event_type *type)
{
    const struct facts *facts;
    struct recipe *recipe;
    int count = 0;

    while (type->terms[count])
        count++;
    int status = new_recipe(count, &recipe);
    for (struct native_event *term; status == PAPI_OK && recipe->count < count; recipe->count++)
        if ((status = native_named(type->terms[recipe->count], &term)) == PAPI_OK)
            recipe->terms[recipe->count].native = term;
    if (status == PAPI_OK)
        status = formula_compile(DERIVED_INFIX, type->formula, count, &recipe->formula);
    if (status == PAPI_OK)
        status = recipe_facts(recipe, &facts);
    if (status != PAPI_OK) {
        recipe_discard(recipe);
        return status;
    }
    recipe->component = native->component;
    recipe->facts->type = *type;
    native->recipe = recipe_keep(recipe);
    return PAPI_OK;
}

int recipe_of_native(struct native_event *native, const struct recipe **found)
{
    struct event_type type = EVENT_TYPE_DEFAULT;
    struct recipe *recipe;
    int status = native->recipe || native->component == PRESET_COMPONENT ? PAPI_OK : native_classify(native, &type);

    if (status == PAPI_OK && type.formula)
        status = recipe_of_ratio(native, &type);
    if (status != PAPI_OK)
        return status;
    if (!native->recipe) {
        if (new_recipe(1, &recipe) != PAPI_OK)
            return PAPI_ENOMEM;
        recipe->component = native->component;
        recipe->sums_terms = recipe->adds_terms = true;
        recipe->terms[recipe->count++].native = native;
        native->recipe = recipe_keep(recipe);
    }
    *found = native->recipe;
    return PAPI_OK;
}

int recipe_try(const struct recipe *recipe, struct scope scope, int preset)
{
    const struct component_calls *component = component_at(recipe->component)->calls;
    struct native_request *natives = calloc((size_t)recipe->count, sizeof *natives);
    const struct request request = {
        .natives = natives, .count = recipe->count, .scope = scope, .trial = true, .preset = preset};
    struct counters *counters;

    if (!natives)
        return fail_no_memory();
    for (int i = 0; i < recipe->count; i++)
        natives[i] = (struct native_request){.name = recipe->terms[i].native->name,
                                             .complemented = recipe->terms[i].complemented};
    int status = component->open(component_state(recipe->component), &request, &counters);
    if (status == PAPI_OK)
        component->close(counters);
    free(natives);
    return status;
}

static int position_of(struct recipe *recipe, struct term term)
{
    for (int i = 0; i < recipe->count; i++)
        if (recipe->terms[i].native == term.native && recipe->terms[i].complemented == term.complemented)
            return i;
    recipe->terms[recipe->count] = term;
    return recipe->count++;
}

/* Adds the part's terms to the whole, and gives the part's formula over those. */
static int merge(struct recipe *whole, const struct recipe *part, bool complemented, struct formula **formula)
{
    struct formula **terms = calloc((size_t)part->count, sizeof(struct formula *));
    int status = terms ? PAPI_OK : fail_no_memory();

    for (int i = 0; i < part->count && status == PAPI_OK; i++)
        status = formula_of_term(
            position_of(whole, (struct term){part->terms[i].native, complemented || part->terms[i].complemented}),
            &terms[i]);
    if (status == PAPI_OK && part->formula) {
        status = formula_substitute(part->formula, (const struct formula *const *)terms, formula);
    } else if (status == PAPI_OK) {
        *formula = terms[0];
        terms[0] = NULL;
    }
    for (int i = 0; terms && i < part->count; i++)
        formula_free(terms[i]);
    free(terms);
    return status;
}

/* A linear formula is known by what it makes of each term alone. */
static bool adds_each_term(const struct recipe *recipe)
{
    static const long long values[] = {0, 1000000};
    int positions[MAX_NATIVES] = {0};
    bool adds = recipe->is_linear;

    for (int i = 0; i < recipe->count && adds; i++) {
        positions[i] = 1;
        adds = formula_evaluate(recipe->formula, values, positions, 0) == values[1];
        positions[i] = 0;
    }
    return adds;
}

int recipe_combine(const struct formula *formula, const struct recipe *const *parts, int count, bool complemented,
                   struct recipe **combined)
{
    struct formula *inner[MAX_TERMS] = {0};
    struct recipe *recipe;
    int room = 0;

    if (count < 1)
        return fail(PAPI_ENOEVNT, "it has no term; name at least one event");
    for (int i = 0; i < count; i++) {
        if (parts[i]->component != parts[0]->component)
            return fail(
                PAPI_ECOMBO,
                "its terms belong to the components %s and %s, but a set counts on one; define an event for each",
                component_at(parts[0]->component)->name, component_at(parts[i]->component)->name);
        room += parts[i]->count;
    }
    int status = new_recipe(room, &recipe);
    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = merge(recipe, parts[i], complemented, &inner[i]);
    if (status == PAPI_OK && recipe->count > MAX_NATIVES)
        status = fail(PAPI_EINVAL, "it comes to more than %d native events; split it", MAX_NATIVES);
    if (status == PAPI_OK)
        status = formula_substitute(formula, (const struct formula *const *)inner, &recipe->formula);
    for (int i = 0; i < count; i++)
        formula_free(inner[i]);
    if (status != PAPI_OK) {
        recipe_discard(recipe);
        return status;
    }
    recipe->component = parts[0]->component;
    recipe->is_linear = formula_is_linear(recipe->formula);
    recipe->adds_terms = adds_each_term(recipe);
    recipe->max_hz = formula_uses_clock_rate(recipe->formula) ? machine_max_mhz() * 1000000LL : 0;
    if (formula_is_first_term(recipe->formula)) {
        formula_free(recipe->formula);
        recipe->formula = NULL;
    }
    *combined = recipe;
    return PAPI_OK;
}

static bool is_hardware(const struct recipe *recipe)
{
    const struct core_calls *cores = component_at(recipe->component)->cores;
    const struct scope scope = component_own_scope(recipe->component);
    PAPIX_encoding_t encoding = {0};
    struct perf_event_attr attr;

    if (!cores ||
        cores->encode(&(struct native_request){.name = recipe->terms[0].native->name}, &scope, &encoding, 1) < 1)
        return false;
    memcpy(&attr, encoding.attr, sizeof attr);
    return attr.type != PERF_TYPE_SOFTWARE && attr.type != PERF_TYPE_TRACEPOINT;
}

int recipe_settle_clock(const struct definition *definition, const struct recipe **parts, struct formula **timed)
{
    bool per_second = definition->type == DERIVED_PS || definition->type == DERIVED_ADD_PS;
    const struct facts *facts;
    struct native_event *clock;
    char *text = NULL;
    int status = recipe_facts(parts[0], &facts);

    if (status == PAPI_OK && per_second && !facts->type.clock_hz && is_hardware(parts[0]) &&
        (status = native_named("perf::TASK-CLOCK", &clock)) == PAPI_OK &&
        (status = recipe_of_native(clock, &parts[0])) == PAPI_OK)
        status = recipe_facts(parts[0], &facts);
    if (status != PAPI_OK)
        return status;
    if (!per_second || !facts->type.clock_hz)
        return clock_states_max_mhz() ? PAPI_OK
                                      : fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                                                     "%s needs the CPU's clock rate, which this kernel does not tell; "
                                                     "divide by perf::TASK-CLOCK, which counts nanoseconds",
                                                     definition->name);
    status = formula_infix(definition->formula, facts->type.clock_hz, &text);
    if (status == PAPI_OK)
        status = formula_compile(DERIVED_INFIX, text, definition->term_count, timed);
    free(text);
    return status;
}

void recipes_free_kept(void)
{
    while (newest) {
        struct recipe *older = newest->older;

        recipe_discard(newest);
        newest = older;
    }
}
