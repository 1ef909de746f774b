/* The four exported calls, with the short route of a begin and an end that go as expected.
 *
 * The counters are read last at a begin and first at an end, so that they see as little of the library as can be. The
 * open region changes last at both, since a signal handler may call exit at any point. */
#include <errno.h>
#include <string.h>

#include "api/guard.h"
#include "api/implicit.h"
#include "os/error.h"
#include "papi.h"
#include "regions/process.h"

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

/* thread is what region_enter gave. */
static OUT_OF_LINE int in_general(struct region_thread *thread, record_action *action, const char *name)
{
    int status = thread ? PAPI_OK : region_enter_slowly();

    if (status != PAPI_OK)
        return report_failure(status);
    return leave(region_this_thread, action(&region_this_thread->record, name));
}

static ALWAYS_INLINE bool is_direct(const struct region_counters *counters)
{
    return counters->direct_set != PAPI_NULL && counters->generation == implicit_generation();
}

static ALWAYS_INLINE void open_path(struct region_record *record, struct region_path *path)
{
    int set = record->counters.direct_set;

    sample_clocks(path->start);
    if (UNLIKELY(set == PAPI_NULL || PAPI_read(set, path->start + SLOT_EVENTS) != PAPI_OK))
        region_record_sample_start(record, path);
    record->open = path;
}

static int begin(struct region_record *record, const char *name)
{
    int status = region_record_prepare(record, name);

    if (status == PAPI_OK)
        open_path(record, record->latest);
    return status;
}

/* A loop begins its regions in the same order each time round, which spares a search by name. */
int PAPI_hl_region_begin(const char *region)
{
    struct region_thread *thread = region_enter();
    struct region_path *path;

    if (UNLIKELY(!thread || !region))
        return in_general(thread, begin, region);
    path = thread->record.latest->successor;
    if (UNLIKELY(!path->settled || path->parent != thread->record.open || strcmp(path->name, region) != 0 ||
                 !is_direct(&thread->record.counters)))
        return in_general(thread, begin, region);
    thread->record.latest = path;
    open_path(&thread->record, path);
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

static ALWAYS_INLINE void fold(struct region_entry *entry, struct region_extremes *extremes, long slot, long long value)
{
    entry->result[slot] += value;
    note_extreme(&extremes[slot], value);
}

static ALWAYS_INLINE void close_path(struct region_record *record, struct region_path *path, const long long *now)
{
    struct region_entry *entry = path->entry;
    struct region_extremes *extremes = entry->extremes;
    long slot = SLOT_EVENTS, width = record->counters.width;

    if (LIKELY(extremes)) {
        fold(entry, extremes, SLOT_CYCLES, now[SLOT_CYCLES] - path->start[SLOT_CYCLES]);
        fold(entry, extremes, SLOT_NSEC, now[SLOT_NSEC] - path->start[SLOT_NSEC]);
        do
            fold(entry, extremes, slot, now[slot] - path->start[slot]);
        while (++slot < width);
    } else {
        for (slot = 0; slot < width; slot++)
            entry->result[slot] = now[slot] - path->start[slot];
    }
    entry->calls++;
    atomic_signal_fence(memory_order_release);
    record->open = path->parent;
}

int PAPI_hl_region_end(const char *region)
{
    struct region_thread *thread = region_enter();
    struct region_path *path;
    long long *now;

    if (UNLIKELY(!thread || !region || !is_direct(&thread->record.counters)))
        return unless_inherited(thread, region_record_end, region);
    now = thread->record.counters.now;
    path = thread->record.open;
    if (UNLIKELY(PAPI_read(thread->record.counters.direct_set, now + SLOT_EVENTS) != PAPI_OK))
        return unless_inherited(thread, region_record_end, region);
    sample_clocks(now);
    if (UNLIKELY(!path->parent || path->skipped || strcmp(path->name, region) != 0))
        return unless_inherited(thread, region_record_end, region);
    close_path(&thread->record, path, now);
    return leave(thread, PAPI_OK);
}

static int not_started(void)
{
    return fail(PAPI_ENOEVNT, "this thread's regions are not counting; they start at PAPI_hl_region_begin");
}

static int stop(struct region_record *record, const char *unused)
{
    (void)unused;
    if (!record->counters.running)
        return not_started();
    region_record_stop(record);
    return PAPI_OK;
}

int PAPI_hl_stop(void)
{
    return region_this_thread ? in_general(region_enter(), stop, NULL) : report_failure(not_started());
}
