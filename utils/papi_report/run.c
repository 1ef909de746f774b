#include "utils/papi_report/run.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/json.h"
#include "utils/papi_report/text.h"

enum { MAX_COMMAND_WORDS = 64 };

/* The state of merging one report. */
struct merge {
    struct run *run;
    const struct report *report;
    size_t *quantity_of;          /* for each definition */
    json_t *first_thread_regions; /* name to id, or to 0 if the name stands at several points of the tree */
};

/* Makes room for one more element in an array whose size doubles. */
static void *with_room(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : allocated(realloc(array, (count ? 2 * count : 1) * size));
}

static size_t index_at(const json_t *table, const char *key)
{
    return (size_t)json_integer_value(json_object_get(table, key));
}

static void set_index(json_t *table, const char *key, size_t index)
{
    json_object_set_new_nocheck(table, key, json_integer((json_int_t)index));
}

static void add_count(json_t *table, const char *key, long long count)
{
    long long before = json_integer_value(json_object_get(table, key));

    json_object_set_new_nocheck(table, key, json_integer(count > LLONG_MAX - before ? LLONG_MAX : before + count));
}

static struct region *add_region(struct run *run, struct region *parent, const char *name)
{
    struct region *region = allocated(malloc(sizeof *region));

    *region = (struct region){.name = text_copy(name),
                              .parent = parent,
                              .id = run->region_count,
                              .depth = parent ? parent->depth + 1 : -1,
                              .children = json_object(),
                              .faults = json_object()};
    run->regions = with_room(run->regions, run->region_count, sizeof(struct region *));
    run->regions[run->region_count++] = region;
    if (parent) {
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = region;
        parent->last_child = region;
        set_index(parent->children, name, region->id);
    }
    return region;
}

static size_t add_quantity(struct run *run, const char *name, const char *units, bool instant)
{
    run->quantities[run->quantity_count] =
        (struct quantity){.name = text_copy(name), .units = text_copy(units), .instant = instant};
    return run->quantity_count++;
}

struct run *run_create(void)
{
    struct run *run = allocated(calloc(1, sizeof *run));

    run->event_indexes = json_object();
    run->ranks = json_object();
    run->hosts = json_object();
    run->loose_faults = json_object();
    run->notes = json_array();
    add_quantity(run, "real_time_nsec", "ns", false);
    add_quantity(run, "exclusive_time_nsec", "ns", false);
    add_region(run, NULL, "");
    return run;
}

static void free_region(struct region *region)
{
    for (size_t i = 0; i < region->share_count; i++)
        free(region->shares[i].amounts);
    free(region->shares);
    free(region->figures);
    free(region->name);
    json_decref(region->children);
    json_decref(region->faults);
    free(region);
}

void run_free(struct run *run)
{
    json_decref(run->event_indexes);
    json_decref(run->ranks);
    json_decref(run->hosts);
    json_decref(run->loose_faults);
    json_decref(run->notes);
    for (size_t i = 0; i < run->region_count; i++)
        free_region(run->regions[i]);
    for (struct quantity *quantity = run->quantities; quantity < run->quantities + run->quantity_count; quantity++) {
        free(quantity->name);
        free(quantity->units);
        free(quantity->error);
    }
    free(run->regions);
    free(run->name);
    free(run->command);
    free(run->cpu);
    free(run);
}

static bool events_fit(const struct run *run, const struct report *report)
{
    size_t count = json_object_size(run->event_indexes);

    for (size_t i = 0; i < report->definition_count; i++)
        count += !json_object_get(run->event_indexes, report->definitions[i].name);
    return count <= MAX_EVENTS;
}

static size_t quantity_for(struct run *run, const struct definition *event)
{
    size_t index = index_at(run->event_indexes, event->name);

    if (!index) {
        index = add_quantity(run, event->name, event_is_clock(event->name) ? "ns" : event->units, event->instant);
        set_index(run->event_indexes, event->name, index);
    }
    if (event->error[0] && !run->quantities[index].error)
        run->quantities[index].error = text_copy(event->error);
    return index;
}

static void add_identity(struct run *run, const struct report *report)
{
    char rank[32], *command = NULL;

    for (size_t i = 0; i < MAX_COMMAND_WORDS && json_is_string(json_array_get(report->command, i)); i++)
        text_append(&command, " ", json_string_value(json_array_get(report->command, i)));
    if (run->process_count++ == 0) {
        run->name = text_copy(report->run);
        run->cpu = text_copy(report->cpu);
        run->command = text_copy(command ? command : "");
        run->expected_ranks = report->ranks;
    }
    run->commands_differ |= strcmp(run->command, command ? command : "") != 0;
    free(command);
    snprintf(rank, sizeof rank, "%lld", report->rank);
    add_count(run->ranks, rank, 1);
    if (report->host[0])
        add_count(run->hosts, report->host, 1);
}

