#include "regions/events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/text_file.h"
#include "measure/reasons.h"
#include "metrics/metrics.h"
#include "os/error.h"
#include "os/settings.h"
#include "regions/memory.h"
#include "regions/messages.h"

/* Few, so that the program's own sets still find counters. Page faults would make each read a system call. */
static const char *const hardware_defaults[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC", NULL};
static const char *const software_defaults[] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS", "perf::CONTEXT-SWITCHES",
                                                NULL};

/* The work in progress. */
struct choice {
    struct region_events *events;
    struct measure_plan plan;
    bool lacks_memory;
    int counters[MAX_COLUMNS];
    struct region_column columns[MAX_COLUMNS];
};

static const char *keep_span(struct choice *choice, struct span text)
{
    const char *copy = region_memory_for_text(text.start, span_length(text));

    choice->lacks_memory |= !copy;
    return copy ? copy : "";
}

static const char *keep(struct choice *choice, const char *text)
{
    return keep_span(choice, (struct span){text, text + strlen(text)});
}

/* An entry has these keys of its own. */
static const char *key_for(const char *name)
{
    static const char *const taken[] = {"perf::name", "perf::parent_region_id", "perf::region_count", "perf::cycles",
                                        "perf::real_time_nsec"};

    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (strcmp(name, taken[i] + strlen("perf::")) == 0)
            return taken[i];
    return name;
}

static struct region_column *column_with_key(struct choice *choice, const char *key)
{
    for (int i = 0; i < choice->events->column_count; i++)
        if (strcmp(choice->columns[i].key, key) == 0)
            return &choice->columns[i];
    return NULL;
}

static void add_refusal(struct choice *choice, struct region_refusal **link, const char *name, const char *reason)
{
    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->name, name) == 0)
            return;
    if ((*link = region_memory_for_settings(sizeof **link)))
        **link = (struct region_refusal){NULL, name, keep(choice, reason)};
    choice->lacks_memory |= !*link;
}

/* Takes the reason from the last failure. */
static void refuse(struct choice *choice, const char *name)
{
    add_refusal(choice, &choice->events->refusals, name, error_text());
}

static struct region_column *add_column(struct choice *choice, const char *name, int counter, int asked_kind)
{
    struct region_column *column = &choice->columns[choice->events->column_count];

    choice->counters[choice->events->column_count++] = counter;
    column->name = name;
    column->key = key_for(name);
    column->asked_kind = asked_kind;
    if (counter >= 0)
        region_column_set_type(column, choice->plan.counters[counter].type);
    return column;
}

/* The column that holds a counter as it is, or -1. */
static int column_of(const struct choice *choice, int counter)
{
    for (int i = 0; i < choice->events->column_count; i++)
        if (choice->counters[i] == counter && choice->columns[i].type.kind == choice->plan.counters[counter].type.kind)
            return i;
    return -1;
}

static int column_for_term(struct choice *choice, int counter)
{
    const char *name = choice->plan.counters[counter].name, *key = key_for(name);
    int found = column_of(choice, counter);
    struct region_column *column;
    char other_key[ERROR_SIZE];

    if (found >= 0)
        return found;
    snprintf(other_key, sizeof other_key, column_with_key(choice, key) ? "%s=term" : "%s", key);
    column = add_column(choice, keep(choice, name), counter, NATURAL_KIND);
    column->key = keep(choice, other_key);
    column->is_term = true;
    return (int)(column - choice->columns);
}

static void add_ratio(struct choice *choice, const char *name, const struct plan_event *event)
{
    struct region_ratio **link = &choice->events->ratios, *ratio;

    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->name, name) == 0)
            return;
    *link = ratio = region_memory_for_settings(sizeof *ratio + (size_t)event->counter_count * sizeof(int));
    choice->lacks_memory |= !ratio;
    if (!ratio)
        return;
    ratio->name = name;
    ratio->formula = keep(choice, event->formula_text);
    ratio->type = event->type;
    while (ratio->term_count < event->counter_count) {
        ratio->terms[ratio->term_count] = column_for_term(choice, event->counters[ratio->term_count]);
        ratio->term_count++;
    }
}

static void add_count(struct choice *choice, const char *name, int counter, int asked_kind)
{
    struct region_column *namesake = column_with_key(choice, key_for(name));
    int same = column_of(choice, counter);

    if (namesake) {
        namesake->is_term = false;
    } else if (same >= 0 && choice->columns[same].is_term && asked_kind == NATURAL_KIND) {
        choice->columns[same].key = key_for(name);
        choice->columns[same].is_term = false;
    } else {
        add_column(choice, name, counter, asked_kind);
    }
}

