/* The events that regions count: those of PAPI_EVENTS, those that metrics need, or the defaults. */
#ifndef REGIONS_EVENTS_H
#define REGIONS_EVENTS_H

#include "regions/columns.h"

enum { MAX_LISTED_EVENTS = 512 };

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
    struct region_refusal *metrics_without_pmu;
    const char *why_none;   /* if there is no column */
    bool runs_foreign_code; /* some read calls a vendor's library or the program */
};

/* Needs an initialised library. It prints nothing, and fails only for lack of memory. */
int region_events_choose(struct region_events *events, enum fitting fitting, enum place_kind place,
                         struct region_plan **plan);
void region_events_announce(const struct region_events *events);

#endif
