#include "metrics/resolve.h"

#include <stdio.h>

#include "metrics/machine.h"
#include "os/array.h"
#include "os/error.h"

enum { MAX_NAMES_IN_A_FORMULA = 1024, MAX_STEPS_IN_ALL = 4 << 20 };

struct names {
    struct span *items;
    int count;
};

static int add_leaf(struct resolver *resolver, struct leaf leaf)
{
    /* The first leaf is the time, which has no entry of its own. */
    int index = resolver->leaf_count ? resolver->leaf_count : LEAF_SECONDS + 1;
    struct leaf *leaves = array_with_room(resolver->leaves, index, sizeof *leaves);

    if (!leaves)
        return fail_no_memory();
    leaves[LEAF_SECONDS] = (struct leaf){0};
    leaves[index] = leaf;
    resolver->leaves = leaves;
    resolver->leaf_count = index + 1;
    return index;
}

/* A refusal of NULL is a lack of memory. */
static int add_refusal(struct resolver *resolver, const char *refusal)
{
    return refusal ? add_leaf(resolver, (struct leaf){.refusal = refusal}) : PAPI_ENOMEM;
}

/* An event that has modifiers of its own is never mixed with those that gained theirs. */
static int find_counted(const struct resolver *resolver, struct span name)
{
    struct spelling wanted = spelling_of(name);

    if (span_length(wanted.modifiers) == 0)
        wanted.modifiers = resolver->modifiers;
    else if (span_length(resolver->modifiers) > 0)
        return -1;
    for (int i = 0; i < resolver->counted_count; i++)
        if (spelt_alike(wanted.base, resolver->counted[i].base) &&
            spelt_alike(wanted.modifiers, resolver->counted[i].modifiers))
            return i;
    return -1;
}

static const char *ask_the_library(void *context, const char *event)
{
    int status = PAPI_query_named_event(event);

    (void)context;
    return status == PAPI_OK ? NULL : *PAPIX_last_error() ? PAPIX_last_error() : "it cannot be counted";
}

static int judge(struct resolver *resolver, struct span name)
{
    struct metrics *metrics = resolver->metrics;
    struct leaf leaf = {keep_span(metrics, name), NULL, resolver->counted ? find_counted(resolver, name) : -1};
    const char *why = NULL;

    if (!leaf.name)
        return PAPI_ENOMEM;
    if (!resolver->counted)
        why = (metrics->refusal ? metrics->refusal : ask_the_library)(metrics->refusal_context, leaf.name);
    if (why)
        leaf.refusal =
            strstr(why, leaf.name) ? keep_printed(metrics, "%s", why) : keep_printed(metrics, "%s: %s", leaf.name, why);
    else if (resolver->counted && leaf.counted < 0)
        leaf.refusal = keep_printed(metrics, "%s was not counted", leaf.name);
    else
        return add_leaf(resolver, leaf);
    return leaf.refusal ? add_leaf(resolver, leaf) : PAPI_ENOMEM;
}

static bool is_raw(struct span name)
{
    const char *at = span_after(name, "r");

    while (at && at < name.end && strchr("0123456789abcdefABCDEF", *at))
        at++;
    return at && at > name.start + 1 && (at == name.end || *at == ':');
}

int resolve_event(struct resolver *resolver, struct span name, unsigned cores, int kind)
{
    const char *pmu = resolver->metrics->machine.cores[kind].kernel_pmu, *terms = span_after(name, "cpu/");
    struct span code = spelling_of(name).base;
    char tied[PAPI_HUGE_STR_LEN];

    if (resolver->faults)
        return LEAF_SECONDS;
    /* On a hybrid CPU a code means one thing to each kind of core, and no PMU is called cpu. */
    if (cores != all_cores(resolver->metrics)
            ? terms || is_raw(name)
            : terms && strcmp(pmu, "cpu_core") == 0 && resolver->metrics->machine.core_count == 1) {
        if (terms)
            snprintf(tied, sizeof tied, "%s/%.*s", pmu, (int)(name.end - terms), terms);
        else
            snprintf(tied, sizeof tied, "%s/%.*s/%.*s", pmu, QUOTED(code), QUOTED(spelling_of(name).modifiers));
        name = span_of(tied);
    }
    for (int i = LEAF_SECONDS + 1; i < resolver->leaf_count; i++)
        if (resolver->leaves[i].name && span_is(name, resolver->leaves[i].name))
            return i;
    return judge(resolver, name);
}

static const char *refusal_of(const struct resolver *resolver, int leaf)
{
    return leaf == LEAF_SECONDS ? NULL : resolver->leaves[leaf].refusal;
}

