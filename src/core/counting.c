#include "core/counting.h"

#include "core/registry.h"
#include "core/triggers.h"

int counting_check_bound(const struct eventset *set)
{
    if (set->contents.component == UNBOUND)
        return fail(PAPI_ENOCMP, "event set %d has no event, and so no component; add an event first", set->handle);
    return PAPI_OK;
}

int counting_take_scratch(struct eventset *set)
{
    if (set->scratch_users++ == 0)
        return PAPI_OK;
    set->scratch_users--;
    return fail(PAPI_ECNFLCT, "event set %d is being read already; try again", set->handle);
}

void counting_found_company(const struct eventset *set)
{
    struct thread *thread = set->counted;

    if (!set->opened.counters->displaces)
        return;
    thread->company++;
    if (set->serial > thread->newest_started || thread->running_sets == 0)
        thread->newest_started = set->serial;
}

void counting_open_other_route(struct eventset *set)
{
    for (int i = 0; i < set->contents.count; i++)
        set->contents.members[i].offset = 0;
    set->losses = 0;
    if (set->opened.route == ROUTE_WRITTEN)
        set->opened.route = ROUTE_DIRECT;
    if (set->opened.route == ROUTE_FORMULAS && set->opened.native_count <= MAX_COMPUTED_NATIVES)
        set->slot->computed = calls_for_this_thread(set);
}

int counting_start_with_triggers(struct eventset *set)
{
    int status = triggers_prepare(set);

    if (status != PAPI_OK)
        return status;
    status = counting_mark_running(set)->start(set->opened.counters);
    if (status == PAPI_OK) {
        triggers_arm(set);
    } else {
        triggers_disarm(set);
        counting_mark_stopped(set, status);
    }
    return status;
}

/* Terms are not read at quite the same instant, and estimates are rough, so a difference can dip below 0. */
inline long long member_formula(const struct eventset *set, const struct member *member, const long long *natives)
{
    const struct recipe *recipe = member->recipe;
    long long value;

    if (UNLIKELY(member->number == PAPI_DATATYPE_FP64))
        return number_from_double(
            formula_evaluate_mixed(recipe->formula, natives, member->positions, recipe->facts->numbers, recipe->max_hz),
            member->number);
    if (!formula_take_shortcut(&member->shortcut, natives, &value))
        value = formula_evaluate(recipe->formula, natives, member->positions, recipe->max_hz);
    return value < 0 && (IS_PRESET(member->code) || set->contents.scope.multiplex) ? 0 : value;
}

static inline long long value_of(const struct eventset *set, const struct member *member, const long long *natives)
{
    long long value = member->recipe->formula ? member_formula(set, member, natives) : natives[member->positions[0]];

    return member->offset ? number_sum(value, member->offset, member->number) : value;
}

static int check_losses(const struct eventset *set)
{
    if (LIKELY(!set->losses))
        return PAPI_OK;
    return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_ECLOST,
                        "an overflow handler of event set %d did not return, and the set stayed paused until the next "
                        "call; let the handler return, or use PAPI_OVERFLOW_FORCE_SW",
                        set->handle);
}

static int evaluate_last(struct eventset *set, long long *values)
{
    for (int i = 0; i < set->contents.count; i++) {
        struct member *member = &set->contents.members[i];

        member->value = value_of(set, member, set->opened.last_natives);
        if (values)
            values[i] = member->value;
    }
    return set->stop_status = check_losses(set);
}

int counting_finish_stop(struct eventset *set, int status, long long *values)
{
    counting_mark_stopped(set, status);
    set->stop_status = status;
    return status == PAPI_OK ? evaluate_last(set, values) : status;
}

/* For the members from the first that has no common shape on. */
static OUT_OF_LINE int evaluate_rest(const struct eventset *set, const struct member *member, const long long *natives,
                                     long long *values)
{
    for (; member < set->contents.members + set->contents.count; member++)
        *values++ = value_of(set, member, natives);
    return PAPI_OK;
}

static ALWAYS_INLINE bool evaluate_common(const struct member *member, const long long *natives, long long *value)
{
    const int *position = member->positions;

    if (UNLIKELY(!member->sum_end))
        return formula_take_shortcut(&member->shortcut, natives, value) && *value >= 0;
    *value = natives[*position];
    while (++position != member->sum_end)
        *value = wrapping_sum(*value, natives[*position]);
    return true;
}

int counting_read_computed(const struct slot *slot, long long *values)
{
    long long natives[MAX_COMPUTED_NATIVES], value = 0;
    int status = slot->computed->read(slot->counters, natives);

    if (UNLIKELY(status != PAPI_OK))
        return status;
    const struct eventset *set = slot->set;
    const struct member *member = set->contents.members;
    for (int left = set->contents.count; LIKELY(evaluate_common(member, natives, &value)); member++) {
        *values++ = value;
        if (--left == 0)
            return PAPI_OK;
    }
    return evaluate_rest(set, member, natives, values);
}

static void give(const struct member *member, long long value, long long *place, bool add)
{
    *place = add ? number_sum(*place, value, member->number) : value;
}

static int last_values(const struct eventset *set, long long *values, bool add)
{
    if (set->stop_status != PAPI_OK)
        return fail(set->stop_status, "event set %d has no values, because its last stop failed; start it again",
                    set->handle);
    for (int i = 0; i < set->contents.count && values; i++)
        give(&set->contents.members[i], set->contents.members[i].value, &values[i], add);
    return counting_check_bound(set);
}

