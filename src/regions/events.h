/* The events that regions count: those of PAPI_EVENTS, those that metrics need, or the defaults.
 *
 * Records and reports have a column for each total and level. A ratio has none: its terms have, and papi_report works
 * it out from their sums. */
#ifndef REGIONS_EVENTS_H
#define REGIONS_EVENTS_H

#include <stdatomic.h>

#include "measure/plan.h"

enum { MAX_LISTED_EVENTS = 512, MAX_COLUMNS = 1024, NATURAL_KIND = -1 };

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

struct region_ratio {
    struct region_ratio *next;
    const char *name, *formula;
    struct event_type type;
    int term_count;
    int terms[]; /* columns */
};

struct region_refusal {
    struct region_refusal *next;
    const char *name, *reason;
    PAPIX_cause_t cause;
};

/* All of it is in the settings' memory. */
struct region_events {
    struct region_column *columns; /* each process marks a copy of its own */
    int column_count;
    struct region_ratio *ratios;
    struct region_refusal *refusals;
    const char *metric_definitions; /* or NULL */
    const char *metric_groups;      /* as the user listed them, or NULL */
    const char *metric_fault;       /* or NULL */
    const char *why_none;           /* if there is no column */
    bool runs_foreign_code;         /* some read calls a vendor's library or the program */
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

/* Needs an initialised library. It prints nothing, and fails only for lack of memory. */
int region_events_choose(struct region_events *events, enum fitting fitting, enum place_kind place,
                         struct region_plan **plan);
void region_events_announce(const struct region_events *events);

void region_plan_free(struct region_plan *plan);

/* Whether an event that the plan awaits can now be counted. */
bool region_plan_is_outdated(const struct region_plan *plan, const struct region_column *columns, int count);

/* A plan with the events that have arrived, whose types it also enters in the columns; or NULL. */
struct region_plan *region_plan_renew(struct region_plan *old, struct region_column *columns, int count);

/* Keeps the reason for the report and names the event on standard error, the first time only. */
void region_column_failed(struct region_column *column, const char *reason);

#endif
