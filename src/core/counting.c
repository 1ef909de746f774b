#include "core/counting.h"

#include "core/overflow.h"
#include "core/registry.h"

int counting_check_bound(const struct eventset *set)
{
    if (set->contents.component == UNBOUND)
        return fail(PAPI_ENOCMP, "event set %d has no event, and so no component; add an event first", set->handle);
    return PAPI_OK;
}

static const struct counter_calls *calls_for_this_thread(const struct eventset *set)
{
    return set->opened_by == arch_thread() ? set->counters->own_thread : set->counters->any_thread;
}

static void close_direct_route(const struct eventset *set)
{
    slots[set->handle].direct = (struct direct_calls){0};
}

static inline void count_running(const struct eventset *set, int change)
{
    struct thread *thread = set->counted;

    if (UNLIKELY(!thread))
        return;
    if (change > 0)
        thread->newest_started = set->serial;
    atomic_store_explicit(&thread->running_sets,
                          atomic_load_explicit(&thread->running_sets, memory_order_relaxed) + change,
                          memory_order_relaxed);
}

static void clear_offsets(struct eventset *set)
{
    for (int i = 0; i < set->contents.count; i++)
        set->contents.members[i].offset = 0;
    set->has_offsets = false;
}

const struct counter_calls *counting_mark_running(struct eventset *set)
{
    const struct counter_calls *calls = calls_for_this_thread(set);

    if (UNLIKELY(set->has_offsets))
        clear_offsets(set);
    if (LIKELY(set->is_direct)) {
        slots[set->handle].counters = set->counters;
        slots[set->handle].direct = (struct direct_calls){calls->reset, calls->stop, calls->read, calls->take};
    }
    count_running(set, 1);
    set->running = set->has_measured = true;
    return calls;
}

inline void counting_mark_stopped(struct eventset *set)
{
    close_direct_route(set);
    count_running(set, -1);
    set->running = false;
}

int counting_start_with_triggers(struct eventset *set)
{
    int status = overflow_prepare(set);

    if (status != PAPI_OK)
        return status;
    status = counting_mark_running(set)->start(set->counters);
    if (status == PAPI_OK) {
        overflow_arm(set);
    } else {
        overflow_disarm(set);
        counting_mark_stopped(set);
    }
    return status;
}

/* Terms are not read at quite the same instant, and estimates are rough, so a difference can dip below 0. */
static inline long long value_of(const struct eventset *set, const struct member *member, const long long *natives)
{
    const struct recipe *recipe = member->recipe;

    if (!recipe->formula)
        return number_sum(natives[member->positions[0]], member->offset, member->number);
    if (member->number == PAPI_DATATYPE_FP64)
        return number_from_double(
            formula_evaluate_mixed(recipe->formula, natives, member->positions, recipe->facts->numbers, recipe->max_hz),
            member->number);
    long long value = formula_evaluate(recipe->formula, natives, member->positions, recipe->max_hz);
    if (value < 0 && (IS_PRESET(member->code) || set->contents.scope.multiplex))
        value = 0;
    return wrapping_sum(value, member->offset);
}

static OUT_OF_LINE int evaluate_last(struct eventset *set, long long *values)
{
    for (int i = 0; i < set->contents.count; i++) {
        struct member *member = &set->contents.members[i];

        member->value = value_of(set, member, set->last_natives);
        if (values)
            values[i] = member->value;
    }
    return PAPI_OK;
}

int counting_finish_stop(struct eventset *set, int status, long long *values)
{
    counting_mark_stopped(set);
    set->stop_status = status;
    if (UNLIKELY(status != PAPI_OK))
        return status;
    struct member *members = set->contents.members;
    long long *natives = set->last_natives;
    size_t count = (size_t)set->contents.count;

    if (UNLIKELY(!set->is_direct || set->has_offsets))
        return evaluate_last(set, values);
    /* With no array of the program's, the copy goes nowhere. */
    values = values ? values : natives;
    for (size_t i = 0; i < count; i++)
        members[i].value = values[i] = natives[i];
    return PAPI_OK;
}

static int last_values(const struct eventset *set, long long *values)
{
    if (set->stop_status != PAPI_OK)
        return fail(set->stop_status, "event set %d has no values, because its last stop failed; start it again",
                    set->handle);
    for (int i = 0; i < set->contents.count && values; i++)
        values[i] = set->contents.members[i].value;
    return counting_check_bound(set);
}

