#include "regions/record.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "api/implicit.h"
#include "os/error.h"
#include "regions/upkeep.h"

enum { FIRST_BUCKETS = 16, MAX_STRAYS = 64, LEAST_READINGS = 1000 };

static size_t size_of_rows(int rows)
{
    return (size_t)slot_of(rows, 0) * sizeof(long long);
}

int region_record_create(struct region_record *record)
{
    int status = region_counters_create(&record->counters);

    if (status != PAPI_OK)
        return status;
    record->buckets = calloc(FIRST_BUCKETS, sizeof(struct region_path *));
    if (record->buckets)
        record->open = upkeep_allocate(record, sizeof *record->open + size_of_rows(SAMPLE_ROWS));
    if (!record->open) {
        free(record->buckets);
        region_counters_free(&record->counters);
        return fail_no_memory();
    }
    record->bucket_mask = FIRST_BUCKETS - 1;
    record->before_own_work = record->open->start; /* the root is never measured */
    record->latest = record->open->successor = record->open;
    record->next_entry = &record->entries;
    return PAPI_OK;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

/* By content, since the caller may use one buffer for many names. */
static uint64_t hash_of(const struct region_path *parent, const char *name, size_t length)
{
    uint64_t hash = parent->hash + 1, word = 0;
    uint32_t head, tail;

    if (length >= sizeof word) {
        for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
            memcpy(&word, name + at, sizeof word);
            hash = mix(hash, word);
        }
        memcpy(&word, name + length - sizeof word, sizeof word);
    } else if (length >= sizeof head) {
        memcpy(&head, name, sizeof head);
        memcpy(&tail, name + length - sizeof tail, sizeof tail);
        word = (uint64_t)head << 32 | tail;
    } else {
        for (size_t at = 0; at < length; at++)
            word = word << 8 | (unsigned char)name[at];
    }
    return mix(mix(hash, word), length);
}

static uint64_t skipped_bit(const struct region_record *record, const char *name)
{
    return UINT64_C(1) << (hash_of(record->open, name, strlen(name)) % 64);
}

