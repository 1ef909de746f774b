/* The records of all threads, and how one thread gets to read them all.
 *
 * A thread takes no lock to use its record. It raises a flag of its own and then looks at whether the process is
 * paused; whoever needs all records takes the lock, pauses the process and then waits for the flags to fall. */
#ifndef REGIONS_PROCESS_H
#define REGIONS_PROCESS_H

#include <sys/types.h>

#include "regions/folder.h"
#include "regions/memory.h"
#include "regions/record.h"

struct region_thread {
    atomic_int busy;
    struct region_record record;
    struct region_thread *next; /* the one that came before it */
    struct region_thread *next_shown;
    pid_t tid;
    clockid_t cpu_clock;
    long long cpu_ns; /* at its end, or at the latest report */
    bool has_ended;
    bool is_sampled; /* record.samples.now may stand for the present in the report that is being written */
};

/* All that a report is written from. It points only into the memory of memory.h, but for the threads' meters. */
struct region_process {
    struct family_link family; /* first, so that it stands for the whole */
    atomic_int is_reported;    /* for good, by itself or by a relative */
    unsigned long long start;  /* as in struct process_status */

    const struct region_settings *settings;
    struct region_column *columns;
    struct launch launch;
    struct report_file file;
    bool has_complained;
    bool is_closing; /* paused for good */
    struct region_clock clock;
    _Atomic(struct region_thread *) threads; /* the newest first */

    atomic_llong single_calls, trace_bytes; /* what is left of the budgets */
    atomic_llong checkpoint_due_ns;
    atomic_llong flusher_cpu_ns;
};

extern _Atomic(struct region_process *) region_process; /* NULL before the first region, also in a forked child */
extern _Thread_local struct region_thread *region_this_thread;
extern atomic_int region_is_paused __attribute__((visibility("hidden"))); /* which spares a load */

/* Gives the calling thread's record, or NULL if it takes region_enter_slowly to get it. */
static ALWAYS_INLINE struct region_thread *region_enter(void)
{
    struct region_thread *thread = region_this_thread;

    if (UNLIKELY(!thread || atomic_load_explicit(&thread->busy, memory_order_relaxed)))
        return NULL;
    atomic_store(&thread->busy, true);
    if (LIKELY(!atomic_load(&region_is_paused)))
        return thread;
    atomic_store(&thread->busy, false);
    return NULL;
}

static ALWAYS_INLINE void region_leave(struct region_thread *thread)
{
    atomic_store_explicit(&thread->busy, false, memory_order_release);
}

/* The lock comes before the library's, and a thread that is busy never takes it. The thread cannot be cancelled while
 * it has it. */
void region_lock(void);
void region_unlock(void);
bool region_try_lock(void); /* for a signal handler, which never lets go */
bool region_holds_lock(void);

/* The rest needs the lock. */

int region_join_run(pid_t pid, long long started_ns);
int region_add_process(void);
int region_add_this_thread(void);

/* The wait is bounded, since a signal handler may have left a call for good. `own` is not waited for. */
void region_pause(const struct region_thread *own, int most_wait_ms);
void region_resume(void);

/* In a forked child, which starts with no process and a free lock. */
void region_forget_parent(void);

#endif
