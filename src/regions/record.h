/* What one thread has measured: a tree of call paths, and the entries of the report. Only that thread writes to it,
 * except while process.c keeps it out. */
#ifndef REGIONS_RECORD_H
#define REGIONS_RECORD_H

#include <stddef.h>
#include <stdint.h>

#include "regions/counters.h"

enum { MAX_REGION_DEPTH = 1024, MAX_REGION_NAME = 65536 };

/* The kinds of docs/report-format.md: first those that mark an entry, then those of a thread. */
enum region_fault {
    FAULT_LEFT_OPEN,
    FAULT_CROSSED,
    FAULT_INTERRUPTED,
    FAULT_READS_DROPPED,
    ENTRY_FAULTS,
    FAULT_UNMATCHED_END = ENTRY_FAULTS,
    FAULT_UNMATCHED_READ,
    FAULT_BAD_NAME,
    FAULT_LOST,
    REGION_FAULTS
};

struct region_reading {
    struct region_reading *next;
    long long result[];
};

struct region_extremes {
    long long least, greatest;
};

struct region_entry {
    struct region_entry *next;
    struct region_path *path;
    long long id, parent_id;
    long long faults[ENTRY_FAULTS];
    struct region_reading *readings;
    long long calls;                  /* that have ended */
    struct region_extremes *extremes; /* of the folded calls, by slot; NULL in an entry of one call */
    long long result[];
};

/* A name under one chain of callers. It cannot be open twice at once, so it holds the state of its open call. */
struct region_path {
    struct region_path *parent, *next_in_bucket, *next_cut_off;
    struct region_path *successor; /* the path that was begun after this one last time */
    const char *name;
    uint64_t hash;
    int depth;
    bool settled; /* it is folding and not cut off, so that a begin has only to sample */
    bool cut_off; /* its parent has ended, and it has not */
    long long entries, readings;
    long long skipped;          /* begins just inside it that failed, whose ends must not be taken for another's */
    uint64_t skipped_names;     /* a bit for the hash of each */
    struct region_entry *entry; /* of the latest call */
    struct region_reading **next_reading;
    long long *result; /* room to work in; while it is cut off, the result up to its parent's end */
    long long start[];
};

/* The calls that were given a name that was not open. */
struct region_stray {
    struct region_stray *next;
    enum region_fault kind;
    long long count;
    char name[];
};

struct region_record {
    struct region_counters counters;
    struct region_path *open;   /* the innermost region, or the root */
    struct region_path *latest; /* to be begun */
    struct region_path **buckets;
    size_t bucket_mask, path_count;
    struct region_path *cut_off;

    struct region_entry *entries, **next_entry;
    long long entry_count;
    struct region_stray *strays;
    long long faults[REGION_FAULTS]; /* those that belong to no entry and no stray */

    struct region_block *blocks;
    char *free_space;
    size_t free_size;
    long long *before_own_work;
};

int region_record_create(struct region_record *record);

/* The calls in every case. calls.c serves the common ones itself. */
int region_record_prepare(struct region_record *record, const char *name); /* record->latest is then the path */
void region_record_sample_start(struct region_record *record, struct region_path *path);
int region_record_read(struct region_record *record, const char *name);
int region_record_end(struct region_record *record, const char *name);

/* Stops the sets. The next begin starts them again. */
void region_record_stop(struct region_record *record);

/* Ends the regions that are still open, and stops the sets. */
void region_record_close(struct region_record *record);

/* The innermost open region of that name, or NULL. */
struct region_path *region_record_find_open(const struct region_record *record, const char *name);

static ALWAYS_INLINE void note_extreme(struct region_extremes *extremes, long long value)
{
    if (UNLIKELY(value < extremes->least))
        extremes->least = value;
    if (UNLIKELY(value > extremes->greatest))
        extremes->greatest = value;
}

#endif
