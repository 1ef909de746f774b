/* The plan: which metrics are wanted, and which events they need. */
#include "metrics/resolve.h"
#include "os/array.h"
#include "os/error.h"
#include "os/nearest.h"

enum { MAX_GROUP_NESTING = 4, MAX_PLANNED_EVENTS = 2048 };

void metrics_ask_with(struct metrics *metrics, event_refusal *refusal, void *context)
{
    metrics->refusal = refusal;
    metrics->refusal_context = context;
}

void metrics_forget_plan(struct metrics *metrics)
{
    metrics->wish_count = metrics->event_count = 0;
    metrics->wants_time_alone = false;
}

int metrics_events(const struct metrics *metrics, const struct metric_event **events)
{
    *events = metrics->events;
    return metrics->event_count;
}

/* Gives the event's index. */
static int add_event(struct metrics *metrics, const struct leaf *leaf)
{
    struct spelling wanted = spelling_of(span_of(leaf->name));

    for (int i = 0; i < metrics->event_count; i++) {
        struct spelling known = spelling_of(span_of(metrics->events[i].name));

        if (spelt_alike(known.base, wanted.base) && spelt_alike(known.modifiers, wanted.modifiers))
            return i;
    }
    if (metrics->event_count == MAX_PLANNED_EVENTS)
        return fail(PAPI_EINVAL, "the metrics need more than %d events; ask for fewer at once", MAX_PLANNED_EVENTS);
    struct metric_event *events = array_with_room(metrics->events, metrics->event_count, sizeof *events);
    if (!events)
        return fail_no_memory();
    metrics->events = events;
    events[metrics->event_count] = (struct metric_event){leaf->name, leaf->refusal};
    return metrics->event_count++;
}

static int add_events(const struct resolver *resolver, const struct formula *formula)
{
    int leaves[MAX_METRIC_EVENTS], count = formula ? events_of(formula, leaves) : 0;

    resolver->metrics->wants_time_alone |= formula && count == 0;
    for (int i = 0; i < count; i++) {
        int index = add_event(resolver->metrics, &resolver->leaves[leaves[i]]);

        if (index < 0)
            return index;
    }
    return PAPI_OK;
}

/* NULL for want of memory. */
static struct wish *wish_for(struct metrics *metrics, const char *name, bool is_group)
{
    for (int i = 0; i < metrics->wish_count; i++)
        if (span_is(span_of(name), metrics->wishes[i].name) && metrics->wishes[i].is_group == is_group)
            return &metrics->wishes[i];
    struct wish *wishes = array_with_room(metrics->wishes, metrics->wish_count, sizeof *wishes);
    if (!wishes)
        return NULL;
    metrics->wishes = wishes;
    wishes[metrics->wish_count] = (struct wish){.name = name, .is_group = is_group};
    return &wishes[metrics->wish_count++];
}

/* named is an entry of the name, for whatever CPU. An event's is counted, but not shown as a metric. */
static int want_named(struct resolver *resolver, const struct entry *named, unsigned cores)
{
    struct metrics *metrics = resolver->metrics;
    struct wish *wish = named->sort == ENTRY_EVENT ? NULL : wish_for(metrics, named->name, false);
    const struct resolution *resolution;
    int status = PAPI_OK;

    if (!wish && named->sort != ENTRY_EVENT)
        return fail_no_memory();
    if (wish)
        wish->cores |= cores;
    for (int kind = 0; kind < metrics->machine.core_count && status >= 0; kind++) {
        const struct entry *entry =
            catalog_find(metrics, span_of(named->name), false, wish ? ANY_SOURCE : named->source, 1U << kind);

        if (!entry || !(cores >> kind & 1))
            continue;
        if ((status = resolve_entry(resolver, entry, kind, &resolution)) != PAPI_OK)
            return status;
        if (wish)
            wish->refusals[kind] = resolution->refusal;
        status = wish || resolution->formula
                     ? add_events(resolver, resolution->formula)
                     : add_event(metrics, &(struct leaf){.name = entry->name, .refusal = resolution->refusal});
    }
    return status < 0 ? status : PAPI_OK;
}

static int want_member(struct resolver *resolver, const struct entry *group, struct span member)
{
    const struct entry *named = catalog_find(resolver->metrics, member, false, group->source, group->cores);
    int status = PAPI_OK;

    if (named ||
        ((named = catalog_find(resolver->metrics, member, false, group->source, 0)) && named->sort != ENTRY_EVENT))
        return want_named(resolver, named, group->cores);
    for (int kind = 0; kind < resolver->metrics->machine.core_count && status >= 0; kind++)
        if (group->cores >> kind & 1 && (status = resolve_event(resolver, member, group->cores, kind)) >= 0)
            status = add_event(resolver->metrics, &resolver->leaves[status]);
    return status < 0 ? status : PAPI_OK;
}

