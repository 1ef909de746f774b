#include "core/recipes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/registry.h"
#include "os/clock.h"
#include "os/machine.h"
#include "os/perf_abi.h"

enum { ALL_KINDS = -1, MAX_NESTING = 64, MOST_SUGGESTIONS = 6 };

static struct recipe *newest;
static int nesting;

static struct {
    int edition;
    const struct recipe *recipes[PRESET_COUNT];
    bool refused[PRESET_COUNT];
} verdicts;

static int resolve(int code, int kind, bool with_overrides, const struct recipe **recipe);

static int new_recipe(int room, struct recipe **recipe)
{
    *recipe = calloc(1, sizeof **recipe + (size_t)room * sizeof(struct term));
    return *recipe ? PAPI_OK : fail_no_memory();
}

static void discard(struct recipe *recipe)
{
    if (!recipe)
        return;
    formula_free(recipe->formula);
    facts_free(recipe->facts);
    free(recipe->note);
    free(recipe);
}

static const struct recipe *keep(struct recipe *recipe)
{
    recipe->older = newest;
    return newest = recipe;
}

int recipe_facts(const struct recipe *recipe, const struct facts **facts)
{
    int status = recipe->facts ? PAPI_OK
                               : facts_create(recipe->formula, recipe->max_hz, recipe->terms, recipe->count,
                                              &((struct recipe *)recipe)->facts);

    *facts = recipe->facts;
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
        discard(recipe);
        return status;
    }
    recipe->component = native->component;
    recipe->facts->type = *type;
    native->recipe = keep(recipe);
    return PAPI_OK;
}

static int recipe_of_native(struct native_event *native, const struct recipe **found)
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
        native->recipe = keep(recipe);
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

/* The recipe in which the formula's term k is parts[k]. */
static int combine(const struct formula *formula, const struct recipe *const *parts, int count, bool complemented,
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
        discard(recipe);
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

static int resolve_term(const struct row *row, const char *term, int kind, const struct recipe **recipe)
{
    struct native_event *native;
    char bound[NAME_SIZE];
    int code, status = catalog_term(row, term, &code);

    if (status != PAPI_OK)
        return status;
    /* In a user's row for a preset, that preset's own name means the table's definition. */
    if (!IS_NATIVE(code))
        return resolve(code, kind, row->overrides && code != (PAPI_PRESET_MASK | row->definition->preset), recipe);
    native = native_with_code(code);
    if (kind != ALL_KINDS && !strchr(term, '/')) {
        snprintf(bound, sizeof bound, "%s/%s/", catalog_core(kind)->kernel_pmu, native->name);
        status = native_named(bound, &native);
    }
    return status == PAPI_OK ? recipe_of_native(native, recipe) : status;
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

/* The first term of a per-second event is its clock. Cycles come at no fixed rate, so the time in which they were
 * counted takes their place. *timed is the formula with that clock's rate in it; it stays NULL where the formula is
 * to use the CPU's top rate. */
static int settle_clock(const struct definition *definition, const struct recipe **parts, struct formula **timed)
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

static int expand(struct row *row, int kind, struct recipe **recipe)
{
    const struct definition *definition = row->definition;
    const struct recipe *parts[MAX_TERMS] = {0};
    struct formula *timed = NULL;
    bool all_native = true;
    int status = PAPI_OK;

    if (definition->fault)
        return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_ENOEVNT, "%s", definition->fault);
    if (row->expanding)
        return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_ENOEVNT, "%s is defined in terms of itself; break the circle",
                            definition->name);
    if (nesting == MAX_NESTING)
        return fail(PAPI_EINVAL, "definitions are nested more than %d deep; use native events as terms", MAX_NESTING);
    row->expanding = true;
    nesting++;
    for (int i = 0; i < definition->term_count && status == PAPI_OK; i++) {
        status = resolve_term(row, definition->terms[i], kind, &parts[i]);
        all_native &= status == PAPI_OK && !parts[i]->definition;
    }
    nesting--;
    row->expanding = false;
    if (status == PAPI_OK && formula_uses_clock_rate(definition->formula))
        status = settle_clock(definition, parts, &timed);
    if (status == PAPI_OK)
        status = combine(timed ? timed : definition->formula, parts, definition->term_count, false, recipe);
    all_native &= !timed;
    formula_free(timed);
    if (status != PAPI_OK)
        return status;
    (*recipe)->definition = definition;
    (*recipe)->as_written = all_native && (*recipe)->count == definition->term_count;
    (*recipe)->sums_terms =
        formula_is_first_term(definition->formula) && parts[0]->sums_terms && (*recipe)->count == parts[0]->count;
    return PAPI_OK;
}

