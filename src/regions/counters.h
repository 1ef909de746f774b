/* One thread's event sets, as running totals that only ever need subtracting.
 *
 * A sample is an array of slots: the two clocks, and then one row of each kind below with a slot for each event.
 * While every event counts all the time, only the clocks and the first row are used, and the rest stay 0. */
#ifndef REGIONS_COUNTERS_H
#define REGIONS_COUNTERS_H

#include <stdbool.h>
#include <time.h>

#include "arch/arch.h"
#include "measure/meter.h"
#include "os/clock.h"
#include "papi.h"
#include "regions/settings.h"

enum { SLOT_CYCLES, SLOT_NSEC, SLOT_EVENTS };

enum sample_row {
    ROW_COUNT,  /* what the counter saw, not scaled */
    ROW_MISSED, /* nanoseconds in which the event waited for a counter */
    ROW_WANTED, /* nanoseconds in which it counted or waited */
    ROW_GAPS,   /* samples at which it could not be read */
    SAMPLE_ROWS
};

/* A result is the difference of two samples. It has the first two rows, with ROW_MISSED as a part of SLOT_NSEC. */
enum { RESULT_ROWS = ROW_WANTED };

static inline int slot_of(int row, int event)
{
    return SLOT_EVENTS + row * region_settings.countable + event;
}

struct region_counters {
    bool running;
    int direct_set; /* if the counters are plain and one running set holds them all, so that its read is a sample */
    unsigned generation;
    int width; /* the slots of a plain sample */
    struct meter meter;
    long long *now; /* the latest sample; while the sets are stopped its counts stand still */
};

/* For the calling thread. */
int region_counters_create(struct region_counters *counters);
void region_counters_free(struct region_counters *counters);

/* Events that cannot be counted are named and left out. The counts of the next sample may start anywhere. */
void region_counters_start(struct region_counters *counters);
void region_counters_stop(struct region_counters *counters);

/* Updates counters->now. Any thread may call it, while the owner is kept out. */
void region_counters_sample(struct region_counters *counters);

void region_result_between(const struct region_counters *counters, const long long *start, long long *result);

/* An instant event keeps the later value. */
void region_result_add(long long *total, const long long *result);

/* The share of a result's time in which the event was counted, and its value scaled to all of that time. */
double region_result_coverage(const long long *result, int event);
long long region_result_value(const long long *result, int slot);

static ALWAYS_INLINE void sample_clocks(long long *sample)
{
    long long cycles = (long long)arch_cycles();

    sample[SLOT_CYCLES] = LIKELY(cycles) ? cycles : PAPI_get_real_cyc();
    sample[SLOT_NSEC] = clock_nanoseconds(CLOCK_MONOTONIC);
}

#endif