struct region *region_child(const struct run *run, const struct region *parent, const char *name)
{
    size_t id = index_at(parent->children, name);

    return id ? run->regions[id] : NULL;
}

/* A worker thread starts with no region open. Its top regions join the first thread's of the same name, so that an
 * OpenMP loop has one row. */
static struct region *region_for(struct merge *merge, struct region *parent, const char *name, bool first_thread)
{
    struct run *run = merge->run;
    size_t joined = first_thread || parent->parent ? 0 : index_at(merge->first_thread_regions, name);
    struct region *region = joined ? run->regions[joined] : region_child(run, parent, name);

    if (!region)
        region = add_region(run, parent, name);
    if (first_thread && merge->report->thread_count > 1) {
        const json_t *seen = json_object_get(merge->first_thread_regions, name);

        set_index(merge->first_thread_regions, name,
                  !seen || (size_t)json_integer_value(seen) == region->id ? region->id : 0);
    }
    return region;
}

static struct share *share_of(const struct run *run, struct region *region, struct place place)
{
    if (region->share_count == 0 || region->shares[region->share_count - 1].thread_serial != run->thread_count) {
        region->shares = with_room(region->shares, region->share_count, sizeof *region->shares);
        region->shares[region->share_count++] =
            (struct share){.place = place,
                           .thread_serial = run->thread_count,
                           .amount_count = run->quantity_count,
                           .amounts = allocated(calloc(run->quantity_count, sizeof(struct amount)))};
    }
    return &region->shares[region->share_count - 1];
}

static void add_value(struct amount *amount, struct value value, double time, bool instant)
{
    if (value.coverage == 0)
        return;
    amount->sum = (instant ? 0 : amount->sum) + (long double)value.count;
    amount->counted_time += time;
    amount->covered_time += time * value.coverage;
}

static void add_entry(const struct merge *merge, struct share *share, const struct entry *entry)
{
    double time = entry->nsec > 0 ? (double)entry->nsec : 1;

    share->time += time;
    add_value(&share->amounts[INCLUSIVE_TIME], (struct value){entry->nsec, 1}, time, false);
    add_value(&share->amounts[EXCLUSIVE_TIME], (struct value){entry->nsec, 1}, time, false);
    for (size_t i = 0; i < merge->report->definition_count; i++) {
        size_t quantity = merge->quantity_of[i];

        add_value(&share->amounts[quantity], entry->values[i], time, merge->run->quantities[quantity].instant);
    }
}

static void add_loose_fault(struct run *run, const struct fault *fault)
{
    char *description = fault->name ? text_format("%s of '%s'", fault->kind, fault->name) : text_copy(fault->kind);

    add_count(run->loose_faults, description, fault->count);
    free(description);
}

static void add_thread(struct merge *merge, const struct thread *thread)
{
    struct run *run = merge->run;
    struct place place = {merge->report->rank, merge->report->pid, thread->number};
    struct region **regions = allocated(calloc(thread->entry_count + 1, sizeof(struct region *)));

    run->thread_count++;
    for (size_t i = 0; i < thread->entry_count; i++) {
        const struct entry *entry = &thread->entries[i];
        struct region *parent = entry->parent ? regions[entry->parent - thread->entries] : run->regions[0];

        regions[i] = region_for(merge, parent, entry->name, thread == merge->report->threads);
        regions[i]->calls += (long double)entry->calls;
        add_entry(merge, share_of(run, regions[i], place), entry);
        if (entry->parent)
            share_of(run, parent, place)->amounts[EXCLUSIVE_TIME].sum -= (long double)entry->nsec;
    }
    for (const struct fault *fault = thread->faults; fault < thread->faults + thread->fault_count; fault++) {
        if (fault->entry)
            add_count(regions[fault->entry - thread->entries]->faults, fault->kind, fault->count);
        else
            add_loose_fault(run, fault);
    }
    free(regions);
}

bool run_add(struct run *run, const struct report *report)
{
    size_t quantity_of[MAX_EVENTS];
    struct merge merge = {run, report, quantity_of, NULL};

    if (!events_fit(run, report))
        return false;
    for (size_t i = 0; i < report->definition_count; i++)
        quantity_of[i] = quantity_for(run, &report->definitions[i]);
    add_identity(run, report);
    merge.first_thread_regions = json_object();
    for (size_t i = 0; i < report->thread_count; i++)
        add_thread(&merge, &report->threads[i]);
    json_decref(merge.first_thread_regions);
    return true;
}

void run_note(struct run *run, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    text = text_format_list(format, arguments);
    va_end(arguments);
    json_array_append_new(run->notes, json_text(text));
    free(text);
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
    path = allocated(calloc(size + 1, 1));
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
