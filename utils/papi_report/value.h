/* A number with how good it is, and the sum of such numbers over calls or threads. */
#ifndef PAPI_REPORT_VALUE_H
#define PAPI_REPORT_VALUE_H

#include <math.h>
#include <stdint.h>

#include "values/reading.h"

/* A long double holds any 64-bit count exactly, and sums of them do not overflow. */
struct value {
    long double number; /* NAN if it was not counted */
    double coverage;    /* 1 only if it is exact, and 0 only if it was not counted */
    enum quality quality;
};

#define NO_VALUE ((struct value){NAN, 0, QUALITY_NOT_COUNTED})

static inline bool is_counted(struct value value)
{
    return value.quality != QUALITY_NOT_COUNTED;
}

/* NO_VALUE for a number that is not finite. */
struct value exact_value(long double number);

/* The value, with a quality and a coverage that are no better than these. */
struct value value_at_best(struct value value, enum quality quality, double coverage);

/* "exact", "estimate", "lower_bound" or "not_counted". */
const char *quality_name(enum quality quality);

/* A value in half the room, of which a large run has millions. */
struct packed_value {
    double rounded;
    uint32_t billionths;
    int16_t rest;
    uint8_t quality;
};

struct packed_value pack_value(struct value value);
struct value unpack_value(struct packed_value packed);

/* How a sum makes up for the time in which its parts were not counted. */
enum gap_rule {
    GAPS_EXTEND, /* parts with no count are taken to be like those that have one */
    GAPS_POOL,   /* the parts are added as they were counted, and the sum is scaled once */
    GAPS_STAY    /* the sum is a lower bound */
};

/* All zeros is an empty sum. */
struct sum {
    long double scaled, unscaled;
    double time, counted_time, covered_time;
    enum quality worst; /* of the parts that were counted */
};

/* time is the weight of the part; one below 1 counts as 1. */
void sum_add(struct sum *sum, struct value part, double time);
struct value sum_total(const struct sum *sum, enum gap_rule rule, bool floating);

/* A number that is no sum of the parts, but is as good as they are. */
struct value sum_grade(const struct sum *sum, long double number);

#endif
