/* The memory that papi_record shares with the program that it samples.
 *
 * It is a sealed memfd, which the program opens through the path in PAPI_RECORD_REGIONS. It begins with a directory,
 * which holds the regions' names and says which thread owns which lane. The lanes follow. A lane is a ring in which one
 * thread notes each change of its region, with the time. The thread never waits: it overwrites its oldest marks.
 * papi_record searches the lane for the time of each sample, and frees it when the thread has gone. */
#ifndef OS_SAMPLER_MEMORY_H
#define OS_SAMPLER_MEMORY_H

#include <stdatomic.h>
#include <stdint.h>

/* The name is the version: a library with another layout does not take the memory for its own. */
#define SAMPLER_MEMORY_NAME "papi_record.1"
#define SAMPLER_UNKNOWN UINT32_MAX

enum { SAMPLER_LANES = 2048, SAMPLER_MARKS = 1 << 16, SAMPLER_BUCKETS = 1 << 16, SAMPLER_NAME_WORDS = 1 << 20 };

struct sampler_mark {
    _Atomic uint64_t time; /* CLOCK_MONOTONIC */
    _Atomic uint64_t region;
};

struct sampler_lane {
    _Alignas(128) _Atomic uint64_t head; /* how many marks have been written */
    _Atomic uint64_t since;              /* when the thread took it; 0 until it is ready */
    _Atomic uint32_t tid;                /* 0: free */
};

/* A region's number is the index in `words` of its parent's number, which its name follows. */
struct sampler_directory {
    _Atomic uint32_t lanes_used; /* no lane from here up has ever been taken */
    _Atomic uint32_t threads_without_lane;
    _Atomic uint32_t words_used;
    struct sampler_lane lanes[SAMPLER_LANES];
    _Atomic uint32_t buckets[SAMPLER_BUCKETS]; /* a hash table of regions' numbers */
    uint32_t words[SAMPLER_NAME_WORDS];
};

enum { SAMPLER_LANE_BYTES = SAMPLER_MARKS * sizeof(struct sampler_mark) };

static inline int64_t sampler_lane_offset(uint32_t lane)
{
    return ((int64_t)(sizeof(struct sampler_directory) / SAMPLER_LANE_BYTES) + 1 + lane) * SAMPLER_LANE_BYTES;
}

#endif
