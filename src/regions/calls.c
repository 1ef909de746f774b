/* The four exported calls, with the short routes of a begin and an end that go as expected.
 *
 * The counters are read last at a begin and first at an end, so that they see as little of the library as can be. The
 * open region changes last at both, since a signal handler may call exit at any point. */
#include <errno.h>
#include <string.h>

#include "api/guard.h"
#include "os/error.h"
#include "papi.h"
#include "regions/checkpoints.h"
#include "regions/life.h"
#include "regions/messages.h"
#include "regions/paths.h"
#include "regions/unwatched.h"

typedef int record_action(struct region_record *record, const char *name);

static OUT_OF_LINE int report_failure(int status)
{
    int saved = errno;

    region_say("Error", "%s", error_text());
    errno = saved;
    return api_result(status);
}

static ALWAYS_INLINE int leave(struct region_thread *thread, int status)
{
    region_leave(thread);
    return LIKELY(status == PAPI_OK) ? PAPI_OK : report_failure(status);
}

/* What is done at an end in about every two milliseconds. */
static OUT_OF_LINE int leave_after_chores(struct region_thread *thread, struct region_path *ended, long long now)
{
    struct region_record *record = &thread->record;

    if (ended->is_probed && ended != record->open)
        unwatched_end_probe(record, ended);
    if (now >= record->chores_due) {
        record->chores_due = now + record->clock->step;
        unwatched_ask(record, ended);
        if (!region_checkpoint_if_due(thread))
            return PAPI_OK;
    }
    return leave(thread, PAPI_OK);
}

/* thread is what region_enter gave. */
static OUT_OF_LINE int in_general(struct region_thread *thread, record_action *action, const char *name)
{
    int status = thread ? PAPI_OK : region_enter_slowly();
    struct region_path *innermost;

    if (status != PAPI_OK)
        return report_failure(status);
    thread = region_this_thread;
    innermost = thread->record.open;
    status = action(&thread->record, name);
    if (action == region_record_end && status == PAPI_OK)
        return leave_after_chores(thread, innermost, thread->record.samples.now_ticks);
    return leave(thread, status);
}

static ALWAYS_INLINE void open_path(struct region_record *record, struct region_path *path, int role)
{
    const struct region_samples *samples = &record->samples;
    enum region_route route = samples->route;
    int status = PAPI_ENOSUPP;

    place_note_begin(path, role);
    path->route = route;
    path->began = ticks_now(samples->counts_cycles);
    if (LIKELY(route == ROUTE_COUNTS))
        status = PAPI_read(samples->set, path->start_counts);
    else if (route == ROUTE_READINGS)
        status = PAPIX_read_raw(samples->set, path->start);
    if (UNLIKELY(status != PAPI_OK))
        region_record_sample_start(record, path);
    record->open = path;
}

static int begin(struct region_record *record, const char *name)
{
    int status = region_record_prepare(record, name);

    if (status == PAPI_OK)
        open_path(record, record->latest, record->latest->role);
    return status;
}

/* A loop begins its regions in the same order each time round, which spares a search by name. */
int PAPI_hl_region_begin(const char *region)
{
    struct region_thread *thread = region_enter();
    struct region_path *path;
    int role;

    if (UNLIKELY(!thread || !region))
        return in_general(thread, begin, region);
    path = thread->record.latest->successor;
    if (UNLIKELY(!path->settled || path->parent != thread->record.open || strcmp(path->name, region) != 0 ||
                 thread->record.samples.route == ROUTE_GENERAL))
        return in_general(thread, begin, region);
    role = atomic_load_explicit(&path->role, memory_order_relaxed);
    if (UNLIKELY(!place_suits(path, role)))
        return in_general(thread, begin, region);
    thread->record.latest = path;
    open_path(&thread->record, path, role);
    return leave(thread, PAPI_OK);
}

static OUT_OF_LINE int unless_inherited(struct region_thread *thread, record_action *action, const char *name)
{
    if (!region_is_inherited(name))
        return in_general(thread, action, name);
    return thread ? leave(thread, PAPI_OK) : PAPI_OK;
}

int PAPI_hl_read(const char *region)
{
    return unless_inherited(region_enter(), region_record_read, region);
}

