#include "counters.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1024, MAX_COUNTERS = BLOCK * BLOCK, BUCKETS = 4096 };

int _sde_be_verbose, _sde_debug; /* NOLINT: PAPI's names */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct counter **blocks[BLOCK], *_Atomic buckets[BUCKETS];
static atomic_int count;
static _Atomic uint64_t now;

void counters_lock(void)
{
    pthread_mutex_lock(&lock);
}

void counters_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

int counters_count(void)
{
    return count;
}

uint64_t counters_time(void)
{
    return now;
}

struct counter *counter_at(int id)
{
    return blocks[id / BLOCK][id % BLOCK];
}

static struct counter *_Atomic *bucket_of(const char *name)
{
    return &buckets[hash_bytes(name, strlen(name)) % BUCKETS];
}

struct counter *counter_find(const char *whole_name)
{
    struct counter *counter = *bucket_of(whole_name);

    while (counter && strcmp(counter->name, whole_name) != 0)
        counter = counter->next_in_bucket;
    return counter;
}

struct definition *counter_definition(const struct counter *counter)
{
    struct definition *definition = counter->definition;

    return definition && home_stands(&definition->home) ? definition : NULL;
}

int counter_of(const struct library *library, const char *name, const char *suffix, struct counter **counter)
{
    char whole[LONGEST_NAME + sizeof ":CNT"];

    if (!name || !*name || strlen(library->name) + strlen("::") + strlen(name) > LONGEST_NAME)
        return refuse(SDE_EINVAL, "an event needs a name, of at most %d bytes with its library's", LONGEST_NAME);
    size_t size = (size_t)snprintf(whole, sizeof whole, "%s::%s%s", library->name, name, suffix) + 1;
    if ((*counter = counter_find(whole)))
        return SDE_OK;
    if (count == MAX_COUNTERS)
        return refuse(SDE_ENOMEM, "a process has at most %d names of events", MAX_COUNTERS);
    struct counter ***block = &blocks[count / BLOCK];
    if (!*block)
        *block = calloc(BLOCK, sizeof(struct counter *));
    struct counter *made = *block ? calloc(1, sizeof *made + size) : NULL;
    if (!made)
        return refuse_no_memory();
    memcpy(made->name, whole, size);
    made->id = count;
    made->library = library;
    made->next_in_bucket = *bucket_of(whole);
    *counter = (*block)[count % BLOCK] = made;
    count++;
    *bucket_of(whole) = made;
    return SDE_OK;
}

/* A library that was unloaded and loaded again can lie at the same address, and register what looks like a repeat. */
static bool may_be_reloaded(const struct definition *old, const struct definition *new)
{
    return old->home.address && old->home.address == new->home.address && old->home.unloads != new->home.unloads;
}

static bool are_alike(const struct definition *one, const struct definition *other)
{
    return one->origin == other->origin && one->origin != GROUP && one->mode == other->mode &&
           one->type == other->type && one->parameter == other->parameter && one->address == other->address &&
           one->callback == other->callback && one->element_size == other->element_size &&
           one->compare == other->compare && one->home.address == other->home.address &&
           one->home.identity == other->home.identity && one->home.unloads == other->home.unloads;
}

int counter_define(struct counter *counter, struct definition definition)
{
    const struct definition *present = counter_definition(counter);

    if (present && !may_be_reloaded(present, &definition))
        return SDE_OK;
    counter_withdraw(counter);
    /* A library that comes and goes with the same events takes no more memory each time. */
    if (!counter->latest || !are_alike(counter->latest, &definition)) {
        struct definition *copy = malloc(sizeof *copy);

        if (!copy)
            return refuse_no_memory();
        definition.older = counter->latest;
        counter->latest = memcpy(copy, &definition, sizeof *copy);
    }
    counter->value = 0;
    counter->changed = ++now;
    counter->definition = counter->latest;
    return SDE_OK;
}

void counter_withdraw(struct counter *counter)
{
    const struct definition *definition = atomic_exchange(&counter->definition, NULL);

    if (!definition)
        return;
    counter->changed = ++now;
    if (definition->origin == RECORDER)
        collection_free(counter);
    if (definition->origin == COUNTING_SET)
        counting_set_clear(counter);
}

int counter_register(const struct library *library, const char *name, struct definition definition, void **handle)
{
    struct counter *counter = NULL;

    if (handle)
        *handle = NULL;
    if (!library)
        return SDE_OK;
    counters_lock();
    int status = counter_of(library, name, "", &counter);
    if (status == SDE_OK)
        status = counter_define(counter, definition);
    counters_unlock();
    if (status == SDE_OK && handle)
        *handle = counter;
    return status;
}
