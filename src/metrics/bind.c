/* Finding the metrics that a list of counted events allows, and working them out. */
#include <math.h>

#include "metrics/resolve.h"
#include "os/array.h"
#include "os/error.h"

enum { MOST_MODIFIERS = 32 };

/* All events of a metric must have the same modifiers, so there is a resolver for each set, such as "" and "u". */
struct binder {
    struct metrics *metrics;
    struct resolver resolvers[MOST_MODIFIERS];
    int resolver_count;
    bool *seen; /* for each entry: its name has been dealt with */
    struct metric *bound;
    int count;
};

static const char *text_of(const struct entry *entry, const struct entry *first, enum attribute attribute,
                           const char *otherwise)
{
    return entry->attributes[attribute]   ? entry->attributes[attribute]
           : first->attributes[attribute] ? first->attributes[attribute]
                                          : otherwise;
}

/* first is the first entry of the name in its file, whose label, unit and meaning hold for the others too. */
static struct metric described(const struct metrics *metrics, const struct entry *entry)
{
    const struct entry *first =
        catalog_find(metrics, span_of(entry->name), entry->sort == ENTRY_GROUP, entry->source, 0);

    return (struct metric){.name = entry->name,
                           .label = text_of(entry, first, LABEL, entry->name),
                           .unit = text_of(entry, first, UNIT, ""),
                           .about = text_of(entry, first, ABOUT, "")};
}

/* The metric's own formula has the time as term 0, and its events as terms 1, 2 and so on. */
static int attach(struct metric *metric, const struct resolver *resolver, const struct resolution *resolution)
{
    int leaves[MAX_METRIC_EVENTS], count = events_of(resolution->formula, leaves);
    int *events = keep(resolver->metrics, calloc((size_t)count + 1, sizeof *events));
    int *numbers = calloc((size_t)resolver->leaf_count + 1, sizeof *numbers);
    struct formula *identity = NULL, *copy = NULL;

    if (events && numbers && formula_of_term(0, &identity) == PAPI_OK &&
        formula_substitute(identity, (const struct formula *const[]){resolution->formula}, &copy) == PAPI_OK &&
        (metric->formula = keep(resolver->metrics, copy))) {
        for (int i = 0; i < count; i++) {
            events[i] = resolver->leaves[leaves[i]].counted;
            numbers[leaves[i]] = i + 1;
        }
        formula_renumber(copy, numbers);
        for (int place = 0, term; (term = formula_next_term(copy, &place)) >= 0;)
            metric->uses_seconds |= term == LEAF_SECONDS;
        metric->events = events;
        metric->event_count = count;
        metric->approximate = resolution->approximate;
    }
    formula_free(identity);
    free(numbers);
    return metric->formula ? PAPI_OK : fail_no_memory();
}

static int append(struct binder *binder, struct metric metric)
{
    struct metric *bound = array_with_room(binder->bound, binder->count, sizeof *bound);

    if (!bound)
        return fail_no_memory();
    binder->bound = bound;
    bound[binder->count++] = metric;
    return PAPI_OK;
}

/* On a hybrid CPU, the metric of the first kind of core has the plain name. */
static int name_the_kind(struct metrics *metrics, struct metric *metric, int kind)
{
    const char *pmu = metrics->machine.cores[kind].kernel_pmu;

    metric->label = keep_printed(metrics, "%s (%s)", metric->label, pmu);
    if (kind > 0)
        metric->name = keep_printed(metrics, "%s_%s", metric->name, pmu);
    return metric->label && metric->name ? PAPI_OK : PAPI_ENOMEM;
}

/* A metric that nobody wished for is passed over in silence if it cannot be worked out. */
static int bind_kind(struct binder *binder, const struct entry *entry, int kind, const struct wish *wish, bool *is_tied)
{
    const struct resolution *resolution = NULL, *first = NULL;
    struct resolver *resolver = binder->resolvers;
    int status = PAPI_OK;

    for (; resolver < binder->resolvers + binder->resolver_count; resolver++) {
        if ((status = resolve_entry(resolver, entry, kind, &resolution)) != PAPI_OK)
            return status;
        first = first ? first : resolution;
        if (resolution->formula)
            break;
    }
    if (!first || (!resolution->formula && !wish))
        return PAPI_OK;
    resolution = resolution->formula ? resolution : first;
    struct metric metric = described(binder->metrics, resolution->entry);
    metric.wanted = wish != NULL;
    *is_tied = resolution->is_tied;
    if (resolution->formula)
        status = attach(&metric, resolver, resolution);
    else
        metric.missing = wish->refusals[kind] ? wish->refusals[kind] : resolution->refusal;
    if (status == PAPI_OK && *is_tied)
        status = name_the_kind(binder->metrics, &metric, kind);
    return status == PAPI_OK ? append(binder, metric) : status;
}

