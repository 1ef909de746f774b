#include "regions/record.h"

#include <string.h>

#include "os/error.h"
#include "regions/paths.h"
#include "regions/sampler.h"
#include "regions/unwatched.h"
#include "regions/upkeep.h"

enum { MAX_STRAYS = 64, LEAST_READS = 1000, ALWAYS_TRACED = 4 };

static size_t size_of_values(const struct region_record *record)
{
    return (size_t)record->samples.width * sizeof(struct reading);
}

int region_record_create(struct region_record *record, struct region_column *columns)
{
    void *room = upkeep_allocate(record, region_samples_size(region_settings->events.column_count) + 1);

    if (!room || !region_paths_create(record))
        return fail_no_memory();
    region_samples_create(&record->samples, columns, record->clock, room);
    record->next_entry = &record->entries;
    record->next_call = &record->trace;
    return PAPI_OK;
}

static uint64_t skipped_bit(const struct region_record *record, const char *name)
{
    return UINT64_C(1) << (region_name_hash(record->open, name, strlen(name)) % 64);
}

static int skip(struct region_record *record, const char *name)
{
    region_call_leave_short_route(record->open, record->samples.width);
    record->open->skipped++;
    record->open->skipped_names |= skipped_bit(record, name);
    record->faults[FAULT_LOST]++;
    if (record->open->depth < MAX_REGION_DEPTH)
        return fail_no_memory();
    return fail(PAPI_ENOMEM, "regions nest more than %d deep, so '%.100s' is not measured; look for a missing end",
                MAX_REGION_DEPTH, name);
}

static int refuse_name(struct region_record *record, const char *name)
{
    record->faults[FAULT_BAD_NAME]++;
    return name ? fail(PAPI_EINVAL, "a region's name may have at most %d bytes", MAX_REGION_NAME) : fail_null("region");
}

static bool add_entry(struct region_record *record, struct region_path *path)
{
    bool folds = path->entries >= region_settings->calls || !upkeep_draw(&record->single_calls, 1);
    size_t spreads = folds ? (size_t)record->samples.width + 1 : 0;
    struct region_entry *entry =
        upkeep_allocate(record, sizeof *entry + size_of_values(record) + spreads * sizeof(struct region_spread));

    if (!entry)
        return false;
    entry->spreads = folds ? (struct region_spread *)(entry->values + record->samples.width) : NULL;
    for (size_t i = 0; i < spreads; i++)
        entry->spreads[i] = EMPTY_SPREAD;
    entry->path = path;
    entry->id = record->entry_count++;
    entry->parent_id = path->parent->entry ? path->parent->entry->id : -1;
    *record->next_entry = entry;
    record->next_entry = &entry->next;
    path->entry = entry;
    if (path->entries++ == 0)
        path->first_entry_id = entry->id;
    path->next_read = &entry->reads;
    return true;
}

/* A path's first calls are kept past the budget, or the outermost regions, which end last, would be missing. */
static void trace_call(struct region_record *record, struct region_path *path)
{
    int width = record->samples.width;
    size_t size = sizeof(struct region_call) + (size_t)width * (sizeof(long long) + 1);
    bool has_room = upkeep_draw(&record->trace_bytes, (long long)size) || path->traced < ALWAYS_TRACED;
    struct region_call *call = has_room ? upkeep_allocate(record, size) : NULL;

    if (!call) {
        record->trace_dropped++;
        return;
    }
    *call = (struct region_call){NULL, path->entry, path->began, path->ended};
    for (int i = 0; i < width; i++) {
        reading_value(path->result[i], record->samples.columns[i].type.number, &call->values[i]);
        ((unsigned char *)(call->values + width))[i] = (unsigned char)reading_quality(path->result[i]);
    }
    path->traced++;
    *record->next_call = call;
    record->next_call = &call->next;
}

/* Up to the latest sample. */
static void work_out_result(const struct region_record *record, struct region_path *path)
{
    const struct region_samples *samples = &record->samples;

    region_call_so_far(path, samples->columns, samples->width, samples->now, path->result);
    path->result_ticks = region_call_ticks(path, samples->now_ticks);
    path->ended = samples->now_ticks;
}

