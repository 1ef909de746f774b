/* One report file (docs/report-format.md), read as a stream and checked whole, so that a damaged one adds nothing to a
 * run. Of a thread's entries only their sums are kept, one "node" for each call path. */
#ifndef PAPI_REPORT_REPORT_H
#define PAPI_REPORT_REPORT_H

#include "utils/papi_report/support.h"
#include "utils/papi_report/value.h"

#define PRINTED_REPORT_TITLE "PAPI-HL Output:"

enum { MAX_EVENTS = 1024, MAX_DEPTH = 1024, MAX_VALUES = 50000000 };

/* What a number is, which decides how it is put together over calls and threads. */
enum role { ROLE_TIME, ROLE_TOTAL, ROLE_LEVEL, ROLE_MEAN, ROLE_RATIO, ROLE_METRIC };

/* What a node has a value of: the two times, and then each event, a level followed by its mean. */
enum { TIME_COLUMN, EXCLUSIVE_COLUMN, FIRST_EVENT_COLUMN };

struct definition {
    const char *name, *units, *error, *source; /* "" where the file has none */
    enum role role;
    PAPIX_scope_t scope;
    enum gap_rule gaps;
    bool floating, is_term;
};

/* One call whose beginning is known. Its values, one for each column, are in an array beside it. */
struct call {
    long long begin, nsec;
    size_t node; /* in a trace; merging makes it a region's id */
};

struct calls {
    size_t count;
    struct call *calls;
    struct packed_value *values;
};

#define NO_NODE ((size_t)-1)
#define REAL_SHARE 0.1 /* of the work, from which a region is marked for what other threads did */

struct node {
    const char *name;
    size_t parent;   /* an earlier node, or NO_NODE */
    long long under; /* an entry of thread 0, or -1 */
    double calls;
    bool partial;                /* threads without regions did a real share of the work meanwhile */
    struct packed_value *values; /* one for each column */
    struct calls *timed;         /* all its calls, or NULL if not all their beginnings are known */
};

struct fault {
    char *kind, *name; /* the name may be NULL */
    size_t node;       /* or NO_NODE */
    long long count;
};

struct thread {
    long long number, tid, calls_not_traced;
    char *label; /* or NULL */
    struct node *nodes;
    size_t node_count;
    struct packed_value *values; /* those of all its nodes */
    struct fault *faults;
    size_t fault_count;
    struct calls trace; /* with a value for each of trace_events */
    size_t trace_width;
};

/* Which node an entry of thread 0 went into, and the first entry that did. */
struct entry_node {
    long long id, first_id;
    size_t node;
};

struct read_options {
    bool trace;
    size_t timed_values_left; /* past this many, calls are treated as if their beginnings were not known */
};

struct report {
    json_t *header;                                   /* every key but "threads" */
    long long version, rank, ranks, pid, time_origin; /* 0 where the file does not say */
    struct definition *columns;
    size_t column_count;
    json_t *column_indexes, *names;
    struct thread *threads; /* in the order of their numbers */
    size_t thread_count;
    struct entry_node *main_entries;
    size_t main_entry_count;
    bool marks_entries; /* some thread has the table "unwatched" */
    char problem[512];
};

/* After false, report->problem says what is wrong. Either way, report_free must follow. */
bool report_read(struct report *report, FILE *file, struct read_options *options);
void report_free(struct report *report);

/* For a ratio or an uncounted event, which have no column. */
struct definition definition_of(const char *name, const json_t *object);

/* A key of the top level, which papi_stat's first format has under "stat". */
const json_t *report_key(const struct report *report, const char *key);

#endif
