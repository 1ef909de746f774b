#include "utils/papi_report/run.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "definitions/formula.h"
#include "metrics/metrics.h"
#include "utils/papi_report/entries.h"

static struct region *new_region(struct run *run, struct region *parent, const char *name)
{
    struct region *region = allocated(malloc(sizeof *region));

    *region = (struct region){.name = text_copy(name),
                              .parent = parent,
                              .id = run->region_count,
                              .depth = parent ? parent->depth + 1 : -1,
                              .rank = ALL_RANKS};
    run->regions = with_room(run->regions, run->region_count, sizeof(struct region *));
    run->regions[run->region_count++] = region;
    return region;
}

struct region *region_child(const struct run *run, const struct region *parent, const char *name)
{
    size_t id = index_at(parent->children, name);

    return id ? run->regions[id] : NULL;
}

struct region *run_add_region(struct run *run, struct region *parent, const char *name)
{
    struct region *region = region_child(run, parent, name);

    if (region)
        return region;
    region = new_region(run, parent, name);
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = region;
    parent->last_child = region;
    if (!parent->children)
        parent->children = json_object();
    set_index(parent->children, name, region->id);
    return region;
}

struct region *region_like(const struct run *run, const struct region *other)
{
    const struct region *parent;

    if (!other->parent)
        return run->regions[0];
    parent = region_like(run, other->parent);
    return parent ? region_child(run, parent, other->name) : NULL;
}

size_t run_add_quantity(struct run *run, const char *name, const char *units, enum role role)
{
    run->quantities = with_room(run->quantities, run->quantity_count, sizeof *run->quantities);
    run->quantities[run->quantity_count] =
        (struct quantity){.name = text_copy(name), .units = text_copy(units), .role = role};
    return run->quantity_count++;
}

size_t run_add_event(struct run *run, const struct definition *event)
{
    size_t index = index_at(run->event_indexes, event->name);
    struct quantity *quantity;

    if (!index) {
        char *mean = text_format("%s mean", event->name);

        index = run_add_quantity(run, event->name, event->units, event->role);
        set_index(run->event_indexes, event->name, index);
        if (event->role == ROLE_LEVEL)
            run_add_quantity(run, mean, event->units, ROLE_MEAN);
        for (size_t i = index; i < run->quantity_count; i++)
            run->quantities[i].is_term = event->is_term;
        free(mean);
    }
    quantity = &run->quantities[index];
    quantity->scope = event->scope > quantity->scope ? event->scope : quantity->scope;
    quantity->gaps = event->gaps > quantity->gaps ? event->gaps : quantity->gaps;
    quantity->floating |= event->floating;
    quantity->is_term &= event->is_term;
    if (event->error[0] && !quantity->error)
        quantity->error = text_copy(event->error);
    return index;
}

size_t run_add_ratio(struct run *run, const char *name, json_t *ratio)
{
    const json_t *terms = json_object_get(ratio, "terms");
    struct definition definition = definition_of(name, ratio);
    struct quantity *quantity;
    size_t index;

    definition.role = ROLE_RATIO;
    index = run_add_event(run, &definition);
    quantity = &run->quantities[index];
    if (quantity->ratio)
        return index;
    quantity->ratio = json_incref(ratio);
    quantity->term_count = json_array_size(terms);
    quantity->terms = array_of(quantity->term_count, sizeof *quantity->terms);
    if (formula_compile(DERIVED_INFIX, text_at(ratio, "formula"), (int)quantity->term_count, &quantity->formula) < 0)
        allocated(NULL); /* the reader has checked it */
    return index;
}

struct region *region_part(struct region *region, size_t index)
{
    if (index == 0)
        return region;
    return region->by_rank && index <= region->rank_count ? &region->by_rank[index - 1] : NULL;
}

void run_extend_figures(struct run *run, size_t known)
{
    struct region *part;

    for (size_t id = 1; id < run->region_count; id++) {
        for (size_t k = 0; (part = region_part(run->regions[id], k)); k++) {
            part->figures = allocated(realloc(part->figures, run->quantity_count * sizeof *part->figures));
            for (size_t i = known; i < run->quantity_count; i++)
                part->figures[i] = NO_FIGURE;
        }
    }
}

