/* From an open call's start to its result, and from results to entries. Nothing here allocates. */
#ifndef REGIONS_RESULTS_H
#define REGIONS_RESULTS_H

#include "regions/record.h"

/* What the open call of a path has counted up to the sample `now`, and its ticks. `now` is NULL if none can be had. */
void region_call_so_far(const struct region_path *path, const struct region_column *columns, int width,
                        const PAPIX_reading_t *now, struct reading *values);
long long region_call_ticks(const struct region_path *path, long long now_ticks);

/* Moves an open call to the general route, where more than a subtraction can be done. */
void region_call_leave_short_route(struct region_path *path, int width);

/* What of a stretch belongs to the regions that were open in it. */
enum stretch { STRETCH_ALL, STRETCH_SHARED_SOURCES, STRETCH_NOTHING };

/* Banks that part of what an open call has counted since its start, and makes the latest sample its start. */
void region_call_advance(struct region_path *path, const struct region_samples *samples, enum stretch kept);

/* Adds one call to an entry. */
void region_entry_add(struct region_entry *entry, const struct region_column *columns, int width, long long began,
                      long long ticks, const struct reading *values);

#endif
