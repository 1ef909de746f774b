#include "measure/meter.h"

#include <stdlib.h>

#include "measure/sets.h"
#include "os/clock.h"
#include "os/error.h"

enum { FIRST_PAUSE_NS = 1000000, LONGEST_PAUSE_NS = 1000000000 };

/* A counter in a set, with what it had counted when the set last started. */
struct meter_member {
    int counter;
    bool is_added;
    bool is_refused; /* for good, while its set runs */
    struct reading carried;
};

struct meter_set {
    const struct plan_batch *batch;
    int handle; /* PAPI_NULL unless it runs */
    bool multiplexed, has_run;
    int member_count;
    struct meter_member *members;
    int *codes;
    PAPIX_reading_t *raw;
};

bool meter_has(const struct meter *meter, int counter)
{
    const struct plan_counter *planned = &meter->plan->counters[counter];

    return meter->plan->batches[planned->batch].pass == meter->pass && (!meter->takes || meter->takes(meter, planned));
}

bool meter_multiplexes(const struct meter *meter, int counter)
{
    const struct plan_batch *batch = &meter->plan->batches[meter->plan->counters[counter].batch];

    for (int i = 0; i < meter->set_count; i++)
        if (meter->sets[i].batch == batch)
            return meter->sets[i].multiplexed;
    return false;
}

static bool create_set(struct meter *meter, int batch)
{
    const struct measure_plan *plan = meter->plan;
    struct meter_set *set = &meter->sets[meter->set_count];
    size_t room = (size_t)plan->batches[batch].size;

    for (int counter = 0; counter < plan->counter_count; counter++) {
        if (plan->counters[counter].batch != batch || !meter_has(meter, counter))
            continue;
        if (!set->members) {
            meter->set_count++;
            *set = (struct meter_set){&plan->batches[batch], PAPI_NULL, .members = calloc(room, sizeof *set->members),
                                      .codes = calloc(room, sizeof *set->codes), .raw = calloc(room, sizeof *set->raw)};
            if (!set->members || !set->codes || !set->raw)
                return false;
            set->raw->size = sizeof *set->raw;
        }
        set->members[set->member_count++].counter = counter;
    }
    return true;
}

static void clear_sample(struct meter *meter)
{
    for (int i = 0; i < meter->plan->counter_count; i++)
        meter->sample[i] = (PAPIX_reading_t){.size = sizeof *meter->sample, .flags = PAPIX_READING_LOST};
}

int meter_create(struct meter *meter)
{
    const struct measure_plan *plan = meter->plan;

    meter->direct_set = meter->only_set = PAPI_NULL;
    meter->set_count = 0;
    meter->sample = calloc((size_t)plan->counter_count + 1, sizeof *meter->sample);
    meter->sets = calloc((size_t)plan->batch_count + 1, sizeof *meter->sets);
    bool created = meter->sample && meter->sets;
    for (int batch = 0; batch < plan->batch_count && created; batch++)
        created = create_set(meter, batch);
    if (!created) {
        meter_free(meter);
        return fail_no_memory();
    }
    clear_sample(meter);
    return PAPI_OK;
}

void meter_free(struct meter *meter)
{
    for (int i = 0; i < meter->set_count; i++) {
        free(meter->sets[i].members);
        free(meter->sets[i].codes);
        free(meter->sets[i].raw);
    }
    free(meter->sets);
    free(meter->sample);
    meter->sets = NULL;
    meter->sample = NULL;
    meter->set_count = 0;
}

static void leave_out(const struct meter *meter, struct meter_member *member)
{
    member->is_added = false;
    if (meter->left_out)
        meter->left_out(meter, member->counter);
}

/* Another set or program has taken counters since the plan was made, so even a team has to break up. A set
 * keeps the way in which it first ran: an exact one has no times, so its counts would be scaled by the later ones. */
static bool turn_to_multiplexing(struct meter_set *set)
{
    if (set->multiplexed || set->has_run || set->batch->reach == REACH_PROCESS)
        return false;
    set->multiplexed = measure_set_multiplex(set->handle, false) == PAPI_OK;
    return set->multiplexed;
}

/* One call opens the set once, not once for each event. Gives how many went in. */
static int add_at_once(const struct meter *meter, const struct meter_set *set)
{
    int *codes = set->codes;

    for (int i = 0; i < set->member_count; i++)
        if (PAPI_event_name_to_code(meter->plan->counters[set->members[i].counter].name, &codes[i]) != PAPI_OK)
            return 0;
    int result = PAPI_add_events(set->handle, codes, set->member_count);
    return result == PAPI_OK ? set->member_count : result > 0 ? result : 0;
}