/* The row's recipe, if the kernel accepts it. */
static int try_row(struct row *row, int kind, const struct recipe **found)
{
    struct recipe *recipe = NULL;
    int status = row->recipes[1 + kind] ? PAPI_OK : expand(row, kind, &recipe);

    if (recipe) {
        status = recipe_try(recipe, component_own_scope(recipe->component),
                            row->serial == 0 ? PAPI_PRESET_MASK | row->definition->preset : 0);
        if (status == PAPI_OK)
            row->recipes[1 + kind] = keep(recipe);
        else
            discard(recipe);
    }
    /* The innermost row of a file is the one to look at. */
    if (status != PAPI_OK && row->serial > 0 &&
        strncmp(error_text(), row->definition->source, strlen(row->definition->source)) != 0)
        error_set_because(error_cause(), "%s:%d: %s", row->definition->source, row->definition->line, error_text());
    *found = row->recipes[1 + kind];
    return status;
}

static bool may_pass(int status)
{
    return status == PAPI_ENOMEM || status == PAPI_ECOUNT || status == PAPI_ESYS || status == PAPI_EDELAY_INIT;
}

/* The first row for this kind of core that can count; *chosen is NULL if there is no row at all. With whole, a row for
 * all kinds is tried on all of them at once. */
static int choose_row(int code, int kind, bool whole, bool with_overrides, struct row **chosen,
                      const struct recipe **recipe)
{
    const unsigned all = (1U << catalog_core_count()) - 1;
    struct failure first;
    struct row *row;
    int first_status = catalog_rows(code, kind, with_overrides, &row);

    *chosen = NULL;
    for (; row && !may_pass(first_status); row = row->next) {
        if (!(row->definition->cores >> kind & 1))
            continue;
        int status = try_row(row, whole && row->definition->cores == all ? ALL_KINDS : kind, recipe);
        if (status == PAPI_OK || may_pass(status)) {
            *chosen = row;
            return status;
        }
        if (!*chosen) {
            *chosen = row;
            first_status = status;
            error_save(&first);
        }
    }
    if (*chosen)
        error_restore(&first);
    return first_status;
}

static int refuse_undefined(int code, int kind)
{
    const struct core_identity *core = catalog_core(kind);
    bool hybrid = catalog_core_count() > 1;

    return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                        "%s has no definition for %s%sthis CPU (%s); PAPI_USER_EVENTS_FILE can add one",
                        catalog_name(code), hybrid ? core->kernel_pmu : "", hybrid ? " of " : "", core->cpu.name);
}

/* Where the kinds of core have different notes, each under its PMU's name. A sum is approximate if any part is. */
static int join_notes(struct row *const *rows, char **joined)
{
    static const char approximate[] = "Approximate";
    char text[PAPI_HUGE_STR_LEN] = "";
    const char *first = NULL;
    bool alike = true, is_approximate = false;

    for (int kind = 0; kind < catalog_core_count(); kind++) {
        if (!rows[kind])
            continue;
        const char *note = rows[kind]->definition->note;
        first = first ? first : note;
        alike &= strcmp(note, first) == 0;
        is_approximate |= strncmp(note, approximate, sizeof approximate - 1) == 0;
        if (*note)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s: %s", *text ? " | " : "",
                     catalog_core(kind)->kernel_pmu, note);
    }
    if (!alike && asprintf(joined, "%s%s", is_approximate ? "Approximate: " : "", text) < 0) {
        *joined = NULL;
        return fail_no_memory();
    }
    return PAPI_OK;
}

static int sum_kinds(struct row *const *rows, bool complete, const struct recipe **found)
{
    const struct recipe *parts[MAX_CORE_KINDS];
    const struct definition *definition = NULL;
    struct formula *sum = NULL;
    struct recipe *recipe;
    bool sums_terms = true;
    int count = 0, status = PAPI_OK;

    for (int kind = 0; kind < catalog_core_count() && status == PAPI_OK; kind++) {
        if (!rows[kind])
            continue;
        status = try_row(rows[kind], kind, &parts[count]);
        if (status != PAPI_OK)
            return status;
        if (complete && parts[count]->formula && !formula_is_linear(parts[count]->formula))
            return fail(
                PAPI_ENOEVNT,
                "%s is a ratio, which cannot be summed over kinds of core; define it once, over events that are",
                rows[kind]->definition->name);
        definition = definition ? definition : rows[kind]->definition;
        sums_terms &= parts[count++]->sums_terms;
    }
    status = formula_compile(count > 1 ? DERIVED_ADD : NOT_DERIVED, NULL, count, &sum);
    if (status == PAPI_OK)
        status = combine(sum, parts, count, complete, &recipe);
    formula_free(sum);
    if (status != PAPI_OK)
        return status;
    recipe->definition = definition;
    recipe->sums_terms = sums_terms;
    if (join_notes(rows, &recipe->note) != PAPI_OK) {
        discard(recipe);
        return PAPI_ENOMEM;
    }
    *found = keep(recipe);
    return PAPI_OK;
}

