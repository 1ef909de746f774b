/* The inside of struct metrics: the definitions that were read, the machine they are chosen for, and the plan. */
#ifndef METRICS_CATALOG_H
#define METRICS_CATALOG_H

#include "definitions/built_in.h"
#include "definitions/formula.h"
#include "metrics/metrics.h"

enum { MAX_METRIC_FILE_BYTES = 16 << 20, MAX_DEFINITIONS = 10000, MAX_METRIC_EVENTS = 256, MAX_METRIC_NESTING = 64 };

/* Names are looked up from the asker's own source downwards, so no file changes the meaning of an earlier one. */
enum { SOURCE_BUILT_IN, SOURCE_STORED, FIRST_USER_SOURCE, ANY_SOURCE = 1 << 30 };

enum entry_sort { ENTRY_METRIC, ENTRY_LET, ENTRY_EVENT, ENTRY_GROUP };

enum attribute { LABEL, UNIT, ABOUT, APPROXIMATE, UNAVAILABLE, SHOWN, ATTRIBUTES };

/* One definition. Several of one name and source are alternatives, or for a group add up. */
struct entry {
    enum entry_sort sort;
    const char *name;
    const char *text;                   /* what follows the '=' */
    const char *attributes[ATTRIBUTES]; /* NULL where none is given */
    const char *path;
    int line;
    int source;
    int index;
    unsigned cores;     /* bit k: it is for kind of core k */
    struct entry *next; /* the next one in its file whose name has the same hash, or else one of an earlier file */
};

struct machine {
    int core_count;
    struct core_identity cores[MAX_CORE_KINDS];
    bool is_known; /* false for a report that stored nothing */
    bool is_here;  /* so its constants can be found out */
};

struct wish {
    const char *name;
    unsigned cores;
    const char *refusals[MAX_CORE_KINDS]; /* why planning failed */
    bool is_group;                        /* one that has nothing for this machine */
};

enum { NAME_BUCKETS = 1024 };

struct metrics {
    struct machine machine;
    struct own_names cpu_names; /* of the CPU lines that have matched by model */
    struct entry **entries;
    struct entry *buckets[NAME_BUCKETS];
    int entry_count, source_count;
    long long constants[8];
    bool has_topology;

    event_refusal *refusal;
    void *refusal_context;
    struct wish *wishes;
    struct metric_event *events;
    int wish_count, event_count;
    bool wants_time_alone; /* some metric needs no event */

    struct metric *bound;
    const char **bound_names;
    int stored_count; /* of the last binding, those that a report stores: all but the common ones */

    void **kept; /* all that metrics_close frees, beside the arrays above */
    int kept_count;
};

/* Each gives NULL, having failed, if memory runs out. keep takes over memory from malloc. */
void *keep(struct metrics *metrics, void *memory);
char *keep_span(struct metrics *metrics, struct span text);
char *keep_printed(struct metrics *metrics, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline unsigned all_cores(const struct metrics *metrics)
{
    return (1U << metrics->machine.core_count) - 1;
}

int catalog_add(struct metrics *metrics, const struct entry *entry);

/* The first entry of the name, a group's or another's, for any of those cores, in the last source up to `source` that
 * has one. With cores 0, an entry for any CPU at all will do. catalog_next gives its alternatives. */
const struct entry *catalog_find(const struct metrics *metrics, struct span name, bool group, int source,
                                 unsigned cores);
const struct entry *catalog_next(const struct entry *entry, unsigned cores);

#endif
