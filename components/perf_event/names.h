/* What a name of the perf_event component stands for: an event of libpfm4's, a raw code, or the kernel's own. */
#ifndef PERF_EVENT_NAMES_H
#define PERF_EVENT_NAMES_H

#include "components/perf_common/native.h"

struct meaning {
    struct event_name name;
    struct encoding encoding; /* attr, family and pmu only */
    struct unit unit;
    unsigned kinds;       /* of core, for FAMILY_CORE */
    struct pmu *named_by; /* the PMU whose terms these are, or NULL */
    bool from_tables;
    struct cursor cursor;
};

int name_meaning(const char *text, struct meaning *meaning);

#endif
