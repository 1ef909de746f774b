/* Two runs side by side, region by region. */
#ifndef PAPI_REPORT_DIFF_H
#define PAPI_REPORT_DIFF_H

#include "utils/papi_report/view.h"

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
    struct figure side[SIDES];
    double percent; /* NAN unless both have a total; infinite from 0 */
};

/* It leaves out a chosen name that neither run has. */
void diff_create(struct diff *diff, const struct run *before, const struct run *after, struct choice choice);
void diff_free(struct diff *diff);

const struct region *pair_region(const struct region_pair *pair);
bool pair_is_shown(const struct region_pair *pair);
struct change pair_change(const struct region_pair *pair, const struct quantity_pair *quantity);

#endif
