/* What one thread has measured: a tree of call paths, and the entries of the report. Only that thread writes to it,
 * except while process.c keeps it out. A report can be written from it at any time between two calls. */
#ifndef REGIONS_RECORD_H
#define REGIONS_RECORD_H

#include <stddef.h>
#include <stdint.h>

#include "regions/samples.h"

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

/* What PAPI_hl_read found. */
struct region_read {
    struct region_read *next;
    long long ticks;
    struct reading values[];
};

/* One call of a path, or all its later calls folded together. */
struct region_entry {
    struct region_entry *next;
    struct region_path *path;
    long long id, parent_id;
    long long faults[ENTRY_FAULTS];
    struct region_read *reads;
    long long calls; /* that have ended */
    long long began; /* if there is just one */
    long long ticks;
    long long timed_ticks;         /* of the calls whose readings came with their times */
    struct region_spread *spreads; /* of the time, and then of each column; NULL in an entry of one call */
    struct reading values[];
};

/* See paths.h. */
enum path_role { ROLE_NONE, ROLE_SHOWS_PLACE, ROLE_FOLLOWS_MAIN };

/* A name under one chain of callers. It cannot be open twice at once, so it holds the state of its open call. */
struct region_path {
    struct region_path *parent, *next_in_bucket, *next_cut_off;
    struct region_path *successor; /* the path that was begun after this one last time */
    const char *name;
    uint64_t hash;
    int depth;
    atomic_int role;
    struct region_path *anchor; /* the main thread's place, if it follows that */
    uint32_t profile_id;        /* 0 unless papi_record is listening */

    bool settled;       /* it is folding, and a begin has only to sample */
    bool cut_off;       /* its parent has ended, and it has not */
    bool is_shown_open; /* for the report that is being written */
    long long entries, first_entry_id, reads, traced;
    long long skipped;          /* begins just inside it that failed, whose ends must not be taken for another's */
    uint64_t skipped_names;     /* a bit for the hash of each */
    struct region_entry *entry; /* of the latest call */
    struct region_read **next_read;

    /* See unwatched.h. */
    bool wants_probe, is_probed;
    long long probe_start, own_probe_start, probed_ticks, others_cpu_ns, own_cpu_ns;

    /* The open call. On the general route it is what has been banked, and the stretch from `since` and `start` on. */
    enum region_route route;
    long long began, since, banked_ticks;
    struct reading *banked;
    PAPIX_reading_t *start;

    /* Of the latest call that ended; while it is cut off, up to its parent's end. */
    long long ended, result_ticks;
    struct reading *result;

    /* Room for summary.c. */
    long long summed_ticks;
    struct reading *summed;

    long long start_counts[]; /* on ROUTE_COUNTS */
};

/* The calls that were given a name that was not open. */
struct region_stray {
    struct region_stray *next;
    enum region_fault kind;
    long long count;
    char name[];
};

/* One call in the trace. A byte for each value follows, with its enum quality. */
struct region_call {
    struct region_call *next;
    const struct region_entry *entry;
    long long began, ended;
    long long values[];
};

/* A thread's share of a budget of the process's, which it draws in growing batches. */
struct allowance {
    atomic_llong *budget;
    long long left, batch;
};

struct region_record {
    struct region_path *open;   /* the innermost region, or the root */
    struct region_path *latest; /* to be begun */
    long long chores_due;       /* in ticks */
    struct region_samples samples;
    const struct region_clock *clock;
    bool is_main;

    struct region_path **buckets;
    size_t bucket_mask, path_count;
    struct region_path *cut_off;

    struct region_entry *entries, **next_entry;
    long long entry_count;
    struct allowance single_calls;
    struct region_stray *strays;
    long long faults[REGION_FAULTS]; /* those that belong to no entry and no stray */

    struct region_call *trace, **next_call;
    struct allowance trace_bytes;
    long long trace_dropped;

    struct region_block *blocks;
    char *free_space;
    size_t free_size;
};

/* The caller has set the clock, is_main and the allowances' budgets. */
int region_record_create(struct region_record *record, struct region_column *columns);

/* The calls in every case. calls.c serves the common ones itself. */
int region_record_prepare(struct region_record *record, const char *name); /* record->latest is then the path */
void region_record_sample_start(struct region_record *record, struct region_path *path);
int region_record_read(struct region_record *record, const char *name);
int region_record_end(struct region_record *record, const char *name);

/* Stops the sets. The next begin starts them again. */
void region_record_stop(struct region_record *record);

/* Ends the regions that are still open, and stops the sets. */
void region_record_close(struct region_record *record);

/* The innermost region of that name among `path` and its callers, or NULL. */
struct region_path *region_find_open(struct region_path *path, const char *name);

#endif
