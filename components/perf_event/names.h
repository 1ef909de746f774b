/* What a name of the perf_event component stands for: an event of libpfm4's, a raw code, or the kernel's own. */
#ifndef PERF_EVENT_NAMES_H
#define PERF_EVENT_NAMES_H

#include "components/perf_common/native.h"

struct meaning {
    struct event_name name;
    struct encoding encoding; /* attr, family and pmu only */
    struct unit unit;
    unsigned kinds;                          /* of core, for FAMILY_CORE */
    uint64_t config_of_kind[MAX_CORE_KINDS]; /* where a kind's code is not the encoding's, else 0 */
    struct pmu *named_by;                    /* the PMU whose terms these are, or NULL */
    bool from_tables, is_raw;
    struct cursor cursor;
};

int name_meaning(const char *text, struct meaning *meaning);
void meanings_forget(void);

/* True for any event that is not a core's. */
bool covers_all_kinds(const struct meaning *meaning);

#endif