bool is_event(const struct quantity *quantity)
{
    return quantity->role == ROLE_TOTAL || quantity->role == ROLE_LEVEL || quantity->role == ROLE_RATIO;
}

static const char *without_perf(const char *name)
{
    return strncasecmp(name, "perf::", 6) == 0 ? name + 6 : name;
}

size_t run_quantity(const struct run *run, const char *name)
{
    for (size_t i = 0; i < run->quantity_count; i++)
        if (strcmp(run->quantities[i].name, name) == 0)
            return i;
    for (size_t i = 0; i < run->quantity_count; i++)
        if (strcasecmp(without_perf(run->quantities[i].name), without_perf(name)) == 0)
            return i;
    if (strcasecmp(name, "exclusive") == 0)
        return EXCLUSIVE_TIME;
    return strcasecmp(name, "time") == 0 ? ELAPSED_TIME : NO_QUANTITY;
}

#define TABLES_OF(run)                                                                                                 \
    {                                                                                                                  \
        &(run)->event_indexes, &(run)->ranks, &(run)->hosts, &(run)->sources, &(run)->loose_faults, &(run)->endings,   \
            &(run)->children, &(run)->uncounted                                                                        \
    }

struct run *run_create(const char *path, bool flat)
{
    struct run *run = array_of(1, sizeof *run);
    json_t **tables[] = TABLES_OF(run);

    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        *tables[i] = json_object();
    run->notes = json_array();
    run->doubts = json_array();
    run->stored_metrics = json_array();
    run->path = text_copy(path);
    run->flat = flat;
    run->ended_well = true;
    run_add_quantity(run, "elapsed_time_nsec", "ns", ROLE_TIME);
    run_add_quantity(run, "real_time_nsec", "ns", ROLE_TIME);
    run_add_quantity(run, "exclusive_time_nsec", "ns", ROLE_TIME);
    new_region(run, NULL, "");
    return run;
}

static void free_summary(struct region *region)
{
    json_decref(region->faults);
    free(region->figures);
    free(region->verdict);
}

static void free_region(struct region *region)
{
    for (size_t i = 0; i < region->share_count; i++) {
        calls_free(region->shares[i].timed);
        json_decref(region->shares[i].faults);
    }
    for (size_t i = 0; region->by_rank && i < region->rank_count; i++)
        free_summary(&region->by_rank[i]);
    free_summary(region);
    free(region->by_rank);
    free(region->shares);
    free(region->name);
    json_decref(region->children);
    free(region);
}

static void free_quantity(struct quantity *quantity)
{
    free(quantity->name);
    free(quantity->units);
    free(quantity->error);
    free(quantity->terms);
    json_decref(quantity->ratio);
    if (quantity->formula)
        formula_free(quantity->formula);
}

static void free_one(struct run *run)
{
    json_t **tables[] = TABLES_OF(run);

    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        json_decref(*tables[i]);
    for (size_t i = 0; i < run->region_count; i++)
        free_region(run->regions[i]);
    for (size_t i = 0; i < run->quantity_count; i++)
        free_quantity(&run->quantities[i]);
    for (size_t i = 0; i < run->process_count; i++) {
        free(run->processes[i].path);
        free(run->processes[i].uses);
        json_decref(run->processes[i].trace_events);
    }
    for (size_t i = 0; i < run->thread_count; i++) {
        free(run->threads[i].label);
        free(run->threads[i].values);
        free(run->threads[i].trace.calls);
        free(run->threads[i].trace.values);
    }
    for (size_t i = 0; i < SETTINGS; i++)
        free(run->settings[i]);
    if (run->metrics)
        metrics_close(run->metrics);
    json_decref(run->notes);
    json_decref(run->doubts);
    json_decref(run->stored_metrics);
    free(run->metric_inputs);
    free(run->regions);
    free(run->quantities);
    free(run->processes);
    free(run->threads);
    free(run->path);
    free(run->name);
    free(run->command);
    free(run);
}

void run_free(struct run *run)
{
    for (struct run *next; run; run = next) {
        next = run->next;
        free_one(run);
    }
}

size_t run_count(const struct run *run)
{
    size_t count = 0;

    for (; run; run = run->next)
        count++;
    return count;
}

void run_note(struct run *run, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_line(run->notes, text_format_list(format, arguments));
    va_end(arguments);
}