static int resolve(int code, int kind, bool with_overrides, const struct recipe **recipe)
{
    struct row *rows[MAX_CORE_KINDS] = {0};
    bool complete = true, alike = true;

    for (int k = kind == ALL_KINDS ? 0 : kind; k < catalog_core_count(); k++) {
        int status = choose_row(code, k, kind == ALL_KINDS, with_overrides, &rows[k], recipe);

        /* A user's event may be meant for one kind of core alone. */
        if (status == PAPI_OK && !rows[k] && (IS_PRESET(code) || kind != ALL_KINDS))
            status = refuse_undefined(code, k);
        if (status != PAPI_OK || kind != ALL_KINDS)
            return status;
        complete &= rows[k] != NULL;
        alike &= rows[k] == rows[0];
    }
    return alike ? PAPI_OK : sum_kinds(rows, complete, recipe);
}

/* Only a user's row can do without a PMU. */
static int check_hardware(int code)
{
    if (catalog_has_users_row(code) || component_at(PRESET_COMPONENT)->cores->check_hardware() == PAPI_OK)
        return PAPI_OK;
    return fail_within(PAPI_ENOEVNT, "%s needs a hardware counter, but %s", catalog_name(code), error_text());
}

static int resolve_preset(int code, const struct recipe **recipe)
{
    struct failure refusal;
    /* Where the kernel shows no PMU, asking first spares reading the table and trying its rows. */
    int status = catalog_core(0)->kernel_pmu[0] ? PAPI_OK : check_hardware(code);

    if (status != PAPI_OK)
        return status;
    status = resolve(code, ALL_KINDS, true, recipe);
    if (status == PAPI_OK || may_pass(status))
        return status;
    error_save(&refusal);
    if (check_hardware(code) != PAPI_OK)
        return PAPI_ENOEVNT;
    error_restore(&refusal);
    if (strncmp(error_text(), catalog_name(code), strlen(catalog_name(code))) == 0)
        return status;
    return fail_within(status == PAPI_EATTR ? PAPI_ENOEVNT : status, "%s cannot be counted: %s", catalog_name(code),
                       error_text());
}

static void forget_stale_verdicts(void)
{
    if (verdicts.edition != catalog_edition()) {
        memset(&verdicts, 0, sizeof verdicts);
        verdicts.edition = catalog_edition();
    }
}

int recipe_for(int code, const struct recipe **recipe)
{
    int index = code & PAPI_UE_AND_MASK, status = catalog_check_code(code);

    if (status != PAPI_OK)
        return status;
    if (IS_NATIVE(code))
        return recipe_of_native(native_with_code(code), recipe);
    if (IS_USER_DEFINED(code))
        return resolve(code, ALL_KINDS, true, recipe);
    forget_stale_verdicts();
    *recipe = verdicts.recipes[index];
    status = component_ready(PRESET_COMPONENT);
    if (status == PAPI_OK && !*recipe)
        status = resolve_preset(code, recipe);
    verdicts.recipes[index] = status == PAPI_OK ? *recipe : NULL;
    verdicts.refused[index] = status == PAPI_ENOEVNT;
    return status;
}

int recipe_check(int code)
{
    const struct recipe *recipe;

    forget_stale_verdicts();
    return IS_PRESET(code) && verdicts.refused[code & PAPI_UE_AND_MASK] ? PAPI_ENOEVNT : recipe_for(code, &recipe);
}

void recipes_suggest(void)
{
    struct failure refusal;
    int available[PAPI_END_idx], count = 0;

    error_save(&refusal);
    for (int i = 0; i < PAPI_END_idx; i++)
        if (recipe_check(PAPI_PRESET_MASK | i) == PAPI_OK)
            available[count++] = i;
    error_restore(&refusal);
    for (int i = 0; i < count && i < MOST_SUGGESTIONS; i++)
        error_append("%s%s", i ? ", " : "; presets that count here: ", presets[available[i]].name);
    if (count > MOST_SUGGESTIONS)
        error_append(" and %d more, which papi_avail -a lists", count - MOST_SUGGESTIONS);
}

void recipes_release(void)
{
    while (newest) {
        struct recipe *older = newest->older;

        discard(newest);
        newest = older;
    }
    memset(&verdicts, 0, sizeof verdicts);
}
