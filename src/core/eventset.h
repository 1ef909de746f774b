/* An event set, and changes to it. Everything here needs the lock. */
#ifndef CORE_EVENTSET_H
#define CORE_EVENTSET_H

#include "core/recipes.h"
#include "core/slots.h"
#include "core/threads.h"
#include "values/reading.h"

enum { UNBOUND = -1, MAX_DIRECT_EVENTS = 32 };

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
    bool is_level;        /* a present value, as opposed to a total */
    int number;           /* PAPI_DATATYPE_* */
    long long offset;     /* from PAPI_write */
    long long value;      /* while the set is not counting */
    struct reading kept;  /* what lies behind that value, once the counters are gone */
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

struct eventset {
    int handle;
    struct contents contents;
    struct eventset *next, **link;
    struct thread *thread;  /* the owner, or NULL if it has exited */
    struct thread *counted; /* the same, unless the set counts another thread, a process or CPUs */

    struct counters *counters; /* NULL if the set is empty, or the thread that it counted has exited */
    uintptr_t opened_by;
    unsigned long serial; /* rises with each opening */
    int *positions;
    int native_count;
    long long *last_natives; /* room for what stop reads */
    bool is_direct;          /* the natives' values are the events', and the core has nothing to add */
    bool has_triggers;

    bool running;
    bool has_offsets;
    bool has_measured;   /* the counters' coverage is that of the members' values */
    bool knows_coverage; /* the program has asked for it */
    int stop_status;     /* a failure here means that there are no values */
    int timer;           /* of software overflow, or -1 */
};

int eventset_create(int *handle);

/* PAPI_ENOEVST for a handle that names none. */
int eventset_find(int handle, struct eventset **set);
int eventset_destroy(struct eventset *set);

/* A copy of the contents to change, with room for one more member; PAPI_EISRUN if the set is running. */
int eventset_draft(const struct eventset *set, struct contents *draft);

/* Opens the draft, for the calling thread, before it closes what the set had: on failure the set is as it was. Either
 * way the draft is used up. */
int eventset_commit(struct eventset *set, struct contents *draft);
void eventset_abandon(struct contents *draft);

/* Gives an unbound draft its component; a bound one must have that one already. */
int eventset_bind(struct contents *draft, int component);

/* Makes a stopped set ready for the calling thread to start. */
int eventset_prepare_start(struct eventset *set, bool start_on_exec);

/* The member's index, or -1. */
int eventset_member(const struct contents *contents, int code);

/* Closes what counts the thread. Its sets keep their last values for whoever joins it. */
void eventsets_leave_thread(struct thread *thread);

/* After a fork there is no other thread to evict, and the counters are the parent's. */
void eventsets_release_all(bool others_live);

#endif