static int skip(struct region_record *record, const char *name)
{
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

static struct region_path *add_path(struct region_record *record, const char *name, size_t length, uint64_t hash)
{
    size_t sample_size = size_of_rows(SAMPLE_ROWS), result_size = size_of_rows(RESULT_ROWS);
    struct region_path *path;

    if (record->open->depth == MAX_REGION_DEPTH)
        return NULL;
    if (record->path_count > record->bucket_mask)
        upkeep_grow_table(record);
    path = upkeep_allocate(record, sizeof *path + sample_size + result_size + length + 1);
    if (!path)
        return NULL;
    path->result = path->start + slot_of(SAMPLE_ROWS, 0);
    path->name = memcpy(path->result + slot_of(RESULT_ROWS, 0), name, length);
    path->hash = hash;
    path->successor = path;
    path->parent = record->open;
    path->depth = record->open->depth + 1;
    path->next_in_bucket = record->buckets[hash & record->bucket_mask];
    record->buckets[hash & record->bucket_mask] = path;
    record->path_count++;
    return path;
}

static struct region_path *path_of(struct region_record *record, const char *name, size_t length)
{
    uint64_t hash = hash_of(record->open, name, length);

    for (struct region_path *path = record->buckets[hash & record->bucket_mask]; path; path = path->next_in_bucket)
        if (path->hash == hash && path->parent == record->open && strcmp(path->name, name) == 0)
            return path;
    return add_path(record, name, length, hash);
}

static bool add_entry(struct region_record *record, struct region_path *path)
{
    bool folds = path->entries >= region_settings.calls;
    int width = record->counters.width;
    size_t extremes_size = folds ? (size_t)width * sizeof(struct region_extremes) : 0;
    struct region_entry *entry = upkeep_allocate(record, sizeof *entry + size_of_rows(RESULT_ROWS) + extremes_size);

    if (!entry)
        return false;
    if (folds) {
        entry->extremes = (struct region_extremes *)(entry->result + slot_of(RESULT_ROWS, 0));
        for (int slot = 0; slot < width; slot++)
            entry->extremes[slot] = (struct region_extremes){LLONG_MAX, LLONG_MIN};
    }
    entry->path = path;
    entry->id = record->entry_count++;
    entry->parent_id = path->parent->entry ? path->parent->entry->id : -1;
    *record->next_entry = entry;
    record->next_entry = &entry->next;
    path->entry = entry;
    path->entries++;
    path->next_reading = &entry->readings;
    return true;
}

static void keep_result(struct region_entry *entry, const long long *result)
{
    entry->calls++;
    if (!entry->extremes) {
        memcpy(entry->result, result, size_of_rows(RESULT_ROWS));
        return;
    }
    region_result_add(entry->result, result);
    note_extreme(&entry->extremes[SLOT_CYCLES], result[SLOT_CYCLES]);
    note_extreme(&entry->extremes[SLOT_NSEC], result[SLOT_NSEC]);
    for (int event = 0; event < region_settings.countable; event++) {
        int slot = slot_of(ROW_COUNT, event);

        if (region_result_coverage(result, event) > 0)
            note_extreme(&entry->extremes[slot], region_result_value(result, slot));
    }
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
    keep_result(path->entry, path->result);
}

void region_record_sample_start(struct region_record *record, struct region_path *path)
{
    region_counters_sample(&record->counters);
    memcpy(path->start, record->counters.now, size_of_rows(SAMPLE_ROWS));
}

int region_record_prepare(struct region_record *record, const char *name)
{
    struct region_path *path;
    size_t length;

    if (!name || (length = strlen(name)) > MAX_REGION_NAME)
        return refuse_name(record, name);
    if (!record->counters.running || record->counters.generation != implicit_generation())
        upkeep_start_counters(record);
    if (!(path = path_of(record, name, length)))
        return skip(record, name);
    if (path->cut_off)
        settle(record, path, FAULT_LEFT_OPEN);
    if (path->entries <= region_settings.calls && !add_entry(record, path))
        return skip(record, name);
    path->settled = path->entry->extremes != NULL;
    record->latest->successor = path;
    record->latest = path;
    return PAPI_OK;
}

struct region_path *region_record_find_open(const struct region_record *record, const char *name)
{
    for (struct region_path *path = record->open; path->parent; path = path->parent)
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

/* The regions inside `outer` stop being parents. They may yet be ended; if not, they count up to now. */
static void cut_off_inside(struct region_record *record, const struct region_path *outer)
{
    for (; record->open != outer && record->open->parent; record->open = record->open->parent) {
        struct region_path *path = record->open;

        region_result_between(&record->counters, path->start, path->result);
        path->cut_off = true;
        path->settled = false;
        path->skipped = 0;
        path->next_cut_off = record->cut_off;
        record->cut_off = path;
    }
}

static int end_open(struct region_record *record, struct region_path *path)
{
    const struct region_path *innermost = record->open;

    cut_off_inside(record, path);
    region_result_between(&record->counters, path->start, path->result);
    keep_result(path->entry, path->result);
    path->skipped = 0;
    record->open = path->parent;
    if (path == innermost)
        return PAPI_OK;
    path->entry->faults[FAULT_CROSSED]++;
    return fail(PAPI_EINVAL, "'%.100s' was ended while '%.100s' was open inside it; end the inner region first",
                path->name, innermost->name);
}

int region_record_end(struct region_record *record, const char *name)
{
    struct region_path *path;

    region_counters_sample(&record->counters);
    if (!name)
        return refuse_name(record, name);
    if (was_skipped(record, name)) {
        record->open->skipped--;
        return not_measured(name);
    }
    if ((path = region_record_find_open(record, name)))
        return end_open(record, path);
    if (!(path = find_cut_off(record, name)))
        return unmatched(record, FAULT_UNMATCHED_END, name);
    region_result_between(&record->counters, path->start, path->result);
    settle(record, path, FAULT_CROSSED);
    return PAPI_OK;
}

int region_record_read(struct region_record *record, const char *name)
{
    struct region_reading *reading;
    struct region_path *path;

    if (!name)
        return refuse_name(record, name);
    if (was_skipped(record, name))
        return not_measured(name);
    if (!(path = region_record_find_open(record, name)) && !(path = find_cut_off(record, name)))
        return unmatched(record, FAULT_UNMATCHED_READ, name);
    if (path->entry->extremes || (path->readings >= region_settings.calls && path->readings >= LEAST_READINGS)) {
        path->entry->faults[FAULT_READS_DROPPED]++;
        return PAPI_OK;
    }
    reading = upkeep_allocate(record, sizeof *reading + size_of_rows(RESULT_ROWS));
    if (!reading) {
        path->entry->faults[FAULT_READS_DROPPED]++;
        return fail_no_memory();
    }
    region_counters_sample(&record->counters);
    region_result_between(&record->counters, path->start, reading->result);
    *path->next_reading = reading;
    path->next_reading = &reading->next;
    path->readings++;
    return PAPI_OK;
}

void region_record_stop(struct region_record *record)
{
    if (!record->counters.running)
        return;
    region_counters_sample(&record->counters);
    for (struct region_path *path = record->open; path->parent; path = path->parent)
        path->entry->faults[FAULT_INTERRUPTED]++;
    region_counters_stop(&record->counters);
}

void region_record_close(struct region_record *record)
{
    if (record->open->parent) {
        region_counters_sample(&record->counters);
        cut_off_inside(record, NULL);
    }
    while (record->cut_off)
        settle(record, record->cut_off, FAULT_LEFT_OPEN);
    region_counters_stop(&record->counters);
}