/* name must last. An event that nobody asked for is left out in silence if it cannot be counted. */
static void add_event(struct choice *choice, const char *name, int asked_kind, bool is_asked_for)
{
    int index = plan_add(&choice->plan, name);
    const struct plan_event *event = index >= 0 ? &choice->plan.events[index] : NULL;

    if (choice->events->column_count + (event ? event->counter_count : 1) > MAX_COLUMNS) {
        error_set("a report holds at most %d events and terms of ratios; list fewer", MAX_COLUMNS);
        refuse(choice, name);
    } else if (event && event->type.kind == PAPIX_KIND_RATIO) {
        add_ratio(choice, name, event);
    } else if (event) {
        add_count(choice, name, event->counters[0], asked_kind);
    } else if (error_cause() == PAPIX_CAUSE_NO_MEMORY) {
        choice->lacks_memory = true;
    } else if (strncmp(name, "sde:::", strlen("sde:::")) == 0 && error_cause() != PAPIX_CAUSE_TURNED_OFF) {
        if (!column_with_key(choice, name))
            add_column(choice, name, COUNTER_AWAITED, asked_kind)->awaited = keep(choice, error_text());
    } else if (is_asked_for) {
        refuse(choice, name);
    }
}

static bool cut_suffix(struct span *name, const char *suffix)
{
    size_t length = strlen(suffix);

    if (span_length(*name) <= length || !span_is((struct span){name->end - length, name->end}, suffix))
        return false;
    name->end -= length;
    return true;
}

static void add_listed(struct choice *choice, const char *text)
{
    struct span list = {text, text + strlen(text)}, name;

    for (int listed = 0, status; (status = event_list_take(&list, &name)) != 0; listed++) {
        int kind = cut_suffix(&name, "=instant") ? PAPIX_KIND_LEVEL
                   : cut_suffix(&name, "=delta") ? PAPIX_KIND_TOTAL
                                                 : NATURAL_KIND;

        if (listed == MAX_LISTED_EVENTS)
            error_set("it and those after it are past the %d events that PAPI_EVENTS may list", listed);
        if (status < 0 || listed == MAX_LISTED_EVENTS)
            refuse(choice, keep_span(choice, name));
        else
            add_event(choice, keep_span(choice, name), kind, true);
        if (listed == MAX_LISTED_EVENTS)
            return;
    }
}

/* Has a metric's events count at the same time, if they fit. */
static void add_together(struct choice *choice, const struct metric *metric, const char *const *needed)
{
    const char **names = calloc((size_t)metric->event_count + 1, sizeof *names);
    int *indices = calloc((size_t)metric->event_count + 1, sizeof *indices);

    for (int i = 0; names && i < metric->event_count; i++)
        names[i] = needed[metric->events[i]];
    if (names && indices)
        plan_add_together(&choice->plan, names, metric->event_count, indices);
    for (int i = 0; i < metric->event_count; i++)
        add_event(choice, needed[metric->events[i]], NATURAL_KIND, true);
    free(names);
    free(indices);
}

static void add_needed(struct choice *choice, struct metrics *metrics)
{
    const struct metric_event *needed;
    const struct metric *bound;
    int count = metrics_events(metrics, &needed), metric_count;
    const char **names = calloc((size_t)count + 1, sizeof *names);

    choice->lacks_memory |= !names;
    if (!names)
        return;
    for (int i = 0; i < count; i++)
        names[i] = needed[i].refusal ? NULL : keep(choice, needed[i].name);
    metric_count = metrics_bind(metrics, names, count, &bound);
    for (int i = 0; i < metric_count; i++)
        if (bound[i].wanted && !bound[i].missing)
            add_together(choice, &bound[i], names);
    for (int i = 0; i < count; i++)
        add_event(choice, names[i] ? names[i] : keep(choice, needed[i].name), NATURAL_KIND, true);
    free(names);
}

static void note_metric_fault(struct choice *choice, const char *variable, int status)
{
    const char *earlier = choice->events->metric_fault;

    if (status >= 0)
        return;
    error_set("%s%s%s: %s", earlier ? earlier : "", earlier ? "; " : "", variable, error_text());
    choice->events->metric_fault = keep(choice, error_text());
}

