/* One thread's meter, as samples with a reading for each column, and the arithmetic of a region's results. */
#ifndef REGIONS_SAMPLES_H
#define REGIONS_SAMPLES_H

#include <limits.h>

#include "measure/meter.h"
#include "regions/settings.h"
#include "regions/ticks.h"

/* How a call's sample is taken. The last two are the short routes of calls.c, for a plain plan in one set. */
enum region_route {
    ROUTE_GENERAL,
    ROUTE_COUNTS,  /* PAPI_read: the counts are exact, or it fails */
    ROUTE_READINGS /* PAPIX_read_raw */
};

struct region_samples {
    enum region_route route;
    int set; /* of a short route */
    int width;
    unsigned generation;
    bool counts_cycles;
    bool running;
    bool has_loss;  /* in the latest sample */
    bool is_frozen; /* the sets are neither read nor stopped, since that may run code which must not have our lock */

    long long now_ticks;
    PAPIX_reading_t *now; /* the latest sample; all of it is lost while the meter is not running */
    long long *counts;    /* room for PAPI_read */

    struct region_column *columns; /* the process's */
    const struct region_plan *plan;
    struct meter meter;
};

/* `room` has region_samples_size bytes. */
size_t region_samples_size(int width);
void region_samples_create(struct region_samples *samples, struct region_column *columns,
                           const struct region_clock *clock, void *room);

/* For the calling thread. Events that cannot be counted are named and left out. No interval may span a start. */
void region_samples_start(struct region_samples *samples);
void region_samples_stop(struct region_samples *samples);

/* PAPI_shutdown is about to take every set. The short routes do not look whether a handle is still theirs, so a meter
 * that starts between this call and the shutdown does without them. */
void region_samples_expect_shutdown(void);

/* Whether it needs a start: it is stopped, or an awaited event has arrived. */
bool region_samples_need_start(const struct region_samples *samples);

/* Updates samples->now. Any thread may call it, while the owner is kept out. */
void region_samples_take(struct region_samples *samples);

/* After a loss: whether it is time to open the sets again, and doing so. */
bool region_samples_may_recover(const struct region_samples *samples);
void region_samples_recover(struct region_samples *samples);

/* A start of which PAPI_read gave only the count. */
static inline struct reading reading_without_times(long long count)
{
    return (struct reading){.count = count, .wanted_ns = -1};
}

struct reading region_reading_between(struct reading start, struct reading now, const struct event_type *type);

/* A level keeps the later value. */
struct reading region_reading_add(struct reading total, struct reading later, const struct event_type *type);

/* Of the calls that are folded into one entry. */
struct region_spread {
    long long least, greatest;
    double sum;      /* of a level's values, */
    long long count; /* and their number */
};

#define EMPTY_SPREAD ((struct region_spread){LLONG_MAX, LLONG_MIN, 0, 0})

static ALWAYS_INLINE void spread_note_whole(struct region_spread *spread, long long value)
{
    if (UNLIKELY(value < spread->least))
        spread->least = value;
    if (UNLIKELY(value > spread->greatest))
        spread->greatest = value;
}

bool region_spread_is_empty(const struct region_spread *spread);
void region_spread_note(struct region_spread *spread, struct reading reading, const struct event_type *type);

#endif
