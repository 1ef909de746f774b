/* Counters are always packed as if for passes, each into the first round of batches that has room. plan_finish then
 * leaves the rounds as passes, or has them all run at once and take turns. */
#include "measure/batches.h"

#include <stdlib.h>
#include <string.h>

#include "measure/sets.h"
#include "os/array.h"
#include "os/error.h"

enum { ANY_ROUND = -1 };

static int find_counter(const struct measure_plan *plan, int code, int round)
{
    for (int i = 0; i < plan->counter_count; i++)
        if (plan->counters[i].code == code &&
            (round == ANY_ROUND || plan->batches[plan->counters[i].batch].pass == round))
            return i;
    return -1;
}

static int rounds_in_use(const struct measure_plan *plan)
{
    int rounds = 0;

    for (const struct plan_batch *batch = plan->batches; batch < plan->batches + plan->batch_count; batch++)
        if (batch->size && batch->pass >= rounds)
            rounds = batch->pass + 1;
    return rounds;
}

static enum reach reach_of(const struct measure_plan *plan, const struct event_type *type, int trial)
{
    if (type->component == CORES_COMPONENT)
        return REACH_PLACE;
    if (type->scope <= PAPIX_SCOPE_PROCESS)
        return REACH_PROCESS;
    if (plan->place.kind != PLACE_CPU || measure_set_aim(trial, REACH_CPU, plan->place) != PAPI_OK)
        return REACH_WHOLE;
    PAPI_detach(trial);
    return REACH_CPU;
}

static int batch_for(struct measure_plan *plan, const struct event_type *type, int round)
{
    struct plan_batch batch = {.pass = round, .component = type->component};

    for (int i = 0; i < plan->batch_count; i++)
        if (plan->batches[i].pass == round && plan->batches[i].component == type->component)
            return i;
    struct plan_batch *batches = array_with_room(plan->batches, plan->batch_count, sizeof *batches);
    if (!batches)
        return fail_no_memory();
    plan->batches = batches;
    int status = measure_set_create(type->component, &batch.trial);
    if (status != PAPI_OK)
        return status;
    batch.reach = reach_of(plan, type, batch.trial);
    batches[plan->batch_count] = batch;
    return plan->batch_count++;
}

static int add_counter(struct measure_plan *plan, const struct need *need, int round)
{
    int batch = batch_for(plan, &need->type, round);

    if (batch < 0)
        return batch;
    if (plan->batches[batch].reach == REACH_PROCESS && plan->place.kind >= PLACE_CPU)
        return fail(PAPI_ECOMBO, "it belongs to one process; count it for a command or a process");
    struct plan_counter *counters = array_with_room(plan->counters, plan->counter_count, sizeof *counters);
    if (counters)
        plan->counters = counters;
    char *name = counters ? strdup(need->name) : NULL;
    int status = name ? measure_relay(PAPI_add_event(plan->batches[batch].trial, need->code)) : fail_no_memory();
    if (status != PAPI_OK) {
        free(name);
        return status;
    }
    plan->batches[batch].size++;
    counters[plan->counter_count] = (struct plan_counter){name, need->code, need->type, batch};
    return plan->counter_count++;
}

void batches_keep(struct measure_plan *plan, int count)
{
    while (plan->counter_count > count) {
        struct plan_counter *counter = &plan->counters[--plan->counter_count];
        struct plan_batch *batch = &plan->batches[counter->batch];

        if (batch->trial != PAPI_NULL)
            PAPI_remove_event(batch->trial, counter->code);
        batch->has_team &= --batch->size > 1;
        free(counter->name);
    }
}

/* All of them or none. With `shares`, a counter of any round will do. */
static int place_in_round(struct measure_plan *plan, struct need *needs, int count, int round, bool shares)
{
    int before = plan->counter_count;

    for (struct need *need = needs; need < needs + count; need++) {
        need->counter = find_counter(plan, need->code, shares ? ANY_ROUND : round);
        if (need->counter < 0)
            need->counter = add_counter(plan, need, round);
        if (need->counter < 0) {
            batches_keep(plan, before);
            return need->counter;
        }
    }
    for (int i = 0; i < count; i++)
        for (int other = 0; other < i; other++)
            if (needs[i].counter != needs[other].counter &&
                plan->counters[needs[i].counter].batch == plan->counters[needs[other].counter].batch)
                plan->batches[plan->counters[needs[i].counter].batch].has_team = true;
    return PAPI_OK;
}