void run_doubt(struct run *run, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    text = text_format_list(format, arguments);
    va_end(arguments);
    add_line(run->notes, text_copy(text));
    add_line(run->doubts, text);
}

/* A skipped file has been named already. */
void run_tell_notes(const struct run *run)
{
    for (size_t i = 0; i < json_array_size(run->notes); i++) {
        char *note = text_visible(line_at(run->notes, i));

        if (strncmp(note, "Skipped ", strlen("Skipped ")) != 0)
            notice("%s", note);
        free(note);
    }
}

static char *rank_only_in(const struct run *one, const struct run *other)
{
    const char *rank;
    json_t *count;

    json_object_foreach(one->ranks, rank, count)
    {
        if (!json_object_get(other->ranks, rank))
            return text_format("rank %s is in %s but not in %s", rank, one->path, other->path);
    }
    return NULL;
}

char *runs_differ(const struct run *one, const struct run *other)
{
    static const char *const names[SETTINGS] = {"the CPU is", "the domain is", "the CPUs counted are",
                                                "PAPI_HL_SCOPE is"};
    char *difference = rank_only_in(one, other);

    if (difference || (difference = rank_only_in(other, one)))
        return difference;
    for (size_t i = 0; i < SETTINGS; i++)
        if (one->settings[i] && other->settings[i] && strcmp(one->settings[i], other->settings[i]) != 0)
            return text_format("%s '%s' in %s but '%s' in %s", names[i], one->settings[i], one->path,
                               other->settings[i], other->path);
    return NULL;
}

static void append_count(char **text, const char *separator, size_t count, const char *one, const char *many)
{
    char *phrase = text_format("%zu %s", count, count == 1 ? one : many);

    text_append(text, separator, phrase);
    free(phrase);
}

char *run_title(const struct run *run)
{
    size_t ranks = json_object_size(run->ranks), hosts = json_object_size(run->hosts);
    char *title = run->command[0] ? text_copy(run->command) : NULL;

    append_count(&title, ": ", ranks, "rank", "ranks");
    if (run->process_count > ranks)
        append_count(&title, ", ", run->process_count, "process", "processes");
    append_count(&title, ", ", run->thread_count, "thread", "threads");
    if (hosts > 1)
        append_count(&title, ", ", hosts, "host", "hosts");
    if (run->settings[SETTING_CPU])
        text_append(&title, " on ", run->settings[SETTING_CPU]);
    if (run->next)
        append_count(&title, ", ", run_count(run), "run", "runs");
    return title;
}

const struct process *process_of(const struct run *run, size_t thread)
{
    return &run->processes[run->threads[thread].process];
}

char *place_name(struct place place)
{
    const struct run *run = place.run;
    const struct run_thread *thread = &run->threads[place.thread];
    const struct process *process = process_of(run, place.thread);
    char *name = text_format("rank %lld", process->rank), part[48];

    snprintf(part, sizeof part, "pid %lld", process->pid);
    if (run->process_count > json_object_size(run->ranks))
        text_append(&name, " ", part);
    snprintf(part, sizeof part, "thread %lld", thread->number);
    if (thread->label || run->thread_count > run->process_count)
        text_append(&name, " ", thread->label ? thread->label : part);
    return name;
}

struct region *region_after(const struct region *region)
{
    if (region->first_child)
        return region->first_child;
    while (region->parent && !region->next_sibling)
        region = region->parent;
    return region->next_sibling;
}

char *region_path(const struct region *region)
{
    size_t size = 0;
    char *path;

    for (const struct region *part = region; part->parent; part = part->parent)
        size += strlen(part->name) + 1;
    path = array_of(size, 1);
    for (const struct region *part = region; part->parent; part = part->parent) {
        size_t length = strlen(part->name);

        path[--size] = part == region ? '\0' : '/';
        size -= length;
        memcpy(path + size, part->name, length);
    }
    return path;
}

char *region_faults(const struct region *region)
{
    char *list = NULL;
    const char *kind;
    json_t *count;

    json_object_foreach(region->faults, kind, count)
    {
        char *item = text_format("%s (%lld)", kind, (long long)json_integer_value(count));

        text_append(&list, ", ", json_integer_value(count) > 1 ? item : kind);
        free(item);
    }
    return list ? list : text_copy("");
}
