/* From a driver's raw numbers to values. A total is summed from sample to sample, so that it survives any number of
 * wraps between its start and its end, and a restart of its source spoils only the step in which it falls. */
#include "components/table_common/sampling.h"

#include <stdlib.h>

#include "components/table_common/sources.h"
#include "components/table_common/steps.h"
#include "os/clock.h"
#include "values/reading.h"

static bool is_total(const struct cell *cell)
{
    return cell->entry->kind == PAPIX_KIND_TOTAL;
}

static void add_step(struct cell *cell, long long now_ns)
{
    const struct table_entry *entry = cell->entry;

    if (cell->restarted || (cell->raw < cell->last && !entry->wraps_at)) {
        cell->lost_ns += now_ns - cell->sampled_ns;
        cell->flags |= PAPIX_READING_INTERRUPTED;
        return;
    }
    cell->sum += cell->raw - cell->last + (cell->raw < cell->last ? entry->wraps_at : 0);
    if (entry->read_every_ns && now_ns - cell->sampled_ns > entry->read_every_ns)
        cell->flags |= PAPIX_READING_WRAPPED;
}

/* Gives the first failure. A cell that fails keeps its last sample, so the next good one loses nothing. */
static int sample(struct table_set *set)
{
    const struct table_driver *driver = set->table->driver;

    for (int i = 0; i < set->count; i++) {
        set->cells[i].status = PAPI_OK;
        set->cells[i].restarted = false;
    }
    int whole = driver->sample ? driver->sample(set) : sample_files(set), status = whole;
    set->sampled_ns = clock_nanoseconds(CLOCK_BOOTTIME);
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++) {
        cell->status = whole == PAPI_OK ? cell->status : whole;
        if (cell->status == PAPI_OK && cell->entry->saturates_at && cell->raw == cell->entry->saturates_at)
            cell->status = fail(PAPI_ECLOST, "%s:::%s is stuck at its greatest value; have the counter reset",
                                driver->component, cell->entry->name);
        status = status == PAPI_OK ? cell->status : status;
        if (cell->status != PAPI_OK)
            continue;
        if (set->running && is_total(cell))
            add_step(cell, set->sampled_ns);
        cell->last = cell->raw;
        cell->sampled_ns = set->sampled_ns;
    }
    return status;
}

/* Since the set was opened: scaling the whole keeps a loop of accums from adding up rounding errors. */
static long long value_of(const struct cell *cell)
{
    const struct table_entry *entry = cell->entry;
    long long raw = (long long)(is_total(cell) ? cell->sum : cell->last);

    if (entry->scale == 0 && entry->number != PAPI_DATATYPE_FP64)
        return raw;
    return number_from_double((double)raw * (entry->scale == 0 ? 1 : entry->scale), entry->number);
}

static long long since_baseline(const struct cell *cell)
{
    return is_total(cell) ? number_difference(value_of(cell), cell->baseline, cell->entry->number) : value_of(cell);
}

static long long plus_parts(const struct cell *cell, long long earlier)
{
    return number_sum(earlier, since_baseline(cell), cell->entry->number);
}

static void give_values(struct table_set *set, long long *values)
{
    for (int i = 0; i < set->count; i++) {
        const struct cell *cell = &set->cells[i];

        values[cell->native] = plus_parts(cell, cell->entry->is_part ? values[cell->native] : 0);
        if (cell->flags & PAPIX_READING_INTERRUPTED)
            warn_once(&set->head.warned, "%s:::%s is too low: its source was reset or moved between two reads",
                      set->table->driver->component, cell->entry->name);
        else if (cell->flags)
            warn_once(&set->head.warned, "%s:::%s may be too low: it can wrap in %lld s, so read it more often",
                      set->table->driver->component, cell->entry->name, cell->entry->read_every_ns / 1000000000);
    }
}

static void move_baselines(struct table_set *set)
{
    set->baseline_ns = set->sampled_ns;
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++) {
        cell->baseline = value_of(cell);
        cell->lost_ns = 0;
        cell->flags = 0;
    }
}

static int enter(struct table_set *set)
{
    if (atomic_exchange(&set->busy, true))
        return fail(PAPI_ECNFLCT, "this %s set is being read already; give each thread a set of its own",
                    set->table->driver->component);
    return PAPI_OK;
}

static int advance(struct counters *counters, enum step step, long long *values)
{
    struct table_set *set = (struct table_set *)counters;

    if (enter(set) != PAPI_OK)
        return PAPI_ECNFLCT;
    int status = sample(set);
    if (status == PAPI_OK && values)
        give_values(set, values);
    if (status == PAPI_OK && step != READ && step != STOP)
        move_baselines(set);
    set->running = step == START ? status == PAPI_OK : step != STOP;
    atomic_store(&set->busy, false);
    return status;
}

static int read_raw(struct counters *counters, PAPIX_reading_t *readings)
{
    struct table_set *set = (struct table_set *)counters;

    if (enter(set) != PAPI_OK)
        return PAPI_ECNFLCT;
    if (set->running)
        sample(set);
    for (int i = 0; i < set->count; i++) {
        const struct cell *cell = &set->cells[i];
        PAPIX_reading_t *reading = &readings[cell->native];

        if (!cell->entry->is_part) {
            reading->count = reading->flags = 0;
            reading->wanted_ns = reading->running_ns = is_total(cell) ? set->sampled_ns - set->baseline_ns : 0;
        }
        reading->count = plus_parts(cell, reading->count);
        if (reading->running_ns > reading->wanted_ns - cell->lost_ns)
            reading->running_ns = reading->wanted_ns - cell->lost_ns;
        /* What happened while the source was away cannot be told from the rest of the time. */
        reading->flags |= cell->flags | (cell->lost_ns ? PAPIX_READING_TIED : 0U) |
                          (cell->status == PAPI_OK ? 0U : PAPIX_READING_LOST);
    }
    atomic_store(&set->busy, false);
    return PAPI_OK;
}

/* PAPI_write takes a value for each event of a set, so leaving a limit as it is must not fail. */
int sampling_write(struct counters *counters, int native, long long value)
{
    const struct table_set *set = (const struct table_set *)counters;

    for (const struct cell *cell = set->cells; cell < set->cells + set->count; cell++)
        if (cell->native == native && cell->entry->is_limit && value != value_of(cell))
            return fail(PAPI_ENOSUPP, "Tally reads %s:::%s but does not set it; use the system's own tool for that",
                        set->table->driver->component, cell->entry->name);
    return PAPI_OK;
}

int sampling_open(struct table_set *set, struct counters **counters)
{
    static const struct stepped_calls steps = STEPPED_CALLS(advance, read_raw);
    int status = set->table->driver->open ? set->table->driver->open(set) : PAPI_OK;

    set->head.any_thread = set->head.own_thread = &steps.calls;
    /* Only a sample shows whether each source answers. */
    if (status == PAPI_OK && set->count > 0)
        status = sample(set);
    if (status == PAPI_OK)
        *counters = &set->head;
    else
        sampling_close(&set->head);
    return status;
}

void sampling_close(struct counters *counters)
{
    struct table_set *set = (struct table_set *)counters;

    if (set->table->driver->close)
        set->table->driver->close(set);
    free(set);
}