/* The round that has most of them already. */
static int likeliest_round(const struct measure_plan *plan, const struct need *needs, int count, int rounds)
{
    int best = 0, most = 0;

    for (int round = 0; round < rounds; round++) {
        int found = 0;

        for (int i = 0; i < count; i++)
            found += find_counter(plan, needs[i].code, round) >= 0;
        if (found > most) {
            best = round;
            most = found;
        }
    }
    return best;
}

static int place_together(struct measure_plan *plan, struct need *needs, int count)
{
    int rounds = rounds_in_use(plan), first = likeliest_round(plan, needs, count, rounds);
    int status = place_in_round(plan, needs, count, first, !plan->allows_copies);

    for (int round = 0; round <= rounds && measure_lacks_room(status); round++)
        if (round != first)
            status = place_in_round(plan, needs, count, round, !plan->allows_copies);
    return status;
}

static int place_together_or_apart(struct measure_plan *plan, struct need *needs, int count)
{
    int status = place_together(plan, needs, count);

    if (!measure_lacks_room(status) || count == 1)
        return status;
    status = PAPI_OK;
    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = place_together(plan, needs + i, 1);
    return status;
}

int batches_place(struct measure_plan *plan, struct need *needs, int count)
{
    if (plan->fitting == FIT_IN_PASSES)
        return place_together_or_apart(plan, needs, count);
    /* All rounds will run at once, so only the cores' counters need to follow each other into one. */
    struct need *cores = malloc((size_t)count * sizeof *cores);
    int status = cores ? PAPI_OK : fail_no_memory(), found = 0;

    for (int i = 0; i < count && status == PAPI_OK; i++) {
        if (needs[i].type.component == CORES_COMPONENT)
            cores[found++] = needs[i];
        else
            status = place_together(plan, needs + i, 1);
    }
    if (status == PAPI_OK && found)
        status = place_together_or_apart(plan, cores, found);
    for (int i = 0, next = 0; i < count && status == PAPI_OK; i++)
        if (needs[i].type.component == CORES_COMPONENT)
            needs[i] = cores[next++];
    free(cores);
    return status;
}

static bool are_rivals(const struct plan_batch *one, const struct plan_batch *other)
{
    return one != other && one->size && other->size && one->component == other->component;
}

/* A set's natives are limited in number, even in turns. */
enum { MOST_IN_A_MERGED_BATCH = 32 };

/* Counters that need no company take their turns one by one, so one set can hold them, and one call read them. */
static void merge(struct measure_plan *plan, int into, int from)
{
    struct plan_batch *kept = &plan->batches[into], *emptied = &plan->batches[from];

    if (kept->has_team || emptied->has_team || kept->size + emptied->size > MOST_IN_A_MERGED_BATCH)
        return;
    for (int i = 0; i < plan->counter_count; i++)
        if (plan->counters[i].batch == from)
            plan->counters[i].batch = into;
    kept->size += emptied->size;
    emptied->size = 0;
}

static void take_turns(struct measure_plan *plan)
{
    for (int i = 0; i < plan->batch_count; i++) {
        struct plan_batch *batch = &plan->batches[i];

        batch->pass = 0;
        batch->multiplexed |= plan->fitting == FIT_MULTIPLEX && batch->component == CORES_COMPONENT;
        for (int other = 0; other < plan->batch_count; other++) {
            if (!are_rivals(batch, &plan->batches[other]) || batch->reach == REACH_PROCESS)
                continue;
            batch->multiplexed = true;
            if (other > i)
                merge(plan, i, other);
        }
    }
}

void plan_finish(struct measure_plan *plan)
{
    for (int i = 0; i < plan->batch_count; i++)
        measure_set_destroy(&plan->batches[i].trial);
    if (plan->fitting != FIT_IN_PASSES)
        take_turns(plan);
    plan->passes = rounds_in_use(plan);
    for (struct plan_event *event = plan->events; event < plan->events + plan->event_count; event++)
        for (int i = 0; i < event->counter_count; i++)
            if (plan->batches[plan->counters[event->counters[i]].batch].pass > event->pass)
                event->pass = plan->batches[plan->counters[event->counters[i]].batch].pass;
}