/* Gives the first failure, which leaves out only its counter. */
static int add_members(const struct meter *meter, struct meter_set *set)
{
    int first_failure = PAPI_OK;

    for (int i = add_at_once(meter, set); i < set->member_count; i++) {
        struct meter_member *member = &set->members[i];
        const char *name = meter->plan->counters[member->counter].name;
        int status = PAPI_add_named_event(set->handle, name);

        if (measure_lacks_room(status)) {
            turn_to_multiplexing(set);
            status = PAPI_add_named_event(set->handle, name);
        }
        member->is_refused = status != PAPI_OK && !measure_lacks_room(status);
        if (measure_relay(status) != PAPI_OK)
            leave_out(meter, member);
        if (first_failure == PAPI_OK)
            first_failure = status;
    }
    return first_failure;
}

static int start_counting(const struct meter *meter, struct meter_set *set)
{
    bool waits = meter->place.kind == PLACE_COMMAND && set->batch->reach == REACH_PLACE;
    int (*start)(int) = waits ? PAPIX_start_on_exec : PAPI_start;
    int status = start(set->handle);

    if (status == PAPI_ECNFLCT) {
        turn_to_multiplexing(set);
        status = start(set->handle);
    }
    return measure_relay(status);
}

/* Each change opens a set again, so the events come last. But an empty set is tried on a process's first thread alone,
 * which may have exited. */
static int open_set(const struct meter *meter, struct meter_set *set)
{
    const struct plan_batch *batch = set->batch;
    bool aims_last = meter->place.kind == PLACE_PROCESS;
    bool takes_turns = batch->multiplexed || (set->has_run && set->multiplexed);
    int status = measure_set_create(batch->component, &set->handle), added = PAPI_OK;

    for (int i = 0; i < set->member_count; i++) {
        set->members[i].is_added = true;
        set->members[i].is_refused = false;
    }
    if (status == PAPI_OK)
        set->multiplexed =
            takes_turns && measure_set_multiplex(set->handle, batch->multiplexed && batch->has_team) == PAPI_OK;
    if (status == PAPI_OK && !aims_last)
        status = measure_set_aim(set->handle, batch->reach, meter->place);
    if (status == PAPI_OK)
        added = add_members(meter, set);
    if (status == PAPI_OK && added != PAPI_OK && PAPI_num_events(set->handle) == 0)
        status = added;
    if (status == PAPI_OK && aims_last)
        status = measure_set_aim(set->handle, batch->reach, meter->place);
    if (status == PAPI_OK)
        status = start_counting(meter, set);
    set->has_run |= status == PAPI_OK;
    if (status == PAPI_OK)
        return added;
    for (int i = 0; i < set->member_count; i++)
        if (set->members[i].is_added)
            leave_out(meter, &set->members[i]);
    measure_set_destroy(&set->handle);
    return status;
}

static void sample_set(struct meter *meter, const struct meter_set *set)
{
    const PAPIX_reading_t *raw = set->raw;
    bool is_read = set->handle != PAPI_NULL && PAPIX_read_raw(set->handle, set->raw) == PAPI_OK;

    for (const struct meter_member *member = set->members; member < set->members + set->member_count; member++) {
        const struct event_type *type = &meter->plan->counters[member->counter].type;
        PAPIX_reading_t *now = &meter->sample[member->counter];
        const PAPIX_reading_t *given = is_read && member->is_added ? raw++ : NULL;

        if (!given || (given->flags & PAPIX_READING_LOST)) {
            now->flags |= PAPIX_READING_LOST;
            continue;
        }
        now->count = type->kind == PAPIX_KIND_LEVEL ? given->count
                                                    : number_sum(member->carried.count, given->count, type->number);
        now->wanted_ns = member->carried.wanted_ns + given->wanted_ns;
        now->running_ns = member->carried.running_ns + given->running_ns;
        now->flags = member->carried.flags | given->flags;
    }
}

void meter_sample_sets(struct meter *meter)
{
    for (int i = 0; i < meter->set_count; i++)
        sample_set(meter, &meter->sets[i]);
}

static void find_shortcuts(struct meter *meter)
{
    const struct measure_plan *plan = meter->plan;
    const struct meter_set *set = meter->sets;

    if (meter->set_count != 1 || set->member_count != plan->counter_count)
        return;
    bool is_plain = !set->multiplexed;
    for (int i = 0; i < plan->counter_count; i++) {
        const struct event_type *type = &plan->counters[i].type;

        is_plain &= type->kind == PAPIX_KIND_TOTAL && type->number != PAPI_DATATYPE_FP64 && !type->is_tied &&
                    !plan->read_every_ns;
    }
    meter->only_set = set->handle;
    meter->direct_set = is_plain ? set->handle : PAPI_NULL;
}

