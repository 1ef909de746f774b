/* All that a component sees of the core. A call that fails leaves its sentence with fail() of os/error.h. */
#ifndef COMPONENTS_COMPONENT_H
#define COMPONENTS_COMPONENT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "definitions/cpu.h"
#include "os/error.h"
#include "papi.h"

enum { MAX_NATIVES = 384 }; /* in one set */
enum { NAME_SIZE = PAPI_HUGE_STR_LEN };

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
};

struct request {
    const struct native_request *natives;
    int count; /* 0 only checks the scope */
    struct scope scope;
    bool start_on_exec;
    bool trial; /* the counters will be closed unused: they need not be free now */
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
};

/* The head of whatever a component keeps for an open set. */
struct counters {
    const struct counter_calls *any_thread;
    const struct counter_calls *own_thread; /* for the thread that opened them; may be the same */
    bool never_warns;                       /* so own_thread may be called without the core in between */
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

/* The core makes these calls under its lock, except where noted. Those marked optional may be NULL. */
struct component {
    const char *name;
    const char *short_name;
    const char *description;

    /* On first use. Sets the domains, granularities and capabilities in info. A failure turns the component off. */
    int (*init)(PAPI_component_info_t *info);
    /* Optional. Fills in what is too slow to learn at init, once, when a program asks for the info. */
    void (*survey)(PAPI_component_info_t *info);
    void (*shutdown)(void);

    /* Moves the cursor and writes the name there, as users should spell it; PAPI_ENOEVNT at the end. */
    int (*next)(struct cursor *cursor, enum walk step, char name[NAME_SIZE]);
    /* Optional, also when the component is off or not started: whether a name without "component:::" can only be its
     * own, so that the user gets this component's reason. */
    bool (*claims)(const char *name);
    /* Whether the name, less any "component:::", is one of this component's, and where a walk would go on from it.
     * PAPI_ENOEVNT passes it to the next component. It does not say that the event can count: open does. */
    int (*lookup)(const char *name, struct cursor *cursor);
    /* Fills in the descriptions, units and kind of value. */
    int (*describe)(const char *name, PAPI_event_info_t *info);

    int (*open)(const struct request *request, struct counters **counters);
    /* Also called in a forked child, where it must not disturb the parent's counters. */
    void (*close)(struct counters *counters);

    /* Optional, without the lock: each native's share of the time since the baseline. The default is 1. */
    int (*coverage)(struct counters *counters, double *shares);

    /* With info.hardware_intr, in a signal handler. overflowed pauses the counters and gives, for each native, the
     * periods that have ended since it last said so; fd is the descriptor that the signal names, or -1. */
    int (*overflowed)(struct counters *counters, int fd, long long *periods);
    void (*resume)(struct counters *counters);

    /* Only the component that serves presets: the machine's kinds of core, and why no hardware event can count
     * (PAPI_OK if some can). */
    int (*cores)(struct core_identity cores[MAX_CORE_KINDS], bool for_users_file);
    int (*check_hardware)(void);
};

#endif