static int bind_name(struct binder *binder, const char *name, const struct wish *wish)
{
    const struct metrics *metrics = binder->metrics;
    const struct entry *named = catalog_find(metrics, span_of(name), wish && wish->is_group, ANY_SOURCE, 0);
    int status = PAPI_OK, before = binder->count;
    bool is_tied = true;

    if (binder->seen[named->index])
        return PAPI_OK;
    binder->seen[named->index] = true;
    for (int kind = 0; kind < metrics->machine.core_count && is_tied && status == PAPI_OK; kind++) {
        const struct entry *entry = catalog_find(metrics, span_of(name), false, ANY_SOURCE, 1U << kind);

        if (entry && (wish ? wish->cores >> kind & 1 : entry->sort == ENTRY_METRIC))
            status = bind_kind(binder, entry, kind, wish, &is_tied);
    }
    if (status != PAPI_OK || !wish || binder->count > before)
        return status;
    struct metric metric = described(metrics, named);
    metric.wanted = true;
    metric.missing = named->attributes[UNAVAILABLE] && named->cores ? named->attributes[UNAVAILABLE]
                                                                    : "it has no definition for this CPU";
    return append(binder, metric);
}

static int bind_all(struct binder *binder)
{
    struct metrics *metrics = binder->metrics;
    int status = PAPI_OK;

    for (int i = 0; i < metrics->wish_count && status == PAPI_OK; i++)
        status = bind_name(binder, metrics->wishes[i].name, &metrics->wishes[i]);
    for (int i = 0; i < metrics->entry_count && status == PAPI_OK; i++) {
        const struct entry *entry = metrics->entries[i];

        if (entry->sort == ENTRY_METRIC && entry->source != SOURCE_BUILT_IN)
            status = bind_name(binder, entry->name,
                               entry->source == SOURCE_STORED ? &(struct wish){.cores = all_cores(metrics)} : NULL);
    }
    metrics->stored_count = binder->count;
    for (int i = 0; i < metrics->entry_count && status == PAPI_OK; i++)
        if (metrics->entries[i]->sort == ENTRY_METRIC && metrics->entries[i]->attributes[SHOWN])
            status = bind_name(binder, metrics->entries[i]->name, NULL);
    return status;
}

static void add_resolver(struct binder *binder, const struct spelling *counted, int count, struct span modifiers)
{
    for (int i = 0; i < binder->resolver_count; i++)
        if (spelt_alike(binder->resolvers[i].modifiers, modifiers))
            return;
    if (binder->resolver_count < MOST_MODIFIERS)
        binder->resolvers[binder->resolver_count++] = (struct resolver){
            .metrics = binder->metrics, .counted = counted, .counted_count = count, .modifiers = modifiers};
}

int metrics_bind(struct metrics *metrics, const char *const *names, int count, const struct metric **bound)
{
    struct binder binder = {.metrics = metrics, .seen = calloc((size_t)metrics->entry_count, sizeof(bool))};
    struct spelling *counted = calloc((size_t)count + 1, sizeof *counted);
    const char **copies = keep(metrics, calloc((size_t)count + 1, sizeof *copies));
    int status = binder.seen && counted && copies ? PAPI_OK : fail_no_memory();

    add_resolver(&binder, counted, count, span_of(""));
    for (int i = 0; i < count && status == PAPI_OK; i++) {
        if (!(copies[i] = keep_span(metrics, span_of(names[i] ? names[i] : "")))) {
            status = PAPI_ENOMEM;
            break;
        }
        counted[i] = spelling_of(span_of(copies[i]));
        add_resolver(&binder, counted, count, counted[i].modifiers);
    }
    if (status == PAPI_OK)
        status = bind_all(&binder);
    if (binder.bound && !keep(metrics, binder.bound))
        status = PAPI_ENOMEM;
    while (binder.resolver_count > 0)
        resolver_free(&binder.resolvers[--binder.resolver_count]);
    free(binder.seen);
    free(counted);
    *bound = metrics->bound = status == PAPI_OK ? binder.bound : NULL;
    metrics->bound_names = status == PAPI_OK ? copies : NULL;
    return status == PAPI_OK ? binder.count : status;
}

struct metric_result metric_evaluate(const struct metric *metric, const struct metric_input *inputs, double seconds)
{
    double values[1 + MAX_METRIC_EVENTS];
    bool is_exact = !metric->approximate;

    if (metric->missing)
        return (struct metric_result){NAN, QUALITY_NOT_COUNTED, metric->missing};
    values[LEAF_SECONDS] = seconds;
    for (int i = 0; i < metric->event_count; i++) {
        struct metric_input input = inputs[metric->events[i]];

        if (input.quality == QUALITY_NOT_COUNTED || isnan(input.value))
            return (struct metric_result){NAN, QUALITY_NOT_COUNTED, "one of its events was not counted"};
        is_exact &= input.quality == QUALITY_EXACT;
        values[1 + i] = input.value;
    }
    double value = formula_evaluate_doubles(metric->formula, values);
    if (isnan(value))
        return (struct metric_result){NAN, QUALITY_NOT_COUNTED,
                                      metric->uses_seconds && isnan(seconds) ? "the time is not known"
                                                                             : "it divides by zero"};
    return (struct metric_result){value, is_exact ? QUALITY_EXACT : QUALITY_ESTIMATE, NULL};
}