int meter_start(struct meter *meter)
{
    int first_failure = PAPI_OK;

    clear_sample(meter);
    meter->multiplexed = false;
    meter->retry_at_ns = meter->retry_pause_ns = 0;
    for (struct meter_set *set = meter->sets; set < meter->sets + meter->set_count; set++) {
        int status = open_set(meter, set);

        if (first_failure == PAPI_OK)
            first_failure = status;
        meter->multiplexed |= set->multiplexed;
        for (struct meter_member *member = set->members; member < set->members + set->member_count; member++) {
            member->carried = (struct reading){0};
            meter->sample[member->counter].flags = member->is_added ? 0 : PAPIX_READING_LOST;
        }
    }
    if (first_failure == PAPI_OK)
        find_shortcuts(meter);
    return first_failure;
}

void meter_stop(struct meter *meter)
{
    meter_sample(meter);
    meter->direct_set = meter->only_set = PAPI_NULL;
    for (int i = 0; i < meter->set_count; i++)
        measure_set_destroy(&meter->sets[i].handle);
}

void meter_forget(struct meter *meter)
{
    meter->direct_set = meter->only_set = PAPI_NULL;
    for (int i = 0; i < meter->set_count; i++)
        meter->sets[i].handle = PAPI_NULL;
    meter_sample_sets(meter);
}

static bool has_loss(const struct meter *meter, const struct meter_set *set)
{
    for (const struct meter_member *member = set->members; member < set->members + set->member_count; member++)
        if ((!member->is_refused || set->handle == PAPI_NULL) && (meter->sample[member->counter].flags & METER_LOSSES))
            return true;
    return false;
}

/* Opening anew would drop the children that have inherited the set, and a command's exec is past. */
static bool may_reopen(const struct meter *meter)
{
    return !meter->place.with_children && meter->place.kind != PLACE_COMMAND;
}

static void restart(struct meter *meter, struct meter_set *set)
{
    sample_set(meter, set);
    for (struct meter_member *member = set->members; member < set->members + set->member_count; member++) {
        PAPIX_reading_t *now = &meter->sample[member->counter];

        member->carried = reading_from(now);
        /* A reset cannot bring back what the kernel hides from the counter. */
        member->carried.flags =
            ((now->flags & ~(unsigned)METER_FLAGS) + METER_RESTART) | (now->flags & PAPIX_READING_UNFOLLOWED);
    }
    if (may_reopen(meter)) {
        measure_set_destroy(&set->handle);
        open_set(meter, set);
        meter->multiplexed |= set->multiplexed;
    } else if (set->handle != PAPI_NULL) {
        PAPI_reset(set->handle);
    }
    sample_set(meter, set);
}

bool meter_recover(struct meter *meter)
{
    long long now = 0;

    for (struct meter_set *set = meter->sets; set < meter->sets + meter->set_count; set++) {
        if (!has_loss(meter, set))
            continue;
        now = clock_nanoseconds(CLOCK_MONOTONIC);
        if (now < meter->retry_at_ns)
            return false;
        meter->direct_set = meter->only_set = PAPI_NULL;
        restart(meter, set);
    }
    if (!now)
        return false;
    /* After a long calm, a new loss is tried as soon as the first was. */
    if (now - meter->retry_at_ns > LONGEST_PAUSE_NS)
        meter->retry_pause_ns = FIRST_PAUSE_NS / 2;
    meter->retry_pause_ns = 2 * meter->retry_pause_ns < LONGEST_PAUSE_NS ? 2 * meter->retry_pause_ns : LONGEST_PAUSE_NS;
    meter->retry_at_ns = now + meter->retry_pause_ns;
    meter_sample_sets(meter);
    return true;
}

struct reading meter_across_gap(struct reading before, struct reading now, int number)
{
    struct reading seen = reading_since(now, before, number);

    /* A set that was read directly may have been lost along with its last good count. */
    if (number_to_double(seen.count, number) < 0 || seen.running_ns < 0 || seen.wanted_ns < 0)
        seen = (struct reading){.flags = seen.flags};
    seen.flags = (seen.flags & ~(unsigned)PAPIX_READING_LOST) | PAPIX_READING_INTERRUPTED;
    return seen;
}