/* The first spelling that is to be had. Among counts, a user's own name for the event is one too. */
static int choose_spelling(struct resolver *resolver, const struct entry *entry, int kind)
{
    struct span list = span_of(entry->text), spelling;
    int first = -1, leaf;

    while (event_list_take(&list, &spelling) > 0) {
        leaf = resolve_event(resolver, spelling, entry->cores, kind);
        if (leaf < 0 || !refusal_of(resolver, leaf))
            return leaf;
        first = first < 0 ? leaf : first;
    }
    if (!resolver->counted || entry->source == SOURCE_BUILT_IN)
        return first;
    leaf = resolve_event(resolver, span_of(entry->name), all_cores(resolver->metrics), kind);
    return leaf < 0 || !refusal_of(resolver, leaf) ? leaf : first;
}

static int formula_of_leaf(int leaf, struct formula **formula)
{
    return leaf < 0 ? leaf : formula_of_term(leaf, formula);
}

static int formula_of_constant(struct resolver *resolver, int index, struct formula **formula)
{
    struct metrics *metrics = resolver->metrics;
    char digits[24];

    if (resolver->faults)
        return formula_of_term(LEAF_SECONDS, formula);
    if (!metrics->machine.is_here)
        return formula_of_leaf(
            add_refusal(resolver, keep_printed(metrics, "the report does not hold %s; add 'let %s = NUMBER'",
                                               constant_name(index), constant_name(index))),
            formula);
    long long value = constant_value(metrics, index);
    snprintf(digits, sizeof digits, "%lld", value);
    return value < 0 ? fail_no_memory() : formula_compile(DERIVED_INFIX, digits, 1, formula);
}

/* A fault of the definitions, not of the machine. */
static const char *fault_at(const struct resolver *resolver, const struct entry *entry)
{
    if (resolver->faults && entry->source >= FIRST_USER_SOURCE)
        faults_add(resolver->faults, entry->path, entry->line);
    return keep_printed(resolver->metrics, "%s:%d: %s", entry->path, entry->line, error_text());
}

/* Out of line, so that its array is not on the stack at every level of the recursion. */
static OUT_OF_LINE bool has_too_many_events(const struct formula *formula)
{
    int leaves[MAX_METRIC_EVENTS];

    return events_of(formula, leaves) > MAX_METRIC_EVENTS;
}

// NOLINTBEGIN(misc-no-recursion): MAX_METRIC_NESTING bounds it
/* What a name in the asker's formula stands for. *owned is set if the caller must free it. */
static int resolve_name(struct resolver *resolver, const struct entry *asker, struct span name, int kind,
                        struct resolution *whole, const struct formula **formula, struct formula **owned)
{
    struct metrics *metrics = resolver->metrics;
    /* Stored formulas name only events, and the built-in ones may use the stored constants. */
    int constant = asker->source == SOURCE_STORED ? -1 : constant_named(name), leaf;
    int source = asker->source == SOURCE_STORED ? -1 : asker->source;
    const struct entry *entry = catalog_find(
        metrics, name, false, constant >= 0 && source < SOURCE_STORED ? SOURCE_STORED : source, 1U << kind);
    const struct resolution *part;

    if (span_is(name, "seconds")) {
        leaf = LEAF_SECONDS;
    } else if (entry && resolver->nesting == MAX_METRIC_NESTING) {
        error_set("definitions are nested more than %d deep; use fewer steps", MAX_METRIC_NESTING);
        leaf = add_refusal(resolver, fault_at(resolver, asker));
    } else if (entry) {
        if (resolve_entry(resolver, entry, kind, &part) != PAPI_OK)
            return PAPI_ENOMEM;
        whole->is_tied |= part->is_tied;
        if (part->formula) {
            whole->approximate = whole->approximate ? whole->approximate : part->approximate;
            *formula = part->formula;
            return PAPI_OK;
        }
        if (part->is_open)
            error_set("%s is defined in terms of itself; break the circle", entry->name);
        leaf = add_refusal(resolver, part->is_open ? fault_at(resolver, asker) : part->refusal);
    } else if (constant >= 0) {
        int status = formula_of_constant(resolver, constant, owned);

        *formula = *owned;
        return status;
    } else if ((entry = catalog_find(metrics, name, false, source, 0)) &&
               (entry->source == source || entry->sort == ENTRY_METRIC)) {
        whole->is_tied |= catalog_find(metrics, name, false, source, all_cores(metrics)) != NULL;
        leaf = add_refusal(resolver, keep_printed(metrics, "%s has no definition for this CPU", entry->name));
    } else {
        leaf = resolve_event(resolver, name, asker->cores, kind);
        if (leaf > 0 && refusal_of(resolver, leaf) && asker->source >= FIRST_USER_SOURCE)
            leaf = add_refusal(
                resolver, keep_printed(metrics, "%s:%d: %s", asker->path, asker->line, refusal_of(resolver, leaf)));
    }
    int status = formula_of_leaf(leaf, owned);
    *formula = *owned;
    return status;
}