static ALWAYS_INLINE void add_counts(const struct region_samples *samples, const struct region_path *path)
{
    struct reading *value = path->entry->values;
    struct region_spread *spread = path->entry->spreads;
    const long long *now = samples->counts, *start = path->start_counts, *end = now + samples->width;

    if (UNLIKELY(!spread)) {
        while (now < end)
            value++->count = *now++ - *start++;
        return;
    }
    do {
        long long count = *now++ - *start++;

        value++->count += count;
        spread_note_whole(++spread, count);
    } while (now < end);
}

/* Gives false, having added nothing, if a counter has been lost. Flags stay set, so the start's are among these. */
static ALWAYS_INLINE bool add_readings(const struct region_samples *samples, const struct region_path *path)
{
    struct reading *value = path->entry->values;
    struct region_spread *spread = path->entry->spreads;
    const PAPIX_reading_t *start = path->start, *end = samples->now + samples->width;
    unsigned flags = 0;

    for (const PAPIX_reading_t *now = samples->now; now < end; now++)
        flags |= now->flags;
    if (UNLIKELY(flags & METER_LOSSES))
        return false;
    for (int i = 0; UNLIKELY(flags) && i < samples->width; i++)
        value[i].flags |= samples->now[i].flags;
    for (int i = 0; spread && !samples->meter.multiplexed && i < samples->width; i++)
        spread_note_whole(&spread[1 + i], samples->now[i].count - start[i].count);
    for (const PAPIX_reading_t *now = samples->now; now < end; now++, start++, value++) {
        value->count += now->count - start->count;
        value->wanted_ns += now->wanted_ns - start->wanted_ns;
        value->running_ns += now->running_ns - start->running_ns;
    }
    return true;
}

static ALWAYS_INLINE int close_path(struct region_thread *thread, struct region_path *path, long long now)
{
    struct region_record *record = &thread->record;
    struct region_entry *entry = path->entry;
    long long began = path->began, ticks = now - began;

    entry->began = began;
    entry->ticks += ticks;
    if (LIKELY(entry->spreads))
        spread_note_whole(entry->spreads, ticks);
    entry->calls++;
    atomic_signal_fence(memory_order_release);
    record->open = path->parent;
    place_note_end(path);
    if (UNLIKELY(now >= record->chores_due || path->is_probed))
        return leave_after_chores(thread, path, now);
    return leave(thread, PAPI_OK);
}

static OUT_OF_LINE int end_with_readings(struct region_thread *thread, const char *region)
{
    struct region_samples *samples = &thread->record.samples;
    struct region_path *path = thread->record.open;
    long long now;

    if (path->route != ROUTE_READINGS || samples->route != ROUTE_READINGS ||
        PAPIX_read_raw(samples->set, samples->now) != PAPI_OK)
        return unless_inherited(thread, region_record_end, region);
    now = ticks_now(samples->counts_cycles);
    if (strcmp(path->name, region) != 0 || !add_readings(samples, path))
        return unless_inherited(thread, region_record_end, region);
    path->entry->timed_ticks += now - path->began;
    return close_path(thread, path, now);
}

int PAPI_hl_region_end(const char *region)
{
    struct region_thread *thread = region_enter();
    struct region_samples *samples;
    struct region_path *path;
    long long now;

    if (UNLIKELY(!thread || !region))
        return unless_inherited(thread, region_record_end, region);
    samples = &thread->record.samples;
    path = thread->record.open;
    if (UNLIKELY((path->route & samples->route) != ROUTE_COUNTS))
        return end_with_readings(thread, region);
    if (UNLIKELY(PAPI_read(samples->set, samples->counts) != PAPI_OK))
        return unless_inherited(thread, region_record_end, region);
    now = ticks_now(samples->counts_cycles);
    if (UNLIKELY(strcmp(path->name, region) != 0))
        return unless_inherited(thread, region_record_end, region);
    add_counts(samples, path);
    return close_path(thread, path, now);
}

static int not_started(void)
{
    return fail(PAPI_ENOEVNT, "this thread's regions are not counting; they start at PAPI_hl_region_begin");
}

static int stop(struct region_record *record, const char *unused)
{
    (void)unused;
    if (!record->samples.running)
        return not_started();
    region_record_stop(record);
    return PAPI_OK;
}

int PAPI_hl_stop(void)
{
    return region_this_thread ? in_general(region_enter(), stop, NULL) : report_failure(not_started());
}
