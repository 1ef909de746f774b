/* What an event set holds, the states that it goes through, and who may do what to it.
 *
 *   From       By                              To
 *   IDLE       start                           RUNNING
 *   RUNNING    stop, or a start that fails     STOPPED
 *   RUNNING    its thread's exit               ORPHANED
 *   STOPPED    start                           RUNNING
 *   STOPPED    a change, reset, accum, write,  IDLE
 *              or its thread's exit
 *   ORPHANED   stop                            IDLE
 *
 * A thread's exit changes only a set that counts that thread. Any other set just loses its owner.
 *
 * The owner, inside its slot (slots.h), may read the whole set, and may start, stop, read, accumulate, reset and write
 * it. It allocates and frees nothing there, so a signal handler may do the same. Another thread may do all of that but
 * start if it holds the library's lock. Only with the lock, and after evicting any other owner, may a thread change the
 * contents, reopen the counters or free the set; it then becomes the owner. */
#ifndef CORE_SET_H
#define CORE_SET_H

#include "core/recipes.h"
#include "core/slots.h"
#include "core/threads.h"
#include "values/reading.h"

enum { UNBOUND = -1, MAX_COMPUTED_NATIVES = 32 };

enum set_state {
    SET_IDLE,    /* the members hold the values, and any counters have measured nothing */
    SET_STOPPED, /* the members hold the values, and the counters their readings */
    SET_RUNNING,
    SET_ORPHANED /* the members hold the values and the counters are closed, but to the program it still runs */
};

/* How values get from the component to the program. */
enum set_route {
    ROUTE_DIRECT,   /* the natives' values are the events', and the core has nothing to add */
    ROUTE_WRITTEN,  /* the same, but for the offsets of a PAPI_write, until the next start */
    ROUTE_FORMULAS, /* the core works out each member's value */
    ROUTE_TRIGGERS  /* and the set overflows */
};

/* What happens each time an event has counted `threshold` more. */
struct trigger {
    int threshold; /* 0: nothing */
    bool by_timer;
    long long due;           /* by_timer: the value at which it next fires */
    struct profile *profile; /* one allocation, owned by the set; NULL calls the set's handler */
};

struct member {
    int code;
    const struct recipe *recipe;
    const int *positions; /* of the recipe's terms among the set's natives */
    const int *sum_end;   /* if the value is the plain sum of those up to here; else NULL */
    struct formula_shortcut shortcut;
    bool is_level;
    int number;          /* PAPI_DATATYPE_* */
    long long offset;    /* from PAPI_write */
    long long value;     /* unless the set is running */
    struct reading kept; /* behind that value, where the counters no longer have it */
    struct trigger trigger;
};

/* What the program has asked for. */
struct contents {
    int component;
    struct scope scope; /* until the set is bound, a domain or granularity of 0 stands for the default */
    bool start_on_exec;
    PAPI_overflow_handler_t handler;
    int count;
    struct member *members;
};

/* So many natives' readings, or values, fit on a small stack. */
enum { MAX_STACKED_READINGS = 24, MAX_STACKED_VALUES = 128 };

/* What the component has made of the contents. */
struct opened {
    struct counters *counters; /* NULL if the set is empty, or the thread that it counted has exited */
    int native_count;
    int *positions;
    long long *last_natives;   /* room for what stop reads */
    PAPIX_reading_t *scratch;  /* for more than MAX_STACKED_READINGS natives */
    long long *scratch_values; /* for more than MAX_STACKED_VALUES */
    enum set_route route;
};

/* A call of the program's overflow handler that has not returned. */
struct handler_call {
    const volatile uintptr_t *mark; /* NULL, or a word in the caller's frame that holds its own address */
    uintptr_t frame;
};

struct eventset {
    int handle;
    enum set_state state;
    int stop_status; /* a failure here means that there are no values */
    struct contents contents;
    struct opened opened;
    uintptr_t opened_by;
    unsigned long serial;  /* rises with each opening */
    unsigned long company; /* 1 + its thread's, when it last stopped; or 0 */

    struct eventset *next, **link;
    struct slot *slot;
    struct thread *thread;  /* the owner, or NULL if it has exited */
    struct thread *counted; /* the same, unless the set counts another thread, a process or CPUs */

    atomic_int scratch_users;
    bool knows_coverage; /* the program has asked for it, and needs no warning */

    /* Of overflow. */
    int timer; /* or -1 */
    struct handler_call in_handler;
    unsigned losses; /* PAPIX_READING_* that the component cannot know of */
};

/* As the program sees it. */
static inline bool set_is_running(const struct eventset *set)
{
    return set->state >= SET_RUNNING;
}

#endif
