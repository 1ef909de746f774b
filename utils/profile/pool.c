#include "utils/profile/pool.h"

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
struct pool pool_create(size_t member_size, size_t key_size)
{
    return (struct pool){.member_size = member_size,
                         .key_size = key_size,
                         .members = allocated(calloc(FIRST_SLOT_COUNT / 2, member_size)),
                         .slots = allocated(calloc(FIRST_SLOT_COUNT, sizeof(uint32_t))),
                         .slot_count = FIRST_SLOT_COUNT};
}

void pool_free(struct pool *pool)
{
    for (uint32_t number = 1; !pool->key_size && number <= pool->count; number++)
        free(*(char **)pool_member(pool, number));
    free(pool->members);
    free(pool->slots);
}

static const void *key_of(const struct pool *pool, uint32_t number)
{
    return pool->key_size ? pool_member(pool, number) : *(char **)pool_member(pool, number);
}

static bool has_key(const struct pool *pool, uint32_t number, const void *key)
{
    return (pool->key_size ? memcmp(key_of(pool, number), key, pool->key_size) : strcmp(key_of(pool, number), key)) ==
           0;
}

static uint32_t *slot_for(const struct pool *pool, const void *key)
{
    uint32_t hash = hash_bytes(HASH_START, key, pool->key_size ? pool->key_size : strlen(key));

    for (size_t next = hash ^ hash >> 15;; next++) {
        uint32_t *slot = &pool->slots[next & (pool->slot_count - 1)];

        if (!*slot || has_key(pool, *slot, key))
            return slot;
    }
}

static void grow(struct pool *pool)
{
    if (pool->count > UINT32_MAX / 4)
        die("the profile has more than a thousand million distinct parts");
    free(pool->slots);
    pool->slot_count *= 2;
    pool->slots = allocated(calloc(pool->slot_count, sizeof *pool->slots));
    pool->members = allocated(reallocarray(pool->members, pool->slot_count / 2, pool->member_size));
    for (uint32_t number = 1; number <= pool->count; number++)
        *slot_for(pool, key_of(pool, number)) = number;
}

uint32_t pool_find(const struct pool *pool, const void *key)
{
    return *slot_for(pool, key);
}

uint32_t pool_add(struct pool *pool, const void *key)
{
    uint32_t *slot = slot_for(pool, key);

    if (*slot)
        return *slot;
    *slot = ++pool->count;

    void *member = memset(pool_member(pool, pool->count), 0, pool->member_size);

    if (pool->key_size)
        memcpy(member, key, pool->key_size);
    else
        *(char **)member = allocated(strdup(key));
    if (pool->count + 1 == pool->slot_count / 2)
        grow(pool);
    return pool->count;
}
