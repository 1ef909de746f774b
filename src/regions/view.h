/* A process's records as a report shows them, with the regions that are still open measured up to now. It changes no
 * result, so the program can go on afterwards, and it is safe in a signal handler. One view exists at a time. */
#ifndef REGIONS_VIEW_H
#define REGIONS_VIEW_H

#include "regions/process.h"

struct region_view {
    const struct region_process *process;
    const struct region_column *columns;
    int width;
    struct tick_scale scale;
    long long now_ticks;
    struct region_thread *threads; /* by next_shown: the main thread, and then in the order of their ids */

    /* The process's CPU time, and what threads without regions and all but the main thread used; 0 if not known. */
    long long cpu_ns, unwatched_cpu_ns, others_cpu_ns;

    bool has_entries;
    bool is_counted[MAX_COLUMNS]; /* in some entry */
};

/* Takes samples for the open regions. That needs the library's lock, and so may wait. */
void region_view_sample(struct region_process *process);

/* is_own is false for a process that has ended. */
const struct region_view *region_view_open(struct region_process *process, bool is_own);
void region_view_close(const struct region_view *view);

/* The entry with its open call added, which holds until the next call; or NULL if it has no call. */
const struct region_entry *region_view_entry(const struct region_view *view, const struct region_thread *thread,
                                             const struct region_entry *entry);

/* The unfinished call of a path: gives false if it has none. `values` hold until the next call. */
struct unfinished_call {
    long long ended, ticks;
    const struct reading *values;
};
bool region_view_unfinished(const struct region_view *view, const struct region_thread *thread,
                            const struct region_path *path, struct unfinished_call *call);

/* An entry's reading, ready to be scaled. */
struct reading region_view_reading(const struct region_view *view, const struct region_entry *entry, int column);

#endif
