/* A pool is a set that numbers its members from 1, in the order of their arrival. A member is a structure that begins
 * with its key; the rest of a new one is zero. Number 0 is a member that is all zero, and that no key finds. */
#ifndef UTILS_PROFILE_POOL_H
#define UTILS_PROFILE_POOL_H

#include <stddef.h>
#include <stdint.h>

struct pool {
    size_t member_size;
    size_t key_size; /* 0: the member begins with a `char *`, and its key is the text, which the pool copies */
    uint32_t count;  /* and so the highest number */
    char *members;
    uint32_t *slots;
    size_t slot_count;
};

struct pool pool_create(size_t member_size, size_t key_size);
void pool_free(struct pool *pool);

/* Each gives the number of the member with that key; pool_find gives 0 if there is none. pool_add may move members. */
uint32_t pool_add(struct pool *pool, const void *key);
uint32_t pool_find(const struct pool *pool, const void *key);

static inline void *pool_member(const struct pool *pool, uint32_t number)
{
    return pool->members + number * pool->member_size;
}

/* FNV-1a, which the file format prescribes. Start from HASH_START. */
#define HASH_START 2166136261U
uint32_t hash_bytes(uint32_t hash, const void *bytes, size_t size);

#endif
