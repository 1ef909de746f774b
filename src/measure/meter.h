/* A meter counts one pass of a plan at one place, and keeps a sample: a raw reading of each of the plan's counters.
 *
 * Totals only ever grow from one sample to the next, also when a set is lost and opened again, so an interval is
 * meter_between of two samples. A counter that is not being counted has PAPIX_READING_LOST. The upper bits of a
 * sample's flags number the restarts of its set, which is how an interval learns that it spans one.
 *
 * One thread at a time may use a meter. */
#ifndef MEASURE_METER_H
#define MEASURE_METER_H

#include "measure/plan.h"

enum {
    METER_FLAGS = 0xffff,
    METER_RESTART = 0x10000,
    /* What meter_recover can end. */
    METER_LOSSES = PAPIX_READING_THROTTLED | PAPIX_READING_INTERRUPTED | PAPIX_READING_LOST | PAPIX_READING_WRAPPED
};

struct meter_set;

struct meter {
    /* Set these, with zeros for the rest, before meter_create. */
    const struct measure_plan *plan;
    struct place_to_count place;
    int pass;
    bool (*takes)(const struct meter *meter, const struct plan_counter *counter); /* NULL takes all of the pass */
    void (*left_out)(const struct meter *meter, int counter); /* or NULL. The reason is in error_text() */
    void *context;

    PAPIX_reading_t *sample; /* for each counter of the plan */
    bool multiplexed;        /* some set of it takes turns */

    /* If one exact set holds all counters in the plan's order, and all are whole totals: that set, else PAPI_NULL.
     * Its PAPI_read then gives the counts of a sample. If that fails, take meter_sample in its place. */
    int direct_set;
    /* The same for any one set, whose PAPIX_read_raw is a sample. Either is PAPI_NULL after a restart. */
    int only_set;

    struct meter_set *sets;
    int set_count;
    long long retry_at_ns, retry_pause_ns;
};

int meter_create(struct meter *meter);
void meter_free(struct meter *meter); /* after meter_stop or meter_forget */

/* Opens and starts the sets, multiplexed if the counters have since been taken. What cannot count is left out and the
 * rest counts; the result is the first such failure. Totals begin at 0, so no interval may span this call. */
int meter_start(struct meter *meter);

/* Takes a last sample, which then stands still, and closes the sets. */
void meter_stop(struct meter *meter);

/* Drops the handles unused, after PAPI_shutdown or in a forked child. Every counter is then lost. */
void meter_forget(struct meter *meter);

/* Whether the counter is one of this meter's; and whether it is in a set that takes turns. */
bool meter_has(const struct meter *meter, int counter);
bool meter_multiplexes(const struct meter *meter, int counter);

void meter_sample_sets(struct meter *meter);

/* Updates meter->sample, with no allocation or lock of its own: a signal handler may call it. */
static inline void meter_sample(struct meter *meter)
{
    if (meter->only_set == PAPI_NULL || PAPIX_read_raw(meter->only_set, meter->sample) != PAPI_OK)
        meter_sample_sets(meter);
}

/* Starts again each set whose latest sample has one of METER_LOSSES, or that could not be opened, and gives whether it
 * did; the sample is then a fresh one. It tries ever less often, down to once a second. Not for a signal handler. */
bool meter_recover(struct meter *meter);

struct reading meter_across_gap(struct reading before, struct reading now, int number);

/* What a counter did between two samples; a level's is the later one. The result's flags hold no restarts. */
static inline struct reading meter_between(struct reading before, struct reading now, const struct event_type *type)
{
    unsigned gap =
        ((before.flags ^ now.flags) & ~(unsigned)METER_FLAGS) | ((before.flags | now.flags) & PAPIX_READING_LOST);

    now.flags &= METER_FLAGS;
    if (type->kind == PAPIX_KIND_LEVEL)
        return now;
    before.flags = 0;
    return gap ? meter_across_gap(before, now, type->number) : reading_since(now, before, type->number);
}

#endif
