/* The calls that sit inside a program's hot code. The set's owner takes no lock. */
#include "core/counting.h"

#include "api/sets.h"
#include "core/lock.h"
#include "papi_ext.h"

typedef int set_operation(struct eventset *set, void *argument);

/* Leaves the slot if the caller is in it, and else runs the operation under the lock. */
static OUT_OF_LINE int operate(struct slot *slot, int handle, set_operation *operation, void *argument)
{
    struct eventset *set;

    if (slot) {
        int status = operation(slot->set, argument);

        slot_leave(slot);
        return api_result(status);
    }
    int status = api_enter_set(handle, &set);
    return api_leave(status == PAPI_OK ? operation(set, argument) : status);
}

static ALWAYS_INLINE int leave(struct slot *slot, int status)
{
    slot_leave(slot);
    return LIKELY(status == PAPI_OK) ? status : api_result(status);
}

static int read_set(struct eventset *set, void *values)
{
    return values ? counting_read(set, values) : fail_null("values");
}

int PAPI_read(int handle, long long *values)
{
    struct slot *slot = slot_enter(handle);

    if (UNLIKELY(!slot || !slot->direct.read || !values))
        return operate(slot, handle, read_set, values);
    return leave(slot, slot->direct.read(slot->counters, values));
}

int PAPI_read_ts(int handle, long long *values, long long *cycles)
{
    int status = cycles ? PAPI_read(handle, values) : api_result(fail_null("cycles"));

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
    struct slot *slot = slot_enter(handle);
    long long taken[MAX_NATIVES];

    if (UNLIKELY(!slot || !slot->direct.take || !values))
        return operate(slot, handle, accum_set, values);
    int status = slot->direct.take(slot->counters, taken);
    for (int i = status == PAPI_OK ? slot->set->contents.count : 0; i-- > 0;)
        values[i] = (long long)((unsigned long long)values[i] + (unsigned long long)taken[i]);
    return leave(slot, status);
}

static int reset_set(struct eventset *set, void *unused)
{
    (void)unused;
    return counting_reset(set);
}

int PAPI_reset(int handle)
{
    struct slot *slot = slot_enter(handle);

    if (UNLIKELY(!slot || !slot->direct.take))
        return operate(slot, handle, reset_set, NULL);
    return leave(slot, slot->direct.take(slot->counters, slot->set->last_natives));
}

static int write_set(struct eventset *set, void *values)
{
    return values ? counting_write(set, values) : fail_null("values");
}

int PAPI_write(int handle, long long *values)
{
    return operate(slot_enter(handle), handle, write_set, values);
}

static ALWAYS_INLINE int start_set(struct slot *slot)
{
    struct eventset *set = slot->set;
    const struct counter_calls *calls;
    int status = counting_begin_start(set, &calls);

    if (LIKELY(status == PAPI_OK)) {
        status = calls->start(set->counters);
        if (UNLIKELY(status != PAPI_OK || set->has_triggers))
            counting_end_start(set, status);
    }
    return leave(slot, status);
}

/* The lock is released before the counters start, to keep it out of the counts. */
static OUT_OF_LINE int prepare_and_start(struct slot *slot, int handle, bool on_exec)
{
    struct eventset *set;

    if (slot)
        slot_leave(slot);
    int status = api_enter_set(handle, &set);
    if (status == PAPI_OK)
        status = eventset_prepare_start(set, on_exec);
    if (status != PAPI_OK)
        return api_leave(status);
    slot = slot_enter(handle);
    library_unlock();
    return start_set(slot);
}

int PAPI_start(int handle)
{
    struct slot *slot = slot_enter(handle);

    if (UNLIKELY(!slot || !counting_can_start(slot->set)))
        return prepare_and_start(slot, handle, false);
    return start_set(slot);
}

int PAPIX_start_on_exec(int handle)
{
    return prepare_and_start(NULL, handle, true);
}

static int stop_set(struct eventset *set, void *values)
{
    return counting_stop(set, values);
}

int PAPI_stop(int handle, long long *values)
{
    struct slot *slot = slot_enter(handle);

    if (UNLIKELY(!slot || !slot->direct.stop))
        return operate(slot, handle, stop_set, values);
    int status = slot->direct.stop(slot->counters, slot->set->last_natives);
    return leave(slot, counting_finish_stop(slot->set, status, values));
}

static int cover_set(struct eventset *set, void *coverage)
{
    int status = coverage ? counting_check_bound(set) : fail_null("coverage");

    if (status != PAPI_OK)
        return status;
    set->knows_coverage = true;
    if (set->counters)
        atomic_store_explicit(&set->counters->warned, true, memory_order_relaxed);
    return counting_coverage(set, coverage);
}

int PAPIX_read_coverage(int handle, double *coverage)
{
    return operate(slot_enter(handle), handle, cover_set, coverage);
}
