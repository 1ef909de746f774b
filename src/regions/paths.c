#include "regions/paths.h"

#include <string.h>

#include "regions/sampler.h"
#include "regions/upkeep.h"

enum { FIRST_BUCKETS = 8 };

/* On a cache line of its own. */
_Alignas(128) _Atomic(struct region_path *) region_main_place;

/* What tells one path of a thread from another. */
struct path_key {
    struct region_path *parent, *anchor;
    const char *name;
    size_t length;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

/* By content, since the caller may use one buffer for many names. */
uint64_t region_name_hash(const struct region_path *parent, const char *name, size_t length)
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

static uint64_t hash_of(const struct path_key *key)
{
    uint64_t hash = region_name_hash(key->parent, key->name, key->length);

    return key->anchor ? mix(hash, (uintptr_t)key->anchor) : hash;
}

bool region_paths_create(struct region_record *record)
{
    struct region_path *root;

    record->buckets = upkeep_allocate(record, FIRST_BUCKETS * sizeof(struct region_path *));
    if (!record->buckets || !(root = upkeep_allocate(record, sizeof *root)))
        return false;
    record->bucket_mask = FIRST_BUCKETS - 1;
    record->open = record->latest = root->successor = root;
    if (record->is_main)
        region_main_place = root;
    return true;
}

static void grow_table(struct region_record *record)
{
    size_t mask = 2 * record->bucket_mask + 1;
    struct region_path **buckets = upkeep_allocate(record, (mask + 1) * sizeof(struct region_path *));
    struct own_work work;

    if (!buckets)
        return;
    work = upkeep_begin(record);
    for (size_t i = 0; i <= record->bucket_mask; i++) {
        for (struct region_path *path = record->buckets[i], *next; path; path = next) {
            next = path->next_in_bucket;
            path->next_in_bucket = buckets[path->hash & mask];
            buckets[path->hash & mask] = path;
        }
    }
    record->buckets = buckets;
    record->bucket_mask = mask;
    upkeep_end(record, work, STRETCH_SHARED_SOURCES);
}

static struct region_path *add_path(struct region_record *record, const struct path_key *key)
{
    size_t width = (size_t)record->samples.width;
    size_t per_column = sizeof(long long) + 3 * sizeof(struct reading) + sizeof(PAPIX_reading_t);
    struct region_path *path;

    if (key->parent->depth == MAX_REGION_DEPTH)
        return NULL;
    if (record->path_count > record->bucket_mask)
        grow_table(record);
    if (!(path = upkeep_allocate(record, sizeof *path + width * per_column + key->length + 1)))
        return NULL;
    path->banked = (struct reading *)(path->start_counts + width);
    path->result = path->banked + width;
    path->summed = path->result + width;
    path->start = (PAPIX_reading_t *)(path->summed + width);
    for (size_t i = 0; i < width; i++)
        path->start[i].size = sizeof *path->start;
    path->name = memcpy(path->start + width, key->name, key->length);
    path->hash = hash_of(key);
    path->successor = path;
    path->parent = key->parent;
    path->anchor = key->anchor;
    path->depth = key->parent->depth + 1;
    atomic_init(&path->role, record->is_main ? ROLE_SHOWS_PLACE : path->depth == 1 ? ROLE_FOLLOWS_MAIN : ROLE_NONE);
    path->profile_id = sampler_region(key->parent->profile_id, path->name);
    path->wants_probe = record->is_main && !region_settings->counts_process;
    path->next_in_bucket = record->buckets[path->hash & record->bucket_mask];
    record->buckets[path->hash & record->bucket_mask] = path;
    record->path_count++;
    return path;
}

static ALWAYS_INLINE struct region_path *find_path(const struct region_record *record, const struct path_key *key)
{
    uint64_t hash = hash_of(key);

    for (struct region_path *path = record->buckets[hash & record->bucket_mask]; path; path = path->next_in_bucket)
        if (path->hash == hash && path->parent == key->parent && path->anchor == key->anchor &&
            strcmp(path->name, key->name) == 0)
            return path;
    return NULL;
}

static struct region_path *find_or_add_path(struct region_record *record, const struct path_key *key)
{
    struct region_path *path = find_path(record, key);

    return path ? path : add_path(record, key);
}

/* A worker has a path with no anchor for each name of its outermost regions. */
static bool worker_has(const struct region_record *record, struct region_path *root, const char *name)
{
    return find_path(record, &(struct path_key){root, NULL, name, strlen(name)}) != NULL;
}

/* Goes out from `place` past every region that workers have too. */
static struct region_path *true_place(const struct region_record *record, struct region_path *root,
                                      struct region_path *place)
{
    for (struct region_path *outer = place; outer && outer->parent; outer = outer->parent) {
        if (outer->role == ROLE_SHOWS_PLACE && worker_has(record, root, outer->name))
            outer->role = ROLE_NONE;
        if (outer->role != ROLE_SHOWS_PLACE)
            place = outer->parent;
    }
    return place;
}

struct region_path *region_path_to_begin(struct region_record *record, const char *name, size_t length)
{
    struct path_key key = {record->open, NULL, name, length};
    struct region_path *place, *path;

    if (record->is_main || record->open->parent || !(place = region_main_place))
        return find_or_add_path(record, &key);
    if ((path = find_path(record, &(struct path_key){record->open, place, name, length})))
        return path;
    if (!find_or_add_path(record, &key))
        return NULL;
    key.anchor = true_place(record, record->open, place);
    return find_or_add_path(record, &key);
}

/* The main thread may have been ahead, in a region that the worker had yet to begin. */
const struct region_path *region_path_place(const struct region_record *record, const struct region_path *path)
{
    const struct region_path *place = true_place(record, path->parent, path->anchor);

    return place && place->parent ? place : NULL;
}
