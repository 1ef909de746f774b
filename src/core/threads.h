/* A record for each thread that uses the library, made on first use and released when the thread exits. */
#ifndef CORE_THREADS_H
#define CORE_THREADS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "os/mutex.h"
#include "papi.h"

enum { MAX_ARMED_SETS = 16 };

struct thread {
    struct thread *next, **link; /* link is NULL while the thread is not registered */
    pid_t tid;
    atomic_ulong id; /* as the program numbers its threads */
    void *_Atomic storage[PAPI_NUM_TLS];
    bool exiting;
    bool needs_number; /* from the program's function, which may not be called under the lock */
    int set_count;
    struct slot *spare_slots;

    /* Used without the lock. */
    atomic_int running_sets;
    unsigned long newest_started;     /* no serial of those is higher */
    atomic_ulong company;             /* see counting_can_start */
    atomic_int armed[MAX_ARMED_SETS]; /* 1 + the handles of running sets that overflow */
};

/* Once for the process. leave is called, under the lock, for each thread that exits or unregisters. */
int threads_prepare(void (*leave)(struct thread *thread));

int thread_record(struct thread **thread);
void thread_unregister(void);

/* Without the lock, also in a signal handler. NULL if the thread has no record. */
struct thread *thread_current(void);

/* The registered threads, oldest first. */
struct thread *threads_first(void);

/* NULL numbers threads as the kernel does. */
void threads_set_numbering(unsigned long (*number)(void));
unsigned long thread_number(void);

/* Without the lock: gives the calling thread's record the number that thread_record could not ask for. */
void thread_settle_number(void);

struct mutex *threads_user_lock(int lock);

void threads_after_fork(void);
void threads_release(void);

#endif