static void keep_result(struct region_record *record, struct region_path *path)
{
    region_entry_add(path->entry, record->samples.columns, record->samples.width, path->began, path->result_ticks,
                     path->result);
    if (region_settings->trace_bytes)
        trace_call(record, path);
}

/* Takes a path off the list of those that were cut off, and keeps its result. */
static void settle(struct region_record *record, struct region_path *path, enum region_fault fault)
{
    struct region_path **link = &record->cut_off;

    while (*link != path)
        link = &(*link)->next_cut_off;
    *link = path->next_cut_off;
    path->cut_off = false;
    path->entry->faults[fault]++;
    keep_result(record, path);
}

void region_record_sample_start(struct region_record *record, struct region_path *path)
{
    struct region_samples *samples = &record->samples;

    memset(path->banked, 0, size_of_values(record));
    path->route = ROUTE_GENERAL;
    path->banked_ticks = 0;
    region_samples_take(samples);
    if (region_samples_may_recover(samples)) {
        struct own_work work = upkeep_begin(record);

        region_samples_recover(samples);
        upkeep_end(record, work, STRETCH_SHARED_SOURCES);
        region_samples_take(samples);
    }
    path->began = path->since = samples->now_ticks;
    memcpy(path->start, samples->now, (size_t)samples->width * sizeof *path->start);
}

static void start_samples(struct region_record *record)
{
    struct own_work work = upkeep_begin(record);

    region_samples_start(&record->samples);
    region_samples_take(&record->samples); /* the first read touches pages */
    upkeep_end(record, work, STRETCH_NOTHING);
}

int region_record_prepare(struct region_record *record, const char *name)
{
    struct region_path *path;
    size_t length;

    if (!name || (length = strlen(name)) > MAX_REGION_NAME)
        return refuse_name(record, name);
    if (region_samples_need_start(&record->samples))
        start_samples(record);
    if (!(path = region_path_to_begin(record, name, length)))
        return skip(record, name);
    if (path->cut_off)
        settle(record, path, FAULT_LEFT_OPEN);
    if (!(path->entry && path->entry->spreads) && !add_entry(record, path))
        return skip(record, name);
    path->settled = path->entry->spreads && !path->wants_probe;
    record->latest->successor = path;
    record->latest = path;
    if (path->profile_id)
        sampler_enter(path->profile_id);
    if (path->wants_probe)
        unwatched_begin_probe(path);
    return PAPI_OK;
}

struct region_path *region_find_open(struct region_path *path, const char *name)
{
    for (; path->parent; path = path->parent)
        if (strcmp(path->name, name) == 0)
            return path;
    return NULL;
}

static struct region_path *find_cut_off(const struct region_record *record, const char *name)
{
    struct region_path *path = record->cut_off;

    while (path && strcmp(path->name, name) != 0)
        path = path->next_cut_off;
    return path;
}

static struct region_stray *stray_for(struct region_record *record, enum region_fault kind, const char *name)
{
    struct region_stray **link = &record->strays;
    size_t length = strlen(name);
    int strays = 0;

    for (; *link; link = &(*link)->next, strays++)
        if ((*link)->kind == kind && strcmp((*link)->name, name) == 0)
            return *link;
    if (strays < MAX_STRAYS && (*link = upkeep_allocate(record, sizeof **link + length + 1))) {
        (*link)->kind = kind;
        memcpy((*link)->name, name, length + 1);
    }
    return *link;
}

static int unmatched(struct region_record *record, enum region_fault kind, const char *name)
{
    struct region_stray *stray;

    if (strlen(name) > MAX_REGION_NAME)
        return refuse_name(record, name);
    stray = stray_for(record, kind, name);
    if (stray)
        stray->count++;
    else
        record->faults[kind]++;
    return fail(PAPI_EINVAL, "no region named '%.100s' is open in this thread; begin it in the same thread first",
                name);
}

static bool was_skipped(const struct region_record *record, const char *name)
{
    return record->open->skipped > 0 && (record->open->skipped_names & skipped_bit(record, name));
}

