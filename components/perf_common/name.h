/* The syntax that all perf event names share: EVENT[:MASK...] or PMU/TERMS/, then modifiers. */
#ifndef PERF_COMMON_NAME_H
#define PERF_COMMON_NAME_H

#include "components/component.h"

enum { PMU_NAME_SIZE = 64 };

struct event_name {
    char pmu[PMU_NAME_SIZE]; /* "" unless the name is in the kernel's form */
    char body[NAME_SIZE];    /* less the PMU, and less the modifiers below */
    int domain;              /* from :u, :k and :h; 0 if the name has none */
    int cpu;                 /* from :cpu=N, or -1 */
    bool chooses_guest;      /* it has :mg or :mh, which stay in the body for libpfm4 */
};

int name_parse(const char *text, struct event_name *name);

/* Whether the text is rNNNN, in hexadecimal. */
bool name_is_raw(const char *text, size_t length, uint64_t *config);

/* A whole decimal or 0x number that fits 64 bits. */
bool name_number(const char *text, size_t length, uint64_t *number);

#endif
