#include "core/profile.h"

#include <stdlib.h>
#include <string.h>

#include "os/error.h"

enum { ONE_BUCKET = 2, BUCKET_FOR_EACH_ADDRESS = 0x20000, MAX_RANGES = 65536 };

struct profile {
    int flags;
    unsigned bucket_size;
    uint32_t random;
    int count;
    PAPI_sprofil_t ranges[];
};

static int check_flags(int flags)
{
    const int known =
        PAPI_PROFIL_RANDOM | PAPI_PROFIL_WEIGHTED | PAPI_PROFIL_COMPRESS | PAPI_PROFIL_BUCKETS | PAPI_PROFIL_FORCE_SW;
    int buckets = flags & PAPI_PROFIL_BUCKETS;

    if (flags & (PAPI_PROFIL_DATA_EAR | PAPI_PROFIL_INST_EAR))
        return fail(PAPI_ENOSUPP,
                    "event address registers exist only on Itanium; leave out the PAPI_PROFIL_*_EAR flags");
    if ((flags & ~known) || (buckets & (buckets - 1)))
        return fail(PAPI_EINVAL, "0x%x is no set of PAPI_PROFIL_ flags with at most one size of bucket",
                    (unsigned)flags);
    return PAPI_OK;
}

int profile_create(const PAPI_sprofil_t *ranges, int count, int flags, struct profile **created)
{
    unsigned bucket_size = flags & PAPI_PROFIL_BUCKET_64 ? 8 : flags & PAPI_PROFIL_BUCKET_32 ? 4 : 2;
    int status = check_flags(flags);

    if (status != PAPI_OK)
        return status;
    if (!ranges || count < 1 || count > MAX_RANGES)
        return fail(PAPI_EINVAL, "a profile takes an array of 1 to %d ranges", MAX_RANGES);
    for (int i = 0; i < count; i++) {
        /* By sprofil's custom, the size of the range that takes the remainder is given as 1, for one bucket. */
        bool is_remainder = ranges[i].pr_scale == ONE_BUCKET && ranges[i].pr_size == 1;

        if (!ranges[i].pr_base || (ranges[i].pr_size < bucket_size && !is_remainder))
            return fail(PAPI_EINVAL, "range %d of the profile has no buckets; give it a buffer of at least %u bytes", i,
                        bucket_size);
        if (ranges[i].pr_scale < ONE_BUCKET || ranges[i].pr_scale > BUCKET_FOR_EACH_ADDRESS)
            return fail(PAPI_EINVAL, "range %d of the profile has the scale %u; give one from 2 to 131072", i,
                        ranges[i].pr_scale);
    }
    struct profile *profile = malloc(sizeof *profile + (size_t)count * sizeof *ranges);
    if (!profile)
        return fail_no_memory();
    *profile = (struct profile){.flags = flags, .bucket_size = bucket_size, .random = 1, .count = count};
    memcpy(profile->ranges, ranges, (size_t)count * sizeof *ranges);
    *created = profile;
    return PAPI_OK;
}

/* A range of one bucket takes only the samples that fall in no other. */
static void *bucket_for(const struct profile *profile, uintptr_t address)
{
    void *remainder = NULL;

    for (const PAPI_sprofil_t *range = profile->ranges; range < profile->ranges + profile->count; range++) {
        uint64_t distance = address - (uintptr_t)range->pr_off;
        uint64_t bucket = distance / BUCKET_FOR_EACH_ADDRESS * range->pr_scale +
                          distance % BUCKET_FOR_EACH_ADDRESS * range->pr_scale / BUCKET_FOR_EACH_ADDRESS;

        if (address < (uintptr_t)range->pr_off)
            continue;
        if (range->pr_scale == ONE_BUCKET)
            remainder = range->pr_base;
        else if (bucket < range->pr_size / profile->bucket_size)
            return (char *)range->pr_base + bucket * profile->bucket_size;
    }
    return remainder;
}

/* Sixteen bits of a xorshift generator. */
static unsigned next_random(struct profile *profile)
{
    profile->random ^= profile->random << 13;
    profile->random ^= profile->random >> 17;
    profile->random ^= profile->random << 5;
    return profile->random >> 16;
}

void profile_add(struct profile *profile, const void *address, long long periods)
{
    void *bucket = bucket_for(profile, (uintptr_t)address);
    unsigned size = profile->bucket_size;

    if (!bucket || ((profile->flags & PAPI_PROFIL_RANDOM) && next_random(profile) % 4 == 0))
        return;
    uint64_t hits = size == 2   ? *(unsigned short *)bucket
                    : size == 4 ? *(unsigned *)bucket
                                : *(unsigned long long *)bucket;
    uint64_t room = (UINT64_MAX >> (64 - 8 * size)) - hits,
             weight = profile->flags & PAPI_PROFIL_WEIGHTED ? (uint64_t)periods : 1;
    /* The fuller a bucket, the more of its samples are dropped. */
    if ((profile->flags & PAPI_PROFIL_COMPRESS) && next_random(profile) < hits)
        return;
    hits += weight < room ? weight : room;
    if (size == 2)
        *(unsigned short *)bucket = (unsigned short)hits;
    else if (size == 4)
        *(unsigned *)bucket = (unsigned)hits;
    else
        *(unsigned long long *)bucket = hits;
}
