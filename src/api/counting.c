/* The calls that sit inside a program's hot code. The set's owner takes no lock. Each tries the direct route first,
 * and keeps all else out of line: docs/performance.md has the figures. */
#include "core/counting.h"

#include "api/sets.h"
#include "core/lock.h"
#include "core/readings.h"
#include "papi_ext.h"

static ALWAYS_INLINE int leave(struct visit visit, int status)
{
    slot_leave(visit);
    return LIKELY(status == PAPI_OK) ? status : api_result(status);
}

static int read_set(struct eventset *set, void *values)
{
    return values ? counting_read(set, values) : fail_null("values");
}

int PAPI_read(int handle, long long *values)
{
    struct visit visit = LIKELY(values) ? slot_enter(handle) : (struct visit){0};

    if (UNLIKELY(!visit.slot))
        return api_use_set(handle, values, read_set);
    if (LIKELY(visit.slot->direct))
        return leave(visit, visit.slot->direct->read(visit.slot->counters, values));
    if (LIKELY(visit.slot->computed))
        return leave(visit, counting_read_computed(visit.slot, values));
    return leave(visit, counting_read(visit.slot->set, values));
}

int PAPI_read_ts(int handle, long long *values, long long *cycles)
{
    if (!cycles)
        return api_result(fail_null("cycles"));
    int status = PAPI_read(handle, values);
    if (status == PAPI_OK)
        *cycles = PAPI_get_real_cyc();
    return status;
}

static int accum_set(struct eventset *set, void *values)
{
    return values ? counting_accum(set, values) : fail_null("values");
}

int PAPI_accum(int handle, long long *values)
{
    struct visit visit = LIKELY(values) ? slot_enter(handle) : (struct visit){0};

    if (UNLIKELY(!visit.slot))
        return api_use_set(handle, values, accum_set);
    if (UNLIKELY(!visit.slot->direct || !visit.slot->direct->accum))
        return leave(visit, counting_accum(visit.slot->set, values));
    return leave(visit, visit.slot->direct->accum(visit.slot->counters, values));
}

static int reset_set(struct eventset *set, void *unused)
{
    (void)unused;
    return counting_reset(set);
}

int PAPI_reset(int handle)
{
    struct visit visit = slot_enter(handle);

    if (UNLIKELY(!visit.slot))
        return api_use_set(handle, NULL, reset_set);
    if (UNLIKELY(!visit.slot->direct))
        return leave(visit, counting_reset(visit.slot->set));
    return leave(visit, visit.slot->direct->reset(visit.slot->counters));
}

static int write_set(struct eventset *set, void *values)
{
    return values ? counting_write(set, values) : fail_null("values");
}

int PAPI_write(int handle, long long *values)
{
    return api_use_set(handle, values, write_set);
}

static ALWAYS_INLINE int start_set(struct visit visit)
{
    struct eventset *set = visit.slot->set;

    if (UNLIKELY(set->opened.route == ROUTE_TRIGGERS))
        return leave(visit, counting_start_with_triggers(set));
    int status = counting_mark_running(set)->start(set->opened.counters);
    if (UNLIKELY(status != PAPI_OK))
        counting_mark_stopped(set, status);
    return leave(visit, status);
}

/* The lock is released before the counters start, to keep it out of the counts. */
static OUT_OF_LINE int prepare_and_start(int handle, bool on_exec)
{
    struct eventset *set;
    int status = api_enter_set(handle, &set);

    if (status == PAPI_OK)
        status = eventset_prepare_start(set, on_exec);
    if (status != PAPI_OK)
        return api_leave(status);
    api_leave(PAPI_OK);
    struct visit visit = slot_enter(handle);
    if (visit.slot && !set_is_running(visit.slot->set) && visit.slot->set->opened.counters)
        return start_set(visit);
    if (visit.slot)
        slot_leave(visit);
    return api_result(fail(PAPI_EISRUN,
                           "event set %d was started or changed elsewhere meanwhile; give each thread a set of its own",
                           handle));
}

int PAPI_start(int handle)
{
    struct visit visit = slot_enter(handle);

    if (LIKELY(visit.slot && counting_can_start(visit.slot->set)))
        return start_set(visit);
    if (visit.slot)
        slot_leave(visit);
    return prepare_and_start(handle, false);
}

int PAPIX_start_on_exec(int handle)
{
    return prepare_and_start(handle, true);
}

static int stop_set(struct eventset *set, void *values)
{
    return counting_stop(set, values);
}

int PAPI_stop(int handle, long long *values)
{
    struct visit visit = slot_enter(handle);

    if (UNLIKELY(!visit.slot))
        return api_use_set(handle, values, stop_set);
    if (UNLIKELY(!visit.slot->direct))
        return leave(visit, counting_stop(visit.slot->set, values));
    int status = visit.slot->direct->stop(visit.slot->counters, visit.slot->set->opened.last_natives);
    if (UNLIKELY(status != PAPI_OK))
        return leave(visit, counting_finish_stop(visit.slot->set, status, values));
    counting_finish_direct_stop(visit.slot->set, values);
    return leave(visit, PAPI_OK);
}

/* A program that asks how good its values are needs no warning about them. */
static int stop_warning(struct eventset *set)
{
    set->knows_coverage = true;
    if (set->opened.counters)
        atomic_store_explicit(&set->opened.counters->warned, true, memory_order_relaxed);
    return counting_check_bound(set);
}

static int cover_set(struct eventset *set, void *coverage)
{
    int status = coverage ? stop_warning(set) : fail_null("coverage");

    return status == PAPI_OK ? readings_of_set(set, NULL, coverage) : status;
}

int PAPIX_read_coverage(int handle, double *coverage)
{
    return api_use_set(handle, coverage, cover_set);
}

static int read_raw(struct eventset *set, void *argument)
{
    PAPIX_reading_t *readings = argument;
    int status = check_size(readings, sizeof *readings, "readings");

    if (status == PAPI_OK)
        status = stop_warning(set);
    return status == PAPI_OK ? readings_of_set(set, readings, NULL) : status;
}

int PAPIX_read_raw(int handle, PAPIX_reading_t *readings)
{
    struct visit visit =
        LIKELY(readings && readings->size == sizeof *readings) ? slot_enter(handle) : (struct visit){0};

    if (UNLIKELY(!visit.slot))
        return api_use_set(handle, readings, read_raw);
    if (UNLIKELY(!visit.slot->direct || !visit.slot->set->knows_coverage))
        return leave(visit, read_raw(visit.slot->set, readings));
    return leave(visit, visit.slot->direct->read_raw(visit.slot->counters, readings));
}
