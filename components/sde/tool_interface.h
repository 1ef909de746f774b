/* How the component sees the counters of a libsde. Ours exports this table under the name SDE_TOOL_TABLE; PAPI's is
 * adapted to it in foreign.c. A counter has an id from 0, which stays with its name when it is unregistered.
 *
 * In ours, all but the calls on a collection are safe in a signal handler. A change of layout needs a new name. */
#ifndef SDE_TOOL_INTERFACE_H
#define SDE_TOOL_INTERFACE_H

#include <stdbool.h>
#include <stdint.h>

#define SDE_TOOL_TABLE sde_tool_table_1
#define SDE_TOOL_TABLE_NAME "sde_tool_table_1"

enum { SDE_MAX_NESTING = 16 }; /* of groups */

enum sde_shape {
    SDE_ABSENT,
    SDE_NUMBER,
    SDE_OPAQUE,    /* PAPI's libsde hides the type, and keeps one baseline for all sets, which restart moves */
    SDE_GROUP,     /* has members, and is not read itself */
    SDE_COLLECTION /* reads as the address of a copy, which the caller frees */
};

struct sde_facts {
    enum sde_shape shape;
    bool is_floating, is_instant, is_writable;
    int operation;     /* of a group: PAPI_SDE_SUM, PAPI_SDE_MAX or PAPI_SDE_MIN */
    uint64_t changed;  /* the time at which it was last registered or unregistered */
    unsigned restarts; /* of an opaque counter */
};

typedef void sde_listener(int id, long long before, long long after);

struct sde_tool_table {
    int (*count)(void);
    int (*find)(const char *name); /* "LIBRARY::name", or -1 */
    const char *(*name)(int id);
    const char *(*description)(int id); /* or NULL */
    uint64_t (*time)(void);             /* moves at each registration and its end */
    struct sde_facts (*facts)(int id);
    int (*member)(int group, const void **position); /* the next id, or -1. *position starts as NULL */
    int (*read)(int id, long long *value);           /* a PAPI code. Floating values are the bits of a double */
    int (*write)(int id, long long value);
    void (*restart)(int id);                /* before a baseline is taken; it empties a counting set */
    void (*listen)(sde_listener *listener); /* to each increment of a created counter. NULL if it cannot overflow */
};

#endif
