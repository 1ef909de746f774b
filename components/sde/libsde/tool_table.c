/* What libpapi calls. */
#include <string.h>

#include "counters.h"

union bits {
    long long whole;
    double floating;
};

static int find(const char *name)
{
    const struct counter *counter = counter_find(name);

    return counter ? counter->id : -1;
}

static const char *name_of(int id)
{
    return counter_at(id)->name;
}

static const char *description_of(int id)
{
    return counter_at(id)->description;
}

static struct sde_facts facts_of(int id)
{
    static const enum sde_shape shapes[] = {[VARIABLE] = SDE_NUMBER,
                                            [CALLBACK] = SDE_NUMBER,
                                            [CREATED] = SDE_NUMBER,
                                            [GROUP] = SDE_GROUP,
                                            [RECORDER] = SDE_COLLECTION,
                                            [RECORDER_LENGTH] = SDE_NUMBER,
                                            [RECORDER_QUANTILE] = SDE_COLLECTION,
                                            [COUNTING_SET] = SDE_COLLECTION};
    const struct counter *counter = counter_at(id);
    const struct definition *definition = counter_definition(counter);

    if (!definition)
        return (struct sde_facts){.changed = counter->changed};
    return (struct sde_facts){.shape = shapes[definition->origin],
                              .is_floating = definition->type >= PAPI_SDE_double,
                              .is_instant = definition->mode & PAPI_SDE_INSTANT,
                              .is_writable = definition->origin != CALLBACK && (definition->mode & PAPI_SDE_RW),
                              .operation = definition->parameter,
                              .changed = counter->changed};
}

static int next_member(int group, const void **position)
{
    const struct definition *definition = counter_at(group)->definition;
    const struct member *last = *position, *member = last ? last->next : definition ? definition->members : NULL;

    *position = member;
    return member ? member->counter->id : -1;
}

/* The program changes its variables with no lock of ours. */
__attribute__((no_sanitize_thread)) static long long load(const struct definition *variable)
{
    switch (variable->type) {
    case PAPI_SDE_int:
        return *(volatile int *)variable->address;
    case PAPI_SDE_float:
        return (union bits){.floating = *(volatile float *)variable->address}.whole;
    case PAPI_SDE_double:
        return (union bits){.floating = *(volatile double *)variable->address}.whole;
    default:
        return *(volatile long long *)variable->address;
    }
}

static int read_defined(const struct counter *counter, const struct definition *definition, long long *value)
{
    int status = SDE_OK;

    if (definition->origin == VARIABLE) {
        *value = load(definition);
    } else if (definition->origin == CALLBACK) {
        *value = definition->callback(definition->address);
    } else if (definition->origin == RECORDER || definition->origin == RECORDER_QUANTILE) {
        status = recorder_read(counter, definition, value);
    } else if (definition->origin == COUNTING_SET) {
        counters_lock();
        status = counter->definition == definition ? counting_set_read(counter, value) : SDE_ENOEVNT;
        counters_unlock();
    } else {
        *value = (definition->recorder ? definition->recorder : counter)->value;
    }
    return status;
}

static int read_counter(int id, long long *value)
{
    struct counter *counter = counter_at(id);

    counter->readers++;
    const struct definition *definition = counter_definition(counter);
    int status = definition ? read_defined(counter, definition, value) : SDE_ENOEVNT;
    counter->readers--;
    return status;
}

static void store(const struct definition *variable, union bits value)
{
    if (variable->type == PAPI_SDE_int)
        *(int *)variable->address = (int)value.whole;
    else if (variable->type == PAPI_SDE_float)
        *(float *)variable->address = (float)value.floating;
    else
        memcpy(variable->address, &value, sizeof value);
}

static int write_counter(int id, long long value)
{
    struct counter *counter = counter_at(id);

    counter->readers++;
    const struct definition *definition = counter_definition(counter);
    if (definition && definition->origin == VARIABLE)
        store(definition, (union bits){value});
    else if (definition && definition->origin == CREATED)
        counter->value = value;
    counter->readers--;
    return definition ? SDE_OK : SDE_ENOEVNT;
}

static void restart(int id)
{
    struct counter *counter = counter_at(id);
    const struct definition *definition = counter->definition;

    if (!definition || definition->origin != COUNTING_SET)
        return;
    counters_lock();
    if (counter->definition == definition)
        counting_set_clear(counter);
    counters_unlock();
}

static void set_listener(sde_listener *listener)
{
    increment_listener = listener;
}

const struct sde_tool_table SDE_TOOL_TABLE = {.count = counters_count,
                                              .find = find,
                                              .name = name_of,
                                              .description = description_of,
                                              .time = counters_time,
                                              .facts = facts_of,
                                              .member = next_member,
                                              .read = read_counter,
                                              .write = write_counter,
                                              .restart = restart,
                                              .listen = set_listener};
