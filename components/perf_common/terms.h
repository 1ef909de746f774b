/* The kernel's own event names: what stands between the slashes of PMU/TERMS/, read by that PMU's events and format
 * folders. */
#ifndef PERF_COMMON_TERMS_H
#define PERF_COMMON_TERMS_H

#include "components/perf_common/pmu.h"
#include "os/perf_abi.h"

/* What one step of the counter is worth. */
struct unit {
    double scale;
    bool is_level; /* the counter holds a present value, not a running total */
    char name[PAPI_MIN_STR_LEN];
};

void unit_classify(const struct unit *unit, struct event_type *type);

/* Sets the type and the config words of attr, and the unit where the terms name an event that has one. */
int terms_encode(struct pmu *pmu, const char *terms, struct perf_event_attr *attr, struct unit *unit);

/* Whether the PMU's terms cover the top half of config, and config1. The kernel drops any other bits in silence. */
bool terms_cover(struct pmu *pmu, const struct perf_event_attr *attr);

void terms_describe(struct pmu *pmu, const char *terms, PAPI_event_info_t *info);

#endif