static int not_measured(const char *name)
{
    return fail(PAPI_ENOMEM, "the region '%.100s' is not measured, because its begin failed", name);
}

/* Works out the innermost region's result, and makes its parent the innermost. */
static struct region_path *step_out(struct region_record *record)
{
    struct region_path *path = record->open;

    work_out_result(record, path);
    path->skipped = 0;
    record->open = path->parent;
    place_note_end(path);
    return path;
}

/* The regions inside `outer` stop being parents. They may yet be ended; if not, they count up to now. */
static void cut_off_inside(struct region_record *record, const struct region_path *outer)
{
    while (record->open != outer && record->open->parent) {
        struct region_path *path = step_out(record);

        path->cut_off = true;
        path->settled = path->is_probed = false;
        path->next_cut_off = record->cut_off;
        record->cut_off = path;
    }
}

static int end_open(struct region_record *record, struct region_path *path)
{
    const struct region_path *innermost = record->open;

    cut_off_inside(record, path);
    keep_result(record, step_out(record));
    if (path->is_probed)
        unwatched_end_probe(record, path);
    if (path->profile_id)
        sampler_enter(record->open->profile_id);
    if (path == innermost)
        return PAPI_OK;
    path->entry->faults[FAULT_CROSSED]++;
    return fail(PAPI_EINVAL, "'%.100s' was ended while '%.100s' was open inside it; end the inner region first",
                path->name, innermost->name);
}

int region_record_end(struct region_record *record, const char *name)
{
    struct region_path *path;

    region_samples_take(&record->samples);
    if (!name)
        return refuse_name(record, name);
    if (was_skipped(record, name)) {
        record->open->skipped--;
        return not_measured(name);
    }
    if ((path = region_find_open(record->open, name)))
        return end_open(record, path);
    if (!(path = find_cut_off(record, name)))
        return unmatched(record, FAULT_UNMATCHED_END, name);
    work_out_result(record, path);
    settle(record, path, FAULT_CROSSED);
    return PAPI_OK;
}

static bool has_room_for_read(struct region_record *record, const struct region_path *path)
{
    return !path->entry->spreads && (path->reads < region_settings->calls || path->reads < LEAST_READS) &&
           upkeep_draw(&record->single_calls, 1);
}

int region_record_read(struct region_record *record, const char *name)
{
    struct region_samples *samples = &record->samples;
    struct region_read *read;
    struct region_path *path;

    if (!name)
        return refuse_name(record, name);
    if (was_skipped(record, name))
        return not_measured(name);
    if (!(path = region_find_open(record->open, name)) && !(path = find_cut_off(record, name)))
        return unmatched(record, FAULT_UNMATCHED_READ, name);
    if (!has_room_for_read(record, path)) {
        path->entry->faults[FAULT_READS_DROPPED]++;
        return PAPI_OK;
    }
    if (!(read = upkeep_allocate(record, sizeof *read + size_of_values(record)))) {
        path->entry->faults[FAULT_READS_DROPPED]++;
        return fail_no_memory();
    }
    region_samples_take(samples);
    region_call_so_far(path, samples->columns, samples->width, samples->now, read->values);
    read->ticks = region_call_ticks(path, samples->now_ticks);
    *path->next_read = read;
    path->next_read = &read->next;
    path->reads++;
    return PAPI_OK;
}

void region_record_stop(struct region_record *record)
{
    struct own_work work;

    if (!record->samples.running)
        return;
    work = upkeep_begin(record);
    for (struct region_path *path = record->open; path->parent; path = path->parent)
        path->entry->faults[FAULT_INTERRUPTED]++;
    region_samples_stop(&record->samples);
    upkeep_end(record, work, STRETCH_NOTHING);
}

void region_record_close(struct region_record *record)
{
    if (record->open->parent) {
        region_samples_take(&record->samples);
        cut_off_inside(record, NULL);
    }
    while (record->cut_off)
        settle(record, record->cut_off, FAULT_LEFT_OPEN);
    region_samples_stop(&record->samples);
}