static int collect_name(void *context, struct span name)
{
    struct names *names = context;

    for (int i = 0; i < names->count; i++)
        if (span_length(name) == span_length(names->items[i]) &&
            memcmp(name.start, names->items[i].start, span_length(name)) == 0)
            return i;
    if (names->count == MAX_NAMES_IN_A_FORMULA)
        return fail(PAPI_EINVAL, "the formula has more than %d names; split it", MAX_NAMES_IN_A_FORMULA);
    struct span *items = array_with_room(names->items, names->count, sizeof *items);
    if (!items)
        return fail_no_memory();
    names->items = items;
    items[names->count] = name;
    return names->count++;
}

static int expand(struct resolver *resolver, const struct entry *entry, int kind, struct resolution *result)
{
    struct names names = {0};
    struct formula *outer = NULL;
    int status = formula_compile_named(entry->text, collect_name, &names, &outer);
    struct formula **parts = calloc(2 * (size_t)names.count + 1, sizeof(struct formula *));

    if (status == PAPI_OK && !parts)
        status = fail_no_memory();
    resolver->nesting++;
    for (int i = 0; i < names.count && status == PAPI_OK; i++)
        status = resolve_name(resolver, entry, names.items[i], kind, result, (const struct formula **)&parts[i],
                              &parts[names.count + i]);
    resolver->nesting--;
    if (status == PAPI_OK && resolver->steps > MAX_STEPS_IN_ALL)
        status = fail(PAPI_EINVAL, "the formulas come to more than %d steps in all; split the file", MAX_STEPS_IN_ALL);
    if (status == PAPI_OK)
        status = formula_substitute(outer, (const struct formula *const *)parts, &result->formula);
    resolver->steps += status == PAPI_OK ? formula_size(result->formula) : 0;
    for (int i = 0; parts && i < names.count; i++)
        formula_free(parts[names.count + i]);
    formula_free(outer);
    free(parts);
    free(names.items);
    return status;
}

/* Leaves either a formula or a refusal. */
static int try_alternative(struct resolver *resolver, const struct entry *entry, int kind, struct resolution *result)
{
    int status;

    *result = (struct resolution){.entry = entry,
                                  .refusal = entry->attributes[UNAVAILABLE],
                                  .approximate = entry->attributes[APPROXIMATE],
                                  .is_tied = entry->cores != all_cores(resolver->metrics)};
    if (result->refusal)
        return PAPI_OK;
    status = entry->sort == ENTRY_EVENT ? formula_of_leaf(choose_spelling(resolver, entry, kind), &result->formula)
                                        : expand(resolver, entry, kind, result);
    for (int place = 0, leaf;
         status == PAPI_OK && !result->refusal && (leaf = formula_next_term(result->formula, &place)) >= 0;)
        result->refusal = refusal_of(resolver, leaf);
    if (status == PAPI_OK && !result->refusal && has_too_many_events(result->formula))
        status = fail(PAPI_EINVAL, "%s needs more than %d events; split it", entry->name, MAX_METRIC_EVENTS);
    if (status == PAPI_EINVAL)
        status = (result->refusal = fault_at(resolver, entry)) ? PAPI_OK : PAPI_ENOMEM;
    if (status != PAPI_OK || result->refusal) {
        formula_free(result->formula);
        result->formula = NULL;
    }
    return status;
}

int resolve_entry(struct resolver *resolver, const struct entry *entry, int kind, const struct resolution **resolution)
{
    const struct metrics *metrics = resolver->metrics;
    size_t kinds = (size_t)metrics->machine.core_count;
    struct resolution *known, first = {0}, tried = {0};
    int status = PAPI_OK;

    if (!resolver->resolutions &&
        !(resolver->resolutions = calloc((size_t)metrics->entry_count * kinds, sizeof *known)))
        return fail_no_memory();
    *resolution = known = &resolver->resolutions[(size_t)entry->index * kinds + (size_t)kind];
    if (known->entry)
        return PAPI_OK;
    *known = (struct resolution){.entry = entry, .is_open = true};
    for (; entry && status == PAPI_OK && !tried.formula; entry = catalog_next(entry, 1U << kind)) {
        status = try_alternative(resolver, entry, kind, &tried);
        first = first.entry ? first : tried;
    }
    *known = tried.formula ? tried : first;
    return status;
}
// NOLINTEND(misc-no-recursion)

int events_of(const struct formula *formula, int leaves[MAX_METRIC_EVENTS])
{
    int count = 0;

    for (int place = 0, leaf; (leaf = formula_next_term(formula, &place)) >= 0;) {
        int known = 0;

        while (known < count && leaves[known] != leaf)
            known++;
        if (known < count || leaf == LEAF_SECONDS)
            continue;
        if (count == MAX_METRIC_EVENTS)
            return count + 1;
        leaves[count++] = leaf;
    }
    return count;
}

void resolver_free(struct resolver *resolver)
{
    const struct metrics *metrics = resolver->metrics;

    for (int i = 0; resolver->resolutions && i < metrics->entry_count * metrics->machine.core_count; i++)
        formula_free(resolver->resolutions[i].formula);
    free(resolver->resolutions);
    free(resolver->leaves);
}
