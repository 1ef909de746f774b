/* The reports of one run, merged into a tree of regions. JSON objects serve as its hash tables. */
#ifndef PAPI_REPORT_RUN_H
#define PAPI_REPORT_RUN_H

#include "utils/common/command.h"
#include "utils/metrics/metrics.h"
#include "utils/papi_report/report.h"

/* What is measured: the two times, and then the events. */
enum { INCLUSIVE_TIME, EXCLUSIVE_TIME, FIRST_EVENT };

struct quantity {
    char *name, *units, *error;
    bool instant;
    bool counted, estimated; /* anywhere */
};

/* A thread of a process of a rank. */
struct place {
    long long rank, pid, thread;
};

/* Sums are long doubles: on 64-bit machines they hold any count exactly, and they cannot overflow. */
struct amount {
    long double sum;
    double counted_time; /* of the calls that have a value */
    double covered_time; /* the part of that with a counter */
};

/* What one thread spent in one region. */
struct share {
    struct place place;
    size_t thread_serial;
    double time; /* by which calls are weighted; never 0 */
    size_t amount_count;
    struct amount *amounts;
};

/* A quantity over all the threads that ran a region. The numbers are NAN if it was not counted. */
struct figure {
    long double total; /* of an instant event: the median */
    long double least, median, greatest;
    double imbalance; /* percent by which the greatest exceeds the mean */
    double coverage;
    struct place greatest_at;
};

struct region {
    char *name;
    struct region *parent, *first_child, *last_child, *next_sibling;
    size_t id;
    int depth;        /* 0 at the top */
    json_t *children; /* name to id */
    json_t *faults;   /* kind to count */
    long double calls;
    struct share *shares;
    size_t share_count;
    struct figure *figures; /* one for each quantity, after run_summarise */
};

struct run {
    struct quantity quantities[FIRST_EVENT + MAX_EVENTS];
    size_t quantity_count;
    json_t *event_indexes;
    struct region **regions; /* by id; the first is a root above the top regions */
    size_t region_count;

    char *name, *command, *cpu; /* of the first file */
    long long expected_ranks;
    json_t *ranks, *hosts;
    size_t process_count, thread_count;
    bool commands_differ;
    json_t *loose_faults; /* description to count */
    json_t *notes;

    struct metric metrics[MAX_METRICS];
    int metric_count;
};

struct run *run_create(void);
void run_free(struct run *run);

/* Gives false, and adds nothing, if the run would have more than MAX_EVENTS. */
bool run_add(struct run *run, const struct report *report);

/* A sentence that every kind of output shows. */
void run_note(struct run *run, const char *format, ...) PRINTF_LIKE(2, 3);

/* The next region from the top down, or NULL. Start from run->regions[0]. */
struct region *region_after(const struct region *region);
struct region *region_child(const struct run *run, const struct region *parent, const char *name);

/* To be freed: "solve/sweep", and "left_open, crossed (3)". */
char *region_path(const struct region *region);
char *region_faults(const struct region *region);

#endif
