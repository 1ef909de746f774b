#include "utils/profile/set.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"

enum { FIRST_SLOT_COUNT = 16 };

uint32_t hash_bytes(uint32_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619U;
    return hash;
}

/* There is room for half as many members as there are slots. */
struct set set_create(size_t member_size, size_t key_size)
{
    return (struct set){.member_size = member_size,
                        .key_size = key_size,
                        .members = allocated(calloc(FIRST_SLOT_COUNT / 2, member_size)),
                        .slots = allocated(calloc(FIRST_SLOT_COUNT, sizeof(uint32_t))),
                        .slot_count = FIRST_SLOT_COUNT};
}

void set_free(struct set *set)
{
    for (uint32_t number = 1; !set->key_size && number <= set->count; number++)
        free(*(char **)set_member(set, number));
    free(set->members);
    free(set->slots);
}

static const void *key_of(const struct set *set, uint32_t number)
{
    return set->key_size ? set_member(set, number) : *(char **)set_member(set, number);
}

static bool has_key(const struct set *set, uint32_t number, const void *key)
{
    return (set->key_size ? memcmp(key_of(set, number), key, set->key_size) : strcmp(key_of(set, number), key)) == 0;
}

static uint32_t *slot_for(const struct set *set, const void *key)
{
    uint32_t hash = hash_bytes(HASH_START, key, set->key_size ? set->key_size : strlen(key));

    for (size_t next = hash ^ hash >> 15;; next++) {
        uint32_t *slot = &set->slots[next & (set->slot_count - 1)];

        if (!*slot || has_key(set, *slot, key))
            return slot;
    }
}

static void grow(struct set *set)
{
    if (set->count > UINT32_MAX / 4)
        die("the profile has more than a thousand million distinct parts");
    free(set->slots);
    set->slot_count *= 2;
    set->slots = allocated(calloc(set->slot_count, sizeof *set->slots));
    set->members = allocated(reallocarray(set->members, set->slot_count / 2, set->member_size));
    for (uint32_t number = 1; number <= set->count; number++)
        *slot_for(set, key_of(set, number)) = number;
}

uint32_t set_find(const struct set *set, const void *key)
{
    return *slot_for(set, key);
}

uint32_t set_add(struct set *set, const void *key)
{
    uint32_t *slot = slot_for(set, key);

    if (*slot)
        return *slot;
    *slot = ++set->count;

    void *member = memset(set_member(set, set->count), 0, set->member_size);

    if (set->key_size)
        memcpy(member, key, set->key_size);
    else
        *(char **)member = allocated(strdup(key));
    if (set->count + 1 == set->slot_count / 2)
        grow(set);
    return set->count;
}
