/* Turning a metric into one formula over events. Every name in its text is replaced by its own formula, the first of
 * its alternatives whose events are to be had. Constants become numbers, so an `if` on them loses a branch. What is
 * left are the leaves: the time, events, and stand-ins for whatever is not to be had, which carry the reason. */
#ifndef METRICS_RESOLVE_H
#define METRICS_RESOLVE_H

#include "metrics/file.h"
#include "metrics/spelling.h"

enum { LEAF_SECONDS };

struct leaf {
    const char *name;    /* an event's, or NULL */
    const char *refusal; /* or NULL */
    int counted;         /* its index among the names that were counted */
};

struct resolution {
    struct formula *formula;   /* over leaves. The resolver owns it */
    const struct entry *entry; /* the alternative that was chosen, or else the first */
    const char *refusal;
    const char *approximate;
    bool is_tied; /* it rests on a definition for only some of the machine's kinds of core */
    bool is_open; /* it is being worked out */
};

/* Start with zeros, the metrics, and one of the three ways to judge an event. */
struct resolver {
    struct metrics *metrics;
    struct faults *faults;          /* if set, every event is to be had, and circles are reported here */
    const struct spelling *counted; /* if set, only these are, with those modifiers. Otherwise the kernel is asked */
    int counted_count;
    struct span modifiers;

    struct leaf *leaves;
    struct resolution *resolutions; /* for each entry and kind of core */
    int leaf_count, nesting;
    int steps; /* of all those formulas */
};

/* Of the entry and its alternatives, for one kind of core. Only a lack of memory is a failure. */
int resolve_entry(struct resolver *resolver, const struct entry *entry, int kind, const struct resolution **resolution);

/* The index of the event's leaf, or a failure. */
int resolve_event(struct resolver *resolver, struct span name, unsigned cores, int kind);

/* Writes the distinct events of a formula, as leaves, and gives their number; or MAX_METRIC_EVENTS + 1. */
int events_of(const struct formula *formula, int leaves[MAX_METRIC_EVENTS]);

void resolver_free(struct resolver *resolver);

#endif
