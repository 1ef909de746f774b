/* Two runs side by side, region by region. */
#ifndef PAPI_REPORT_DIFF_H
#define PAPI_REPORT_DIFF_H

#include "utils/papi_report/run.h"

enum { BEFORE, AFTER, SIDES };

/* One side is NULL for a region that only the other run has. */
struct region_pair {
    const struct region *side[SIDES];
};

struct quantity_pair {
    const struct quantity *quantity;
    size_t index[SIDES]; /* or NO_QUANTITY */
};

struct diff {
    const struct run *runs[SIDES];
    struct region_pair *regions; /* from the top down */
    size_t region_count;
    struct quantity_pair *quantities;
    size_t quantity_count;
};

struct change {
    long double total[SIDES]; /* NAN where there is none */
    double coverage[SIDES];
    double percent; /* NAN unless both have a total; infinite from 0 */
};

/* It compares the quantity of that name or, for NULL, all of them. */
void diff_create(struct diff *diff, const struct run *before, const struct run *after, const char *only);
void diff_free(struct diff *diff);

const struct region *pair_region(const struct region_pair *pair);
struct change pair_change(const struct region_pair *pair, const struct quantity_pair *quantity);

enum verdict { WITHIN_LIMIT, NOT_JUDGED, ABOVE_LIMIT };

/* Names each region in which the first quantity grew by more than the limit, or has no count to judge. */
enum verdict diff_judge(const struct diff *diff, double limit_percent);

#endif
