/* What one set knows of each counter that it has met, alone or in a group: its baseline and its last sample. Counters
 * come and go while the set runs, so a track is made on first sight. All of this is safe in a signal handler. */
#ifndef SDE_TRACKS_H
#define SDE_TRACKS_H

#include <stddef.h>

#include "components/sde/tool_interface.h"

enum presence { AWAITED, PRESENT, GONE }; /* since the baseline */

struct sde_value {
    long long count; /* the bits of a double if is_floating */
    enum presence presence;
    bool is_floating, is_level, is_collection;
    bool is_too_low;
};

struct tracks {
    const struct sde_tool_table *table;
    struct track *by_id;
    size_t room;
    uint64_t sample, baseline_sample; /* the samples are numbered from 1 */
    uint64_t baseline_time;           /* libsde's */
};

/* The type alone, as of now. A group is a level unless it is a sum of totals. */
struct sde_value sde_type_of(const struct sde_tool_table *table, int id);

/* A counter is read once in a sample, however many groups hold it. */
void tracks_next_sample(struct tracks *tracks, bool is_baseline);

/* Leaves a collection unread. */
int tracks_value(struct tracks *tracks, int id, struct sde_value *value);

/* Makes the last sample the baseline, for that counter and its members. tracks_took follows the last such call. */
void tracks_take(struct tracks *tracks, int id);
void tracks_took(struct tracks *tracks);

/* After a write, so that it does not count. */
void tracks_rebase(struct tracks *tracks, int id);

/* The raw number at which a counter that was sampled reads 0. */
long long tracks_baseline(const struct tracks *tracks, int id);

void tracks_free(struct tracks *tracks);

#endif