// NOLINTBEGIN(misc-no-recursion): MAX_GROUP_NESTING bounds it
static int want_group(struct resolver *resolver, const struct entry *named, int nesting)
{
    struct metrics *metrics = resolver->metrics;
    const struct entry *group = catalog_find(metrics, span_of(named->name), true, named->source, all_cores(metrics));
    int status = PAPI_OK, members = 0;

    if (nesting == MAX_GROUP_NESTING)
        return fail(PAPI_EINVAL, "%s:%d: groups hold each other more than %d deep; break the circle", named->path,
                    named->line, MAX_GROUP_NESTING);
    for (; group && status == PAPI_OK; group = catalog_next(group, all_cores(metrics))) {
        struct span list = span_of(group->attributes[UNAVAILABLE] ? "" : group->text), member;

        for (; status == PAPI_OK && event_list_take(&list, &member) > 0; members++) {
            const struct entry *other = catalog_find(metrics, member, false, group->source, 0);
            const struct entry *inner = other && (other->sort == ENTRY_METRIC || other->source == group->source)
                                            ? NULL
                                            : catalog_find(metrics, member, true, group->source, 0);

            status = inner ? want_group(resolver, inner, nesting + 1) : want_member(resolver, group, member);
        }
    }
    if (status == PAPI_OK && members == 0 && !wish_for(metrics, named->name, true))
        return fail_no_memory();
    return status;
}
// NOLINTEND(misc-no-recursion)

/* A metric of the time alone still needs a run, and whoever makes the run needs something to count. */
static int count_something(struct resolver *resolver)
{
    struct metrics *metrics = resolver->metrics;
    bool needed = metrics->wants_time_alone;

    for (int i = 0; i < metrics->event_count; i++)
        needed &= metrics->events[i].refusal != NULL;
    int leaf = needed ? resolve_event(resolver, span_of("perf::TASK-CLOCK"), all_cores(metrics), 0) : 0;
    int status = needed && leaf >= 0 ? add_event(metrics, &resolver->leaves[leaf]) : leaf;
    return status < 0 ? status : PAPI_OK;
}

static int refuse_name(struct metrics *metrics, struct span name, enum metrics_preference preference)
{
    const struct metric_group *groups;
    int count = metrics_groups(metrics, &groups);
    struct nearest nearest;

    if (count < 0)
        return count;
    nearest_begin(&nearest, name.start, span_length(name));
    for (int i = 0; i < metrics->entry_count; i++) {
        const struct entry *entry = metrics->entries[i];

        if (entry->sort == ENTRY_METRIC && entry == catalog_find(metrics, span_of(entry->name), false, ANY_SOURCE, 0))
            nearest_offer(&nearest, entry->name, entry->name);
    }
    error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "there is no %s '%.*s'",
                      preference == PREFER_GROUP ? "group" : "metric", QUOTED(name));
    if (preference == PREFER_METRIC && !nearest_suggest(&nearest))
        error_append("; papi_avail --groups lists them");
    for (int i = 0; preference == PREFER_GROUP && i < count; i++)
        error_append("%s%s", i ? ", " : "; the groups are ", groups[i].name);
    return PAPI_EINVAL;
}

int metrics_want(struct metrics *metrics, const char *names, enum metrics_preference preference)
{
    struct resolver resolver = {.metrics = metrics};
    struct span list = span_of(names), name, unknown = list;
    int status = PAPI_OK, found = 0, missed = 0;

    while (status == PAPI_OK && event_list_take(&list, &name) != 0) {
        const struct entry *group = catalog_find(metrics, name, true, ANY_SOURCE, 0);
        const struct entry *metric = catalog_find(metrics, name, false, ANY_SOURCE, 0);

        if (group && (!metric || metric->sort != ENTRY_METRIC || preference == PREFER_GROUP))
            status = want_group(&resolver, group, 0);
        else if (metric && metric->sort != ENTRY_EVENT)
            status = want_named(&resolver, metric, all_cores(metrics));
        else if (missed++ == 0)
            unknown = name;
        found++;
    }
    if (status == PAPI_OK)
        status = count_something(&resolver);
    resolver_free(&resolver);
    return status == PAPI_OK && (missed || !found) ? refuse_name(metrics, unknown, preference) : status;
}

int metrics_want_loaded(struct metrics *metrics)
{
    struct resolver resolver = {.metrics = metrics};
    int status = PAPI_OK, before = metrics->wish_count;

    /* If all are for other CPUs, they are wanted so that each says so. */
    for (int round = 0; round < 2 && metrics->wish_count == before; round++) {
        for (int i = 0; i < metrics->entry_count && status == PAPI_OK; i++) {
            const struct entry *entry = metrics->entries[i];

            if (entry->source >= FIRST_USER_SOURCE && entry->sort == ENTRY_METRIC && (entry->cores || round))
                status = want_named(&resolver, entry, entry->cores ? entry->cores : all_cores(metrics));
        }
    }
    if (status == PAPI_OK)
        status = count_something(&resolver);
    resolver_free(&resolver);
    return status;
}
