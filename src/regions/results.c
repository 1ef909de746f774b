#include "regions/results.h"

#include <string.h>

#include "regions/unwatched.h"

static struct reading start_of(const struct region_path *path, int column)
{
    return path->route == ROUTE_COUNTS ? reading_without_times(path->start_counts[column])
                                       : reading_from(&path->start[column]);
}

void region_call_so_far(const struct region_path *path, const struct region_column *columns, int width,
                        const PAPIX_reading_t *now, struct reading *values)
{
    for (int i = 0; i < width; i++) {
        struct reading start = start_of(path, i), end = now ? reading_from(&now[i]) : start;

        end.flags |= now ? 0 : PAPIX_READING_LOST;
        values[i] = region_reading_between(start, end, &columns[i].type);
        if (path->route == ROUTE_GENERAL)
            values[i] = region_reading_add(path->banked[i], values[i], &columns[i].type);
    }
}

long long region_call_ticks(const struct region_path *path, long long now_ticks)
{
    bool is_general = path->route == ROUTE_GENERAL;
    long long stretch = now_ticks - (is_general ? path->since : path->began);

    return (is_general ? path->banked_ticks : 0) + (stretch > 0 ? stretch : 0);
}

void region_call_leave_short_route(struct region_path *path, int width)
{
    if (path->route == ROUTE_GENERAL)
        return;
    for (int i = 0; path->route == ROUTE_COUNTS && i < width; i++) {
        struct reading start = start_of(path, i);

        path->start[i] = (PAPIX_reading_t){sizeof *path->start, start.count, start.wanted_ns, 0, 0};
    }
    memset(path->banked, 0, (size_t)width * sizeof *path->banked);
    path->banked_ticks = 0;
    path->since = path->began;
    atomic_signal_fence(memory_order_release);
    path->route = ROUTE_GENERAL;
}

/* Whether others than this thread add to it, so that to leave a stretch out would lose their work. */
static bool is_shared(const struct event_type *type)
{
    if (type->scope > PAPIX_SCOPE_PROCESS)
        return true;
    return (type->scope == PAPIX_SCOPE_PROCESS || region_settings->counts_process) && !has_only_one_thread();
}

void region_call_advance(struct region_path *path, const struct region_samples *samples, enum stretch kept)
{
    region_call_leave_short_route(path, samples->width);
    for (int i = 0; i < samples->width; i++) {
        const struct event_type *type = &samples->columns[i].type;

        if (kept == STRETCH_ALL || (kept == STRETCH_SHARED_SOURCES && is_shared(type)))
            path->banked[i] = region_reading_add(
                path->banked[i], region_reading_between(start_of(path, i), reading_from(&samples->now[i]), type), type);
        path->start[i] = samples->now[i];
    }
    if (kept == STRETCH_ALL)
        path->banked_ticks = region_call_ticks(path, samples->now_ticks);
    path->since = samples->now_ticks;
}

void region_entry_add(struct region_entry *entry, const struct region_column *columns, int width, long long began,
                      long long ticks, const struct reading *values)
{
    for (int i = 0; i < width; i++) {
        entry->values[i] = region_reading_add(entry->values[i], values[i], &columns[i].type);
        if (entry->spreads)
            region_spread_note(&entry->spreads[1 + i], values[i], &columns[i].type);
    }
    if (entry->spreads)
        spread_note_whole(&entry->spreads[0], ticks);
    entry->ticks += ticks;
    entry->timed_ticks += ticks;
    entry->began = began;
    entry->calls++;
}
