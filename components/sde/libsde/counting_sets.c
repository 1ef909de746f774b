/* Counting sets: how often each element was inserted and not removed. A set's elements are the buckets of a hash
 * table, its room is their number, and its value is the number of different elements. */
#include <stdlib.h>
#include <string.h>

#include "counters.h"

struct element {
    struct element *next;
    uint32_t count, type_id;
    size_t size, key_size;
    char bytes[];
};

int papi_sde_create_counting_set(papi_handle_t library, const char *name, void **set)
{
    return counter_register(library, name, (struct definition){.origin = COUNTING_SET, .mode = PAPI_SDE_INSTANT}, set);
}

static struct element **buckets_of(const struct counter *set)
{
    return set->elements;
}

/* The link to the element, or the end of its bucket. */
static struct element **place_of(const struct counter *set, const void *key, size_t key_size, uint32_t type_id)
{
    struct element **link = &buckets_of(set)[(hash_bytes(key, key_size) + type_id) % set->room];

    while (*link &&
           ((*link)->type_id != type_id || (*link)->key_size != key_size || memcmp((*link)->bytes, key, key_size) != 0))
        link = &(*link)->next;
    return link;
}

static int grow(struct counter *set)
{
    size_t old_room = set->room, room = 2 * old_room + 31;
    struct element **old = buckets_of(set), **larger = calloc(room, sizeof(struct element *));

    if (!larger)
        return refuse_no_memory();
    set->elements = larger;
    set->room = room;
    for (size_t i = 0; i < old_room; i++)
        for (struct element *element; (element = old[i]);) {
            old[i] = element->next;
            element->next = NULL;
            *place_of(set, element->bytes, element->key_size, element->type_id) = element;
        }
    free(old);
    return SDE_OK;
}

static int check_set(const struct counter *set, const void *element)
{
    if (!set->definition || set->latest->origin != COUNTING_SET)
        return refuse(SDE_EINVAL, "%s is gone, or is no counting set", set->name);
    return element ? SDE_OK : refuse(SDE_EINVAL, "the element is NULL");
}

static int insert(struct counter *set, size_t size, size_t key_size, const void *bytes, uint32_t type_id)
{
    if (!size || key_size > size || size > SIZE_MAX / 2)
        return refuse(SDE_EINVAL, "an element of %zu bytes cannot have a key of %zu", size, key_size);
    if ((size_t)set->value == set->room && grow(set) != SDE_OK)
        return SDE_ENOMEM;
    struct element **link = place_of(set, bytes, key_size, type_id);
    if (!*link) {
        if (!(*link = malloc(sizeof **link + size)))
            return refuse_no_memory();
        **link = (struct element){.type_id = type_id, .size = size, .key_size = key_size};
        memcpy((*link)->bytes, bytes, size);
        set->value++;
    }
    if ((*link)->count == UINT32_MAX)
        return refuse(SDE_EMISC, "an element of %s has reached the greatest count", set->name);
    (*link)->count++;
    return SDE_OK;
}

int papi_sde_counting_set_insert(void *set, size_t size, size_t key_size, const void *element, uint32_t type_id)
{
    if (!set)
        return SDE_OK;
    counters_lock();
    int status = check_set(set, element);
    if (status == SDE_OK)
        status = insert(set, size, key_size, element, type_id);
    counters_unlock();
    return status;
}

/* A start empties the set, so an element that is not there is no fault of the caller's. */
static void take_out(struct counter *set, size_t key_size, const void *key, uint32_t type_id)
{
    struct element **link = set->room ? place_of(set, key, key_size, type_id) : NULL, *element = link ? *link : NULL;

    if (!element || --element->count)
        return;
    *link = element->next;
    free(element);
    set->value--;
}

int papi_sde_counting_set_remove(void *set, size_t key_size, const void *element, uint32_t type_id)
{
    if (!set)
        return SDE_OK;
    counters_lock();
    int status = check_set(set, element);
    if (status == SDE_OK)
        take_out(set, key_size, element, type_id);
    counters_unlock();
    return status;
}

void counting_set_clear(struct counter *set)
{
    for (size_t i = 0; i < set->room; i++)
        for (struct element *element; (element = buckets_of(set)[i]); free(element))
            buckets_of(set)[i] = element->next;
    collection_free(set);
}

int counting_set_read(const struct counter *set, long long *value)
{
    cset_list_object_t *list = NULL, *item;

    for (size_t i = 0; i < set->room; i++)
        for (const struct element *element = buckets_of(set)[i]; element; element = element->next) {
            void *copy = malloc(element->size);

            if (!copy || !(item = malloc(sizeof *item))) {
                for (free(copy); (item = list); free(item)) {
                    list = item->next;
                    free(item->ptr);
                }
                return SDE_ENOMEM;
            }
            *item = (cset_list_object_t){element->count, element->type_id, element->size,
                                         memcpy(copy, element->bytes, element->size), list};
            list = item;
        }
    *value = (intptr_t)list;
    return SDE_OK;
}