int counting_stop(struct eventset *set, long long *values)
{
    if (!set->running)
        return fail(set->contents.component == UNBOUND ? PAPI_ENOCMP : PAPI_ENOTRUN,
                    "event set %d is not running; call PAPI_start first", set->handle);
    if (!set->counters) {
        set->running = false;
        return last_values(set, values);
    }
    /* First, or a late signal would switch the counters back on. */
    if (set->has_triggers)
        overflow_disarm(set);
    return counting_finish_stop(set, calls_for_this_thread(set)->stop(set->counters, set->last_natives), values);
}

static bool is_counting(const struct eventset *set)
{
    return set->running && set->counters;
}

static int sample(struct eventset *set, bool take, long long *values)
{
    long long natives[MAX_NATIVES];

    if (!is_counting(set))
        return last_values(set, values);
    const struct counter_calls *calls = calls_for_this_thread(set);
    int status = (take ? calls->take : calls->read)(set->counters, natives);
    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++)
        values[i] = value_of(set, &set->contents.members[i], natives);
    return status;
}

static int sample_quietly(struct eventset *set, bool take, long long *values)
{
    if (!is_counting(set))
        return last_values(set, values);
    bool warned = atomic_load_explicit(&set->counters->warned, memory_order_relaxed);
    atomic_store_explicit(&set->counters->warned, true, memory_order_relaxed);
    int status = sample(set, take, values);
    atomic_store_explicit(&set->counters->warned, warned, memory_order_relaxed);
    return status;
}

int counting_read(struct eventset *set, long long *values)
{
    return sample(set, false, values);
}

int counting_peek(struct eventset *set, long long *values)
{
    return sample_quietly(set, false, values);
}

/* The values that were just taken become the members' zero. */
static void move_zero(struct eventset *set, const long long *taken)
{
    for (int i = 0; i < set->contents.count; i++) {
        struct member *member = &set->contents.members[i];

        member->trigger.due = wrapping_sum(member->trigger.due, -taken[i]);
        member->offset = member->value = 0;
    }
}

int counting_accum(struct eventset *set, long long *values)
{
    long long taken[MAX_NATIVES];
    int status = sample(set, true, taken);

    if (status != PAPI_OK)
        return status;
    for (int i = 0; i < set->contents.count; i++)
        values[i] = wrapping_sum(values[i], taken[i]);
    move_zero(set, taken);
    return PAPI_OK;
}

int counting_reset(struct eventset *set)
{
    long long taken[MAX_NATIVES];

    if (!is_counting(set))
        set->stop_status = PAPI_OK;
    int status = sample_quietly(set, false, taken);
    if (is_counting(set))
        status = calls_for_this_thread(set)->reset(set->counters);
    if (status == PAPI_OK)
        move_zero(set, taken);
    return status;
}

int counting_write(struct eventset *set, const long long *values)
{
    static const long long zeros[MAX_NATIVES];
    int status = counting_reset(set);

    if (status != PAPI_OK)
        return status;
    close_direct_route(set);
    set->has_offsets = true;
    for (int i = 0; i < set->contents.count; i++) {
        struct member *member = &set->contents.members[i];

        /* A level has no zero to move. */
        if (member->is_level)
            continue;
        member->value = values[i];
        member->offset = (long long)((unsigned long long)values[i] - (unsigned long long)value_of(set, member, zeros));
        member->trigger.due = wrapping_sum(member->trigger.due, values[i]);
    }
    return PAPI_OK;
}

int counting_read_raw(struct eventset *set, PAPIX_reading_t *readings)
{
    PAPIX_reading_t natives[MAX_NATIVES];
    long long counts[MAX_NATIVES];
    size_t size = readings->size;
    int status = set->has_measured ? calls_for_this_thread(set)->read_raw(set->counters, natives) : PAPI_OK;

    for (int i = 0; i < set->native_count && set->has_measured && status == PAPI_OK; i++)
        counts[i] = natives[i].count;
    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++) {
        const struct member *member = &set->contents.members[i];
        struct reading whole = set->has_measured ? reading_from(&natives[member->positions[0]]) : member->kept;

        for (int k = 1; set->has_measured && k < member->recipe->count; k++)
            whole.flags |= natives[member->positions[k]].flags;
        if (set->has_measured && member->recipe->formula)
            whole.count = formula_evaluate(member->recipe->formula, counts, member->positions, member->recipe->max_hz);
        *(PAPIX_reading_t *)((char *)readings + (size_t)i * size) =
            (PAPIX_reading_t){size, whole.count, whole.wanted_ns, whole.running_ns, whole.flags};
    }
    return status;
}

int counting_coverage(struct eventset *set, double *shares)
{
    PAPIX_reading_t readings[MAX_NATIVES];

    readings[0].size = sizeof *readings;
    int status = counting_read_raw(set, readings);
    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++)
        shares[i] = reading_coverage(reading_from(&readings[i]));
    return status;
}
