/* The events of the vmware component. */
#ifndef COMPONENTS_VMWARE_EVENTS_H
#define COMPONENTS_VMWARE_EVENTS_H

#include <stdbool.h>

/* The guest library's statistics come first, then the pseudo-counters in the order of their rdpmc numbers. */
enum { VMWARE_STATISTICS = 18, VMWARE_EVENTS = 21 };

struct vmware_event {
    const char *name;
    const char *units;
    const char *description;
    bool difference; /* counted from the baseline, as opposed to read as it is */
    const char *get32;
    const char *get64; /* preferred where the library has both */
};

extern const struct vmware_event vmware_events[VMWARE_EVENTS];

#endif
