#include "core/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/lock.h"
#include "os/error.h"

static pthread_key_t key;
static atomic_bool has_key;
static struct thread *first, **end = &first;
static void (*leave_sets)(struct thread *thread);
static unsigned long (*_Atomic numbering)(void);
static struct mutex user_locks[PAPI_NUM_LOCK];

static void unlink_thread(struct thread *thread)
{
    if (!thread->link)
        return;
    *thread->link = thread->next;
    *(thread->next ? &thread->next->link : &end) = thread->link;
    thread->link = NULL;
    for (int tag = 0; tag < PAPI_NUM_TLS; tag++)
        thread->storage[tag] = NULL;
}

/* Only its own thread frees a record, since that thread's signal handler may be looking at it. */
static void release_own(struct thread *thread)
{
    pthread_setspecific(key, NULL);
    leave_sets(thread);
    unlink_thread(thread);
    free(thread);
}

static void on_thread_exit(void *record)
{
    struct thread *thread = record;

    /* Waiting one round lets the program's own destructors stop and read its sets. */
    if (!thread->exiting) {
        thread->exiting = true;
        pthread_setspecific(key, thread);
        return;
    }
    library_lock();
    release_own(thread);
    library_unlock();
}

#ifdef __GNUC__
/* libpapi.a may be part of a plug-in that is unloaded while its threads live on. The lowest priority runs last, after
 * any destructor of the program's that still counts. */
__attribute__((destructor(101))) static void on_unload(void)
{
    if (atomic_exchange(&has_key, false))
        pthread_key_delete(key);
}
#endif

int threads_prepare(void (*leave)(struct thread *thread))
{
    leave_sets = leave;
    if (!has_key && pthread_key_create(&key, on_thread_exit) != 0)
        return fail(PAPI_ENOMEM,
                    "the process has used up its keys for thread-specific data; delete one with pthread_key_delete");
    has_key = true;
    return PAPI_OK;
}

struct thread *thread_current(void)
{
    return has_key ? pthread_getspecific(key) : NULL;
}

unsigned long thread_number(void)
{
    unsigned long (*number)(void) = numbering;

    return number ? number() : (unsigned long)syscall(SYS_gettid);
}

int thread_record(struct thread **found)
{
    struct thread *thread = thread_current();
    bool is_new = !thread;

    if (is_new) {
        thread = calloc(1, sizeof *thread);
        if (!thread || threads_prepare(leave_sets) != PAPI_OK || pthread_setspecific(key, thread) != 0) {
            free(thread);
            return fail_no_memory();
        }
        thread->tid = (pid_t)syscall(SYS_gettid);
    }
    if (!thread->link) {
        thread->next = NULL;
        thread->link = end;
        *end = thread;
        end = &thread->next;
    }
    thread->needs_number = numbering;
    if (!numbering || is_new)
        thread->id = (unsigned long)thread->tid;
    *found = thread;
    return PAPI_OK;
}

void thread_settle_number(void)
{
    struct thread *thread = numbering && !library_is_locked_here() ? thread_current() : NULL;

    if (!thread || !thread->needs_number)
        return;
    thread->needs_number = false;
    unsigned long number = thread_number();
    /* The program's function may have called the library, and unregistered. */
    if ((thread = thread_current()))
        thread->id = number;
}

void thread_unregister(void)
{
    struct thread *thread = thread_current();

    /* The thread lives on, so closing a running set's counters would freeze its count unnoticed. */
    if (thread && thread->running_sets > 0)
        unlink_thread(thread);
    else if (thread)
        release_own(thread);
}

struct thread *threads_first(void)
{
    return first;
}

void threads_set_numbering(unsigned long (*number)(void))
{
    numbering = number;
}

struct mutex *threads_user_lock(int lock)
{
    return &user_locks[lock];
}

void threads_after_fork(void)
{
    struct thread *own = thread_current();

    for (struct thread *thread = first, *next; thread; thread = next) {
        next = thread->next;
        if (thread != own) {
            leave_sets(thread);
            unlink_thread(thread);
            free(thread);
        }
    }
    if (own)
        own->tid = (pid_t)syscall(SYS_gettid);
    /* The threads that held them are gone. */
    for (int i = 0; i < PAPI_NUM_LOCK; i++)
        user_locks[i].state = 0;
}

void threads_release(void)
{
    thread_unregister();
    while (first)
        unlink_thread(first);
    numbering = NULL;
}