/* Has the user's metrics over these events stored too, and fails for the first wanted one that lacks an event. */
static int bind_counted(struct choice *choice, struct metrics *metrics)
{
    const struct measure_plan *plan = &choice->plan;
    const char **names = calloc((size_t)plan->event_count + MAX_COLUMNS, sizeof *names);
    const struct metric *bound;
    int count = 0;

    if (!names)
        return fail_no_memory();
    for (int i = 0; i < plan->event_count; i++)
        names[count++] = plan->events[i].name;
    for (int i = 0; i < choice->events->column_count; i++)
        if (choice->columns[i].awaited)
            names[count++] = choice->columns[i].name;
    count = metrics_bind(metrics, names, count, &bound);
    free(names);
    for (int i = 0; i < count; i++) {
        if (!bound[i].wanted || !bound[i].missing)
            continue;
        if (!reason_for_no_pmu(bound[i].missing))
            return fail(PAPI_ENOEVNT, "the metric %s is left out: %s", bound[i].name, bound[i].missing);
        add_refusal(choice, &choice->events->metrics_without_pmu, keep(choice, bound[i].name), bound[i].missing);
    }
    return count;
}

static void add_for_metrics(struct choice *choice)
{
    const char *groups = setting_is_on("PAPI_HL_GROUPS") ? getenv("PAPI_HL_GROUPS") : NULL;
    const char *file = setting_of_path("PAPI_METRICS_FILE");
    const char *asker = groups ? "PAPI_HL_GROUPS" : "PAPI_METRICS_FILE";
    struct metrics *metrics;
    char *stored;
    int status;

    if (!groups && !file)
        return;
    note_metric_fault(choice, asker, status = metrics_open(&metrics));
    if (status < 0)
        return;
    if (file)
        note_metric_fault(choice, "PAPI_METRICS_FILE", metrics_load_file(metrics, file, REGULAR_FILES_ONLY));
    note_metric_fault(choice, asker,
                      groups ? metrics_want(metrics, groups, PREFER_GROUP) : metrics_want_loaded(metrics));
    add_needed(choice, metrics);
    note_metric_fault(choice, asker, bind_counted(choice, metrics));
    note_metric_fault(choice, asker, status = metrics_store(metrics, &stored));
    if (status >= 0) {
        choice->events->metric_definitions = keep(choice, stored);
        choice->events->metric_groups = groups ? keep(choice, groups) : NULL;
        free(stored);
    }
    metrics_close(metrics);
}

static void add_if_none(struct choice *choice, const char *const *names)
{
    if (choice->events->column_count > 0)
        return;
    for (; *names; names++)
        add_event(choice, keep(choice, *names), NATURAL_KIND, false);
}

int region_events_choose(struct region_events *events, enum fitting fitting, enum place_kind place,
                         struct region_plan **plan)
{
    struct choice *choice = calloc(1, sizeof *choice);
    const char *list = getenv("PAPI_EVENTS");
    size_t size;
    bool succeeded;

    if (!choice)
        return fail_no_memory();
    choice->events = events;
    choice->plan = (struct measure_plan){.fitting = fitting, .place.kind = place};
    add_listed(choice, list ? list : "");
    add_for_metrics(choice);
    add_if_none(choice, hardware_defaults);
    add_if_none(choice, software_defaults);
    events->why_none = events->column_count == 0 ? keep(choice, error_text()) : NULL;
    for (int i = 0; i < events->column_count; i++)
        events->runs_foreign_code |= region_column_runs_foreign_code(&choice->columns[i]);
    size = (size_t)events->column_count * sizeof *events->columns;
    if ((events->columns = region_memory_for_settings(size)))
        memcpy(events->columns, choice->columns, size);
    *plan = region_plan_make(&choice->plan, choice->columns, choice->counters, events->column_count);
    succeeded = *plan && events->columns && !choice->lacks_memory;
    free(choice);
    if (!succeeded)
        region_plan_free(*plan);
    return succeeded ? PAPI_OK : fail_no_memory();
}

static void announce_refusals(const struct region_refusal *refusal, struct without_pmu *shared)
{
    for (; refusal; refusal = refusal->next)
        if (!without_pmu_add(shared, refusal->name, refusal->reason))
            region_warn_not_counted(refusal->name, refusal->reason);
}

void region_events_announce(const struct region_events *events)
{
    struct without_pmu shared = {0};

    announce_refusals(events->refusals, &shared);
    announce_refusals(events->metrics_without_pmu, &shared);
    if (shared.count)
        region_warn_not_counted(shared.names, shared.reason);
    if (events->metric_fault)
        region_warn("%s", events->metric_fault);
    if (events->why_none)
        region_warn("regions measure only time: %s", events->why_none);
    for (int i = 0; i < events->column_count; i++)
        region_say("Info", "counting %s", events->columns[i].name);
}
