/* All that a component sees of the core. A call that fails leaves its sentence with fail() of os/error.h. */
#ifndef COMPONENTS_COMPONENT_H
#define COMPONENTS_COMPONENT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "definitions/cpu.h"
#include "os/error.h"
#include "values/event_type.h"

enum { MAX_NATIVES = 384 }; /* in one set */
enum { NAME_SIZE = PAPI_HUGE_STR_LEN };

/* The si_value of a queued signal that makes its thread look for software overflows at once. */
enum { OVERFLOW_NUDGE = 0x50415049 };

struct native_request {
    const char *name;
    uint64_t period;   /* signal request.signalled after so many events; 0 only counts */
    int bundle;        /* when multiplexing, natives of one bundle must count at the same times */
    bool complemented; /* it is for one kind of core, and others of its bundle cover the remaining kinds */
};

/* What a set counts, apart from its events. The core refuses what the component's info does not offer. */
struct scope {
    int domain;
    bool domain_chosen; /* by the program, as opposed to being the library's default */
    int granularity;
    pid_t attached; /* 0: the calling thread or process */
    int cpu;        /* with PAPI_GRN_SYS, else -1 */
    bool inherit;
    bool multiplex;
    bool as_one;    /* all its events take their turns together */
    bool in_cgroup; /* with PAPI_GRN_SYS or PAPI_GRN_SYS_CPU: only the work of one control group */
    int cgroup;     /* a descriptor of its folder */
};

struct request {
    const struct native_request *natives;
    int count; /* 0 only checks the scope */
    struct scope scope;
    bool start_on_exec;
    bool trial;      /* the counters will be closed unused: they need not be free now */
    bool fast_start; /* they may go on counting while the set is stopped */
    int preset;      /* in a trial of the built-in row of a preset, its code; else 0 */
    pid_t signalled;
    int signal_number;
};

struct counters;

/* These run without the library's lock. With info.posix1b_timers they also run in signal handlers, so they neither
 * allocate nor lock. values has one entry for each native of the request, counted from the baseline. */
struct counter_calls {
    int (*start)(struct counters *counters); /* also moves the baseline */
    int (*stop)(struct counters *counters, long long *values);
    int (*read)(struct counters *counters, long long *values);
    int (*take)(struct counters *counters, long long *values); /* read, and make that sample the baseline */
    int (*reset)(struct counters *counters); /* unlike take, it also forgets time that was missed, and never warns */
    /* The same counts, not scaled, also after stop. A loss is a flag and no failure. It leaves the sizes alone. */
    int (*read_raw)(struct counters *counters, PAPIX_reading_t *readings);
    int (*accum)(struct counters *counters, long long *values); /* optional, for speed: take, adding to values */
};

/* The head of whatever a component keeps for an open set. */
struct counters {
    const struct counter_calls *any_thread;
    const struct counter_calls *own_thread; /* for the thread that opened them; may be the same */
    bool displaces;                         /* starting them can take the counters of a set that was opened later */
    atomic_bool warned;                     /* for warn_once; the core sets it when the program asks for coverage */
};

/* A position in a walk over a component's events. Only the component knows what the numbers mean. */
struct cursor {
    int source;
    int event;
    int mask;
};

enum walk { WALK_FIRST, WALK_NEXT_EVENT, WALK_NEXT_MASK };

/* For a lookup with nothing to say: the core then suggests the nearest names. */
#define fail_unknown_name() (error_clear(), PAPI_ENOEVNT)

/* What only the cores' component offers. */
struct core_calls {
    /* For presets: the machine's kinds of core, and why no hardware event can count (PAPI_OK if some can). */
    int (*identify)(struct core_identity cores[MAX_CORE_KINDS], bool for_users_file);
    int (*check_hardware)(void);

    /* Gives the number of kernel events whose sum is the native, and writes up to `room` of them but their sizes. */
    int (*encode)(const struct native_request *native, const struct scope *scope, PAPIX_encoding_t *encodings,
                  int room);

    /* In a signal handler. overflowed pauses the counters and gives, for each native, the periods that have ended
     * since it last said so; fd is the descriptor that the signal names, or -1. context is the signal's.
     * resume always follows, and leaves a set off that has lost its counters. */
    int (*overflowed)(struct counters *counters, int fd, const void *context, long long *periods);
    void (*resume)(struct counters *counters);
};

/* For a component that is made of others: starts the one of that name, under the lock. */
struct peer {
    const struct component_calls *calls;
    void *state;
};
typedef int component_finder(const char *name, struct peer *peer);

/* The core makes these calls under its lock, except where noted. Those marked optional may be NULL. */
struct component_calls {
    /* Optional, on first use and without the lock, so that it may use the loader. Threads may race here: it must change
     * no global. One state wins and is given to the calls below; each goes to unload, also without the lock. */
    int (*load)(const void *definition, component_finder *find, void **state);
    void (*unload)(void *state);

    /* Sets the domains, granularities and capabilities in info. A failure here or in load turns the component off. */
    int (*init)(void *state, PAPI_component_info_t *info);
    /* Optional. Fills in what is too slow to learn at init, once, when a program asks for the info. */
    void (*survey)(PAPI_component_info_t *info);
    void (*shutdown)(void); /* optional */

    /* Moves the cursor and writes the name there, as users should spell it; PAPI_ENOEVNT at the end. */
    int (*next)(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE]);
    /* Whether the name, less any "component:::", is one of this component's, and where a walk would go on from it.
     * PAPI_ENOEVNT passes it to the next component. It does not say that the event can count: open does. */
    int (*lookup)(void *state, const char *name, struct cursor *cursor);
    /* Changes what differs from EVENT_TYPE_DEFAULT. The core copies the unit and the kind into an event's info. */
    int (*classify)(void *state, const char *name, struct event_type *type);
    /* Fills in the descriptions. */
    int (*describe)(void *state, const char *name, PAPI_event_info_t *info);

    int (*open)(void *state, const struct request *request, struct counters **counters);
    /* Also called in a forked child, where it must not disturb the parent's counters. */
    void (*close)(struct counters *counters);
    /* Optional, without the lock: PAPI_write to a native that is a level, by its position in the request. */
    int (*write)(struct counters *counters, int native, long long value);
};

struct component {
    const char *name;
    const char *short_name; /* optional */
    const char *description;
    const struct component_calls *calls;
    const struct core_calls *cores; /* optional */
    const void *definition;         /* for load, where components share their calls */

    /* Optional, also when the component is off or not started: whether a name without "component:::" can only be its
     * own. The component is then started for that name, and the user gets its reason. */
    bool (*claims)(const char *name);
    /* Starting is dear, as with a vendor's library: asking for its info does not, only naming or listing its events. */
    bool on_demand;
    bool writes_totals; /* its write is also called for a total, and moves that baseline */
    bool nudges;        /* it gets the periods of software overflow, and sends OVERFLOW_NUDGE when one ends */
};

#endif
