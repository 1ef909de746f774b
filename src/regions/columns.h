/* Records and reports have a column for each total and level. A ratio has none: its terms have, and papi_report works
 * it out from their sums. A plan says which counter fills each column. */
#ifndef REGIONS_COLUMNS_H
#define REGIONS_COLUMNS_H

#include <stdatomic.h>

#include "measure/plan.h"

enum { MAX_COLUMNS = 1024, NATURAL_KIND = -1 };

struct region_column {
    const char *name;
    const char *key; /* in the report */
    struct event_type type;
    int asked_kind;      /* by =instant or =delta, or NATURAL_KIND */
    bool is_term;        /* only a ratio needs it */
    const char *awaited; /* NULL, or why it cannot be counted until the program registers it */

    /* Any thread may find these out while it opens its sets. */
    atomic_bool multiplexed;
    atomic_int has_failed;
    _Atomic(const char *) error;
};

enum { COUNTER_AWAITED = -1, COUNTER_REFUSED = -2 };

/* How the columns are counted. A new one replaces it when an awaited event arrives. */
struct region_plan {
    struct measure_plan measure;
    struct region_plan *older;
    bool is_plain; /* column i is counter i, and all are whole totals that run no foreign code */
    bool awaits;
    struct column_source {
        int counter;
        struct event_type type;
    } sources[];
};

void region_column_set_type(struct region_column *column, struct event_type type);

/* Whether reading it runs a vendor's or the program's code, which may allocate or take locks. */
bool region_column_runs_foreign_code(const struct region_column *column);

/* Takes over `measure`. Gives NULL for lack of memory. */
struct region_plan *region_plan_make(struct measure_plan *measure, const struct region_column *columns,
                                     const int *counters, int count);
void region_plan_free(struct region_plan *plan);

/* Whether an event that the plan awaits can now be counted. */
bool region_plan_is_outdated(const struct region_plan *plan, const struct region_column *columns, int count);

/* A plan with the events that have arrived, whose types it also enters in the columns; or NULL. */
struct region_plan *region_plan_renew(struct region_plan *old, struct region_column *columns, int count);

/* Keeps the reason for the report and names the event on standard error, the first time only. */
void region_column_failed(struct region_column *column, const char *reason);

#endif
