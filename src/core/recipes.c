/* From a code to its recipe. A preset or a user's event has rows, which are tried in order on each kind of core; the
 * first that can count is kept. Where the kinds take different rows, the event is their sum. */
#include "core/recipes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/flatten.h"
#include "core/registry.h"

enum { ALL_KINDS = -1, MAX_NESTING = 64, MOST_SUGGESTIONS = 6 };

static int nesting;

static struct {
    int edition;
    const struct recipe *recipes[PRESET_COUNT];
    bool refused[PRESET_COUNT];
} verdicts;

static int resolve(int code, int kind, bool with_overrides, const struct recipe **recipe);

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
        status = recipe_settle_clock(definition, parts, &timed);
    if (status == PAPI_OK)
        status = recipe_combine(timed ? timed : definition->formula, parts, definition->term_count, false, recipe);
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
            row->recipes[1 + kind] = recipe_keep(recipe);
        else
            recipe_discard(recipe);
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
        status = recipe_combine(sum, parts, count, complete, &recipe);
    formula_free(sum);
    if (status != PAPI_OK)
        return status;
    recipe->definition = definition;
    recipe->sums_terms = sums_terms;
    if (join_notes(rows, &recipe->note) != PAPI_OK) {
        recipe_discard(recipe);
        return PAPI_ENOMEM;
    }
    *found = recipe_keep(recipe);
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
    recipes_free_kept();
    memset(&verdicts, 0, sizeof verdicts);
}
