/* Finding the path for a name, and placing workers' regions under the main thread's.
 *
 * The main thread shows its "place", the innermost of its open regions. A worker's outermost region has one path for
 * each place in which it was begun. A region that workers have too, as in a parallel block, is no place: it stands
 * beside theirs. The first worker to see that takes its role away, and the main thread's calls of it then write
 * nothing that other threads read. */
#ifndef REGIONS_PATHS_H
#define REGIONS_PATHS_H

#include "regions/record.h"

extern _Atomic(struct region_path *) region_main_place __attribute__((visibility("hidden")));

/* Makes the root, which is never measured. */
bool region_paths_create(struct region_record *record);

/* The path for a region that begins now; NULL if it is too deep, or for lack of memory. */
struct region_path *region_path_to_begin(struct region_record *record, const char *name, size_t length);

uint64_t region_name_hash(const struct region_path *parent, const char *name, size_t length);

/* The main thread's path that a worker's outermost one belongs under, or NULL. */
const struct region_path *region_path_place(const struct region_record *record, const struct region_path *path);

static ALWAYS_INLINE struct region_path *main_place(void)
{
    return atomic_load_explicit(&region_main_place, memory_order_relaxed);
}

/* Whether the main thread is still where it was when the path was made. */
static ALWAYS_INLINE bool place_suits(const struct region_path *path, int role)
{
    return role != ROLE_FOLLOWS_MAIN || path->anchor == main_place();
}

static ALWAYS_INLINE void place_note_begin(struct region_path *path, int role)
{
    if (role == ROLE_SHOWS_PLACE && main_place() == path->parent)
        atomic_store_explicit(&region_main_place, path, memory_order_release);
}

static ALWAYS_INLINE void place_note_end(const struct region_path *path)
{
    if (main_place() == path)
        atomic_store_explicit(&region_main_place, path->parent, memory_order_release);
}

#endif