int counting_stop(struct eventset *set, long long *values)
{
    if (!set_is_running(set))
        return fail(set->contents.component == UNBOUND ? PAPI_ENOCMP : PAPI_ENOTRUN,
                    "event set %d is not running; call PAPI_start first", set->handle);
    if (set->state == SET_ORPHANED) {
        set->state = SET_IDLE;
        return last_values(set, values, false);
    }
    /* First, or a late signal would switch the counters back on. */
    if (set->opened.route == ROUTE_TRIGGERS) {
        triggers_check_handler(set);
        triggers_check_delivery(set);
        triggers_disarm(set);
    }
    return counting_finish_stop(set, calls_for_this_thread(set)->stop(set->opened.counters, set->opened.last_natives),
                                values);
}

enum sampling { READ, PEEK, ACCUM, RESET };

/* The value that was just taken becomes the member's zero. */
static void move_zero(struct member *member, long long taken)
{
    if (member->trigger.threshold && !member->is_level)
        member->trigger.due = wrapping_sum(member->trigger.due, -value_as_integer(member, taken));
    member->offset = member->value = 0;
    member->kept = (struct reading){0};
}

/* The program sees no value of a peek or a reset, so an event that has not been counted yet is no cause to warn. */
static int read_quietly(struct counters *counters, const struct counter_calls *calls, long long *natives)
{
    bool warned = atomic_load_explicit(&counters->warned, memory_order_relaxed);

    atomic_store_explicit(&counters->warned, true, memory_order_relaxed);
    int status = calls->read(counters, natives);
    atomic_store_explicit(&counters->warned, warned, memory_order_relaxed);
    return status;
}

static int sample_into(struct eventset *set, enum sampling how, long long *natives, long long *values)
{
    const struct counter_calls *calls = calls_for_this_thread(set);
    struct counters *counters = set->opened.counters;
    int status = PAPI_OK;

    if (UNLIKELY(set->opened.route == ROUTE_TRIGGERS) && how != PEEK) {
        triggers_check_handler(set);
        status = how == RESET ? PAPI_OK : check_losses(set);
    }
    if (status == PAPI_OK)
        status = how == READ    ? calls->read(counters, natives)
                 : how == ACCUM ? calls->take(counters, natives)
                                : read_quietly(counters, calls, natives);
    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++) {
        struct member *member = &set->contents.members[i];
        long long value = value_of(set, member, natives);

        if (how != RESET)
            give(member, value, &values[i], how == ACCUM);
        if (how == ACCUM || how == RESET)
            move_zero(member, value);
    }
    return status;
}

static int sample(struct eventset *set, enum sampling how, long long *values)
{
    if (!set->opened.scratch_values) {
        long long natives[set->opened.native_count];

        return sample_into(set, how, natives, values);
    }
    int status = counting_take_scratch(set);
    if (status != PAPI_OK)
        return status;
    status = sample_into(set, how, set->opened.scratch_values, values);
    set->scratch_users--;
    return status;
}

int counting_read(struct eventset *set, long long *values)
{
    return LIKELY(set->state == SET_RUNNING) ? sample(set, READ, values) : last_values(set, values, false);
}

int counting_peek(struct eventset *set, long long *values)
{
    return set->state == SET_RUNNING ? sample(set, PEEK, values) : last_values(set, values, false);
}

static void clear_members(struct eventset *set)
{
    for (int i = 0; i < set->contents.count; i++)
        move_zero(&set->contents.members[i], 0);
    if (set->state == SET_STOPPED)
        set->state = SET_IDLE;
}

int counting_accum(struct eventset *set, long long *values)
{
    if (set->state == SET_RUNNING)
        return sample(set, ACCUM, values);
    int status = last_values(set, values, true);
    if (status == PAPI_OK)
        clear_members(set);
    return status;
}

int counting_reset(struct eventset *set)
{
    int status = counting_check_bound(set);

    /* Only overflow needs the values that are dropped, to keep its phase. */
    if (set->state == SET_RUNNING && set->opened.route == ROUTE_TRIGGERS)
        sample(set, RESET, NULL);
    if (set->state == SET_RUNNING)
        status = calls_for_this_thread(set)->reset(set->opened.counters);
    if (status != PAPI_OK)
        return status;
    clear_members(set);
    set->losses = 0;
    if (set->state != SET_RUNNING)
        set->stop_status = PAPI_OK;
    return PAPI_OK;
}

/* A component may let the source itself be set. */
static int write_source(const struct eventset *set, const struct member *member, long long value)
{
    const struct component_calls *calls = component_at(set->contents.component)->calls;

    if (!calls->write || member->recipe->formula || !set->opened.counters)
        return PAPI_OK;
    return calls->write(set->opened.counters, member->positions[0], value);
}

int counting_write(struct eventset *set, const long long *values)
{
    static const long long zeros[MAX_NATIVES];
    int status = counting_reset(set);

    if (status != PAPI_OK)
        return status;
    slot_close_routes(set->slot);
    if (set->opened.route == ROUTE_DIRECT)
        set->opened.route = ROUTE_WRITTEN;
    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++) {
        struct member *member = &set->contents.members[i];

        if (member->is_level || component_at(set->contents.component)->writes_totals)
            status = write_source(set, member, values[i]);
        if (member->is_level)
            continue;
        member->value = values[i];
        if (set->state == SET_RUNNING)
            member->offset = number_difference(values[i], value_of(set, member, zeros), member->number);
        member->trigger.due = wrapping_sum(member->trigger.due, value_as_integer(member, values[i]));
    }
    return status;
}
