/* For a component that is a list of named numbers. Its driver discovers the numbers and samples them; this helper adds
 * walks, lookup, baselines and wrap-around. docs/writing-a-component.md has a whole example. */
#ifndef TABLE_COMMON_TABLE_H
#define TABLE_COMMON_TABLE_H

#include "components/component.h"

/* One event. What is left out is 0 or NULL, which suits a signed total that never wraps. */
struct table_entry {
    const char *name;
    const char *alias; /* another name, which is not listed */
    const char *description;
    const char *unit;
    PAPIX_kind_t kind; /* a total or a level */
    int number;        /* PAPI_DATATYPE_* of the value */
    double scale;      /* value = raw number * scale */

    bool is_part;  /* it adds to the earlier entry of the same name */
    bool is_limit; /* a setting, which PAPI can write and Tally only reads */

    uint64_t saturates_at;   /* where the counter sticks */
    uint64_t wraps_at;       /* the raw number's range. Without one, a decrease means that counts were lost */
    long long read_every_ns; /* how soon it can have gone all the way round */

    /* The source, in whatever terms suit the driver. */
    const char *path, *label;
    int device, field;
};

struct table {
    const struct table_driver *driver;
    struct table_entry *entries;
    int count;
    int status;               /* of table_add */
    char lacking[ERROR_SIZE]; /* if the driver has left events out, why */
    const char *hint;         /* optional, for a user who names an event that is not there */
    void *library;            /* the driver's, from malloc */
};

/* An event of an open set, or a part of one. */
struct cell {
    const struct table_entry *entry;
    uint64_t raw;
    int status;     /* sample may fail one event here, and leave the others their values */
    bool restarted; /* or say that raw does not go on from the last one */
    int fd;         /* these two are the driver's; fd is -1 at first */
    uint64_t id;

    /* The helper's. */
    int native;
    uint64_t last, sum;
    long long sampled_ns, baseline, lost_ns;
    unsigned flags;
};

struct table_set {
    struct counters head;
    const struct table *table;
    pid_t attached; /* or 0 */
    void *handle;   /* the driver's */

    /* The helper's. */
    atomic_bool busy;
    bool running;
    long long baseline_ns, sampled_ns;

    int count;
    struct cell cells[];
};

struct table_driver {
    const char *component;
    PAPIX_scope_t scope; /* PAPIX_SCOPE_PROCESS also lets a set attach to another process */
    bool signal_safe;    /* sample neither allocates nor locks, so software overflow may call it */

    /* Calls table_add for each event, or fails with the reason why there is none. It must change no global. */
    int (*discover)(struct table *table);
    void (*forget)(struct table *table); /* optional; also after a discover that failed */

    /* Gives each cell its raw number. NULL reads the number in each entry's file. */
    int (*sample)(struct table_set *set);
    int (*open)(struct table_set *set);   /* optional */
    void (*close)(struct table_set *set); /* optional; also after an open that failed */
};

/* Copies the entry and its texts. A lack of memory shows when discover ends. */
void table_add(struct table *table, struct table_entry entry);

bool table_has(const struct table *table, const char *name);

/* For a component whose names need their prefix. */
bool claims_nothing(const char *name);

/* A component's calls, for which its definition is a struct table_driver. */
extern const struct component_calls table_calls;

#endif
