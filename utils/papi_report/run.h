/* The reports of one run, merged into a tree of regions. A run goes through these steps:
 *
 *   merge.c     adds each file: every thread gets a "share" of each region that it ran
 *   summary.c   works out a "figure" for each region and quantity from the shares
 *   combine.c   may then average the figures of several runs into the first
 *   derive.c    works out ratios and metrics last, from the totals */
#ifndef PAPI_REPORT_RUN_H
#define PAPI_REPORT_RUN_H

#include "utils/papi_report/report.h"

/* The quantities are the three times, and then events, ratios and metrics. */
enum { ELAPSED_TIME, THREAD_TIME, EXCLUSIVE_TIME, FIRST_EVENT };

#define NO_QUANTITY ((size_t)-1)

struct quantity {
    char *name, *units, *error; /* the error may be NULL */
    enum role role;
    PAPIX_scope_t scope;
    enum gap_rule gaps;
    bool floating, is_term;
    bool counted, took_largest; /* anywhere */
    double repeats, variance;   /* where papi_stat has averaged runs itself */

    json_t *ratio; /* its definition, which these come from: */
    struct formula *formula;
    size_t *terms, term_count;

    const struct metric *metric;
};

/* Where a process has a quantity. */
struct column_use {
    size_t column; /* or NO_QUANTITY */
    size_t source; /* the same in all who watched one source; 0 if each thread has its own */
};

struct process {
    long long rank, pid, time_origin;
    char *path;
    const char *host;
    struct column_use *uses; /* for the quantities that the run had when it was added */
    size_t use_count, column_count;
    json_t *trace_events;
};

struct run_thread {
    size_t process;
    long long number, tid;
    char *label; /* or NULL */
    struct calls trace;
    size_t trace_width;
    struct packed_value *values; /* those of all its shares */
};

/* What one thread spent in one region. */
struct share {
    uint32_t thread;
    bool partial;
    double calls;
    struct packed_value *values; /* by its process's columns */
    struct calls *timed;         /* as in a node */
    json_t *faults;              /* kind to count, or NULL */
};

struct place {
    const struct run *run;
    size_t thread;
};

/* A quantity over all the threads that ran a region. */
struct figure {
    struct value total;                  /* of a level: the median; of the elapsed time: the greatest */
    long double least, median, greatest; /* of a thread, or NAN */
    enum quality worst_share;            /* of those */
    double imbalance;                    /* percent by which the greatest exceeds the mean */
    struct place greatest_at;            /* its run is NULL if there is none */
    double watched_nsec;                 /* the longest that one shared source was watched */
    double runs, deviation;              /* the total is the mean of so many runs; NAN for the deviation of one */
};

#define NO_FIGURE ((struct figure){NO_VALUE, NAN, NAN, NAN, QUALITY_EXACT, NAN, {NULL, 0}, 0, 0, NAN})

enum { ALL_RANKS = -1 };

struct region {
    char *name;
    struct region *parent, *first_child, *last_child, *next_sibling;
    size_t id;
    int depth;        /* 0 at the top */
    json_t *children; /* name to id */
    struct share *shares;
    size_t share_count;

    /* From summary.c on. */
    long long rank; /* ALL_RANKS, except in by_rank */
    size_t rank_count;
    struct region *by_rank; /* on request: the region as each rank saw it */
    long double calls;
    json_t *faults;
    bool partial, hidden;
    struct figure *figures; /* one for each quantity */
    char *verdict;          /* what limits it, or NULL */
};

/* What must be equal for two runs to be compared or combined. */
enum setting { SETTING_CPU, SETTING_DOMAIN, SETTING_CPUS, SETTING_REGION_SCOPE, SETTINGS };

struct run {
    bool flat; /* regions of one name are one, wherever they were called */
    struct quantity *quantities;
    size_t quantity_count;
    json_t *event_indexes;
    struct region **regions; /* by id; the first is a root above the top regions */
    size_t region_count;
    struct process *processes;
    size_t process_count;
    struct run_thread *threads;
    size_t thread_count;

    char *path, *name, *command, *settings[SETTINGS]; /* the last three are those of the first file that has them */
    long long expected_ranks;
    json_t *ranks, *hosts, *sources;
    json_t *loose_faults, *endings; /* description to count */
    json_t *children;               /* "RANK PID" to whether it has a report */
    json_t *uncounted;              /* name to definition */
    long double unwatched_nsec, process_cpu_nsec;
    long double calls_not_traced;
    bool commands_differ, ended_well; /* all exited with 0, and say so */
    json_t *notes;                    /* sentences that every kind of output shows */
    json_t *doubts;                   /* those of them that keep the gate from judging */

    json_t *stored_metrics;
    struct metrics *metrics;
    struct metric_input *metric_inputs; /* room to work in */
    struct run *next;                   /* the runs that were combined into this one, which frees them */
};

struct run *run_create(const char *path, bool flat);
void run_free(struct run *run);
size_t run_count(const struct run *run);

void run_note(struct run *run, const char *format, ...) PRINTF_LIKE(2, 3);
void run_doubt(struct run *run, const char *format, ...) PRINTF_LIKE(2, 3);

/* Through notice(), for outputs that have no place for them. */
void run_tell_notes(const struct run *run);

/* These give the index of the quantity of that name, which is added if it is new. A level's mean is the next one. */
size_t run_add_event(struct run *run, const struct definition *event);
size_t run_add_ratio(struct run *run, const char *name, json_t *ratio);
size_t run_add_quantity(struct run *run, const char *name, const char *units, enum role role);

/* Gives every region empty figures for the quantities that were added after the first `known`. */
void run_extend_figures(struct run *run, size_t known);

/* Finds "time", an event or a metric, whatever its letter case and whether or not "perf::" is typed. */
size_t run_quantity(const struct run *run, const char *name);

/* Whether it is a total, a level or a ratio. */
bool is_event(const struct quantity *quantity);

/* To be freed: a sentence for the first difference of ranks or settings between two runs, or NULL. */
char *runs_differ(const struct run *one, const struct run *other);

/* To be freed: "./heat -n 400: 4 ranks, 8 threads on node17", and "rank 3 thread 1". */
char *run_title(const struct run *run);
char *place_name(struct place place);
const struct process *process_of(const struct run *run, size_t thread);

/* The child of that name; the first adds it if need be, and the second gives NULL. */
struct region *run_add_region(struct run *run, struct region *parent, const char *name);
struct region *region_child(const struct run *run, const struct region *parent, const char *name);

/* A region's summaries: 0 is the region itself, and any others are those by rank. NULL past the last. */
struct region *region_part(struct region *region, size_t index);

/* The region of `run` that has the path of another run's, or NULL. */
struct region *region_like(const struct run *run, const struct region *other);

/* The next region from the top down, or NULL. Start from run->regions[0]. */
struct region *region_after(const struct region *region);

/* To be freed: "solve/sweep", and "left_open, crossed (3)". */
char *region_path(const struct region *region);
char *region_faults(const struct region *region);

#endif
