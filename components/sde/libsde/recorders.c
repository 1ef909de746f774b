/* Recorders: a growing array of values, with events for its length and its quartiles. */
#include <stdlib.h>
#include <string.h>

#include "counters.h"

static int define_part(struct counter *recorder, const char *name, const char *suffix, struct definition definition)
{
    struct counter *part;
    int status = counter_of(recorder->library, name, suffix, &part);

    definition.recorder = recorder;
    return status == SDE_OK ? counter_define(part, definition) : status;
}

int papi_sde_create_recorder(papi_handle_t library, const char *name, size_t size,
                             int (*compare)(const void *, const void *), void **recorder)
{
    static const char *const quartiles[] = {":MIN", ":Q1", ":MED", ":Q3", ":MAX"};
    struct definition definition = {.origin = RECORDER, .mode = PAPI_SDE_INSTANT, .element_size = size};

    if (library && (!size || !recorder))
        return refuse(SDE_EINVAL, "a recorder needs the size of its values, and a place for its handle");
    int status = counter_register(library, name, definition, recorder);
    if (status != SDE_OK || !library)
        return status;
    struct counter *made = *recorder;
    struct home home = home_of((const void *)compare, NULL);
    counters_lock();
    definition.origin = RECORDER_LENGTH;
    status = made->latest->origin == RECORDER ? define_part(made, name, ":CNT", definition)
                                              : refuse(SDE_EINVAL, "%s exists, and is no recorder", made->name);
    definition.origin = RECORDER_QUANTILE;
    definition.compare = compare;
    definition.home = home;
    for (int i = 0; i < 5 && compare && status == SDE_OK; i++) {
        definition.parameter = 25 * i;
        status = define_part(made, name, quartiles[i], definition);
    }
    counters_unlock();
    return status;
}

static int check_recorder(const struct counter *recorder)
{
    if (!recorder->definition || recorder->latest->origin != RECORDER)
        return refuse(SDE_EINVAL, "%s is gone, or is no recorder", recorder->name);
    return SDE_OK;
}

static int append(struct counter *recorder, size_t size, const void *value)
{
    size_t length = (size_t)recorder->value;

    if (!value || size != recorder->latest->element_size)
        return refuse(SDE_EINVAL, "%s records values of %zu bytes", recorder->name, recorder->latest->element_size);
    if (length == recorder->room) {
        size_t room = 2 * length + 16;
        void *larger = room <= SIZE_MAX / size ? realloc(recorder->elements, room * size) : NULL;

        if (!larger)
            return refuse_no_memory();
        recorder->elements = larger;
        recorder->room = room;
    }
    memcpy((char *)recorder->elements + length * size, value, size);
    recorder->value++;
    return SDE_OK;
}

int papi_sde_record(void *recorder, size_t size, const void *value)
{
    if (!recorder)
        return SDE_OK;
    counters_lock();
    int status = check_recorder(recorder);
    if (status == SDE_OK)
        status = append(recorder, size, value);
    counters_unlock();
    return status;
}

void collection_free(struct counter *recorder)
{
    free(recorder->elements);
    recorder->elements = NULL;
    recorder->room = 0;
    recorder->value = 0;
}

int papi_sde_reset_recorder(void *recorder)
{
    if (!recorder)
        return SDE_OK;
    counters_lock();
    int status = check_recorder(recorder);
    if (status == SDE_OK)
        collection_free(recorder);
    counters_unlock();
    return status;
}

int recorder_read(const struct counter *counter, const struct definition *definition, long long *value)
{
    const struct counter *recorder = definition->recorder ? definition->recorder : counter;
    size_t size = definition->element_size;

    counters_lock();
    bool stands = counter->definition == definition && recorder->latest->element_size == size;
    size_t length = stands ? (size_t)recorder->value : 0;
    char *copy = length ? malloc(length * size) : NULL;
    if (copy)
        memcpy(copy, recorder->elements, length * size);
    counters_unlock();
    if (copy && definition->compare) {
        size_t rank = (size_t)((uint64_t)length * (unsigned)definition->parameter / 100);
        char *all = copy;

        qsort(all, length, size, definition->compare);
        if ((copy = malloc(size)))
            memcpy(copy, all + (rank < length ? rank : length - 1) * size, size);
        free(all);
    }
    *value = (intptr_t)copy;
    return !stands ? SDE_ENOEVNT : length && !copy ? SDE_ENOMEM : SDE_OK;
}

#define ORDER(type, one, other)                                                                                        \
    ((*(const type *)(one) > *(const type *)(other)) - (*(const type *)(one) < *(const type *)(other)))

int papi_sde_compare_long_long(const void *one, const void *other)
{
    return ORDER(long long, one, other);
}

int papi_sde_compare_int(const void *one, const void *other)
{
    return ORDER(int, one, other);
}

int papi_sde_compare_double(const void *one, const void *other)
{
    return ORDER(double, one, other);
}

int papi_sde_compare_float(const void *one, const void *other)
{
    return ORDER(float, one, other);
}
