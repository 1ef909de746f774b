/* Finds the regions of the main thread in which other threads did work, such as one around a parallel loop.
 *
 * The process's CPU clock takes a system call, so only some calls are probed: the first of each path, any that follows
 * a long one, and one short one in about two milliseconds. The report takes their share for all calls of the path. */
#ifndef REGIONS_UNWATCHED_H
#define REGIONS_UNWATCHED_H

#include "regions/record.h"

/* False where libc does not say. */
bool has_only_one_thread(void);

/* Before the sample at a begin, if path->wants_probe; and after that at the end, if path->is_probed. */
void unwatched_begin_probe(struct region_path *path);
void unwatched_end_probe(const struct region_record *record, struct region_path *path);

/* Has the path's next call probed, where that can tell anything. */
void unwatched_ask(const struct region_record *record, struct region_path *path);

#endif
