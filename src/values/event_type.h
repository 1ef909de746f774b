/* What an event's value is, which decides what may be done with it. A component states it for a native event, and the
 * core works it out for a formula from its terms. */
#ifndef VALUES_EVENT_TYPE_H
#define VALUES_EVENT_TYPE_H

#include <stdbool.h>

#include "papi_ext.h"

enum { UNIT_SIZE = PAPI_MIN_STR_LEN };

struct event_type {
    PAPIX_kind_t kind;
    PAPIX_scope_t scope;
    int number;              /* PAPI_DATATYPE_INT64, PAPI_DATATYPE_UINT64 or PAPI_DATATYPE_FP64 */
    char unit[UNIT_SIZE];    /* "" for a plain count */
    int cpu;                 /* that the name ties it to, or -1 */
    bool is_tied;            /* to a CPU or a kind of core */
    bool may_change;         /* the program defines the event, so ask again each time */
    long long clock_hz;      /* if it counts a clock of constant rate, that rate; else 0 */
    long long read_every_ns; /* or a wrap may be missed; 0: no limit */

    /* A component may define a ratio as an infix formula over N0, N1 and so on, which are other events of its own. The
     * core then counts only those. Their names are whole, and end with NULL. */
    const char *formula;
    const char *const *terms;
};

/* A thread's plain count. */
#define EVENT_TYPE_DEFAULT ((struct event_type){.number = PAPI_DATATYPE_INT64, .cpu = -1})

#endif
