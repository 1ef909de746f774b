/* A set that numbers its members from 1, in the order of their arrival. A member is a structure that begins with its
 * key; the rest of a new one is zero. Number 0 is a member that is all zero, and that no key finds. */
#ifndef UTILS_PROFILE_SET_H
#define UTILS_PROFILE_SET_H

#include <stddef.h>
#include <stdint.h>

struct set {
    size_t member_size;
    size_t key_size; /* 0: the member begins with a `char *`, and its key is the text, which the set copies */
    uint32_t count;  /* and so the highest number */
    char *members;
    uint32_t *slots;
    size_t slot_count;
};

struct set set_create(size_t member_size, size_t key_size);
void set_free(struct set *set);

/* Each gives the number of the member with that key; set_find gives 0 if there is none. set_add may move members. */
uint32_t set_add(struct set *set, const void *key);
uint32_t set_find(const struct set *set, const void *key);

static inline void *set_member(const struct set *set, uint32_t number)
{
    return set->members + number * set->member_size;
}

/* FNV-1a, which the file format prescribes. Start from HASH_START. */
#define HASH_START 2166136261U
uint32_t hash_bytes(uint32_t hash, const void *bytes, size_t size);

#endif
