/* The records of all threads, and what becomes of them at a thread's end, PAPI_shutdown, fork and exit.
 *
 * A thread takes no lock to use its record. It raises a flag of its own and then looks at the phase; whoever needs
 * all records sets the phase and then waits for the flags to fall. */
#ifndef REGIONS_PROCESS_H
#define REGIONS_PROCESS_H

#include <stdatomic.h>
#include <sys/types.h>

#include "regions/record.h"

enum region_phase { PHASE_MEASURING, PHASE_PAUSED, PHASE_REPORTED };
enum { CACHE_LINE_PAIR = 128 };

struct region_thread {
    _Alignas(CACHE_LINE_PAIR) atomic_bool busy;
    struct region_record record;
    struct region_thread *next;
    pid_t tid;
};

extern _Thread_local struct region_thread *region_this_thread;
extern _Atomic(enum region_phase) region_phase;

/* Gives the calling thread's record, or NULL if it takes region_enter_slowly to get it. */
static ALWAYS_INLINE struct region_thread *region_enter(void)
{
    struct region_thread *thread = region_this_thread;

    if (UNLIKELY(!thread || atomic_load_explicit(&thread->busy, memory_order_relaxed)))
        return NULL;
    atomic_store(&thread->busy, true);
    if (LIKELY(atomic_load(&region_phase) == PHASE_MEASURING))
        return thread;
    atomic_store(&thread->busy, false);
    return NULL;
}

static ALWAYS_INLINE void region_leave(struct region_thread *thread)
{
    atomic_store_explicit(&thread->busy, false, memory_order_release);
}

/* Makes the record if need be, and waits out a pause. On success the thread has entered region_this_thread. */
int region_enter_slowly(void);

/* In a forked child, whether the name is that of a region that only the parent measures, being open at the fork. */
bool region_is_inherited(const char *name);

#endif
