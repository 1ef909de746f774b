/* The calls about threads. None of them is needed before a thread counts. */
#include "core/threads.h"

#include "api/guard.h"
#include "core/library.h"
#include "core/lock.h"

static int enter_with_record(struct thread **thread)
{
    int status = api_enter();

    return status == PAPI_OK ? thread_record(thread) : status;
}

int PAPI_thread_init(unsigned long (*thread_id)(void))
{
    struct thread *thread;
    int status = enter_with_record(&thread);

    if (status != PAPI_OK)
        return api_leave(status);
    threads_set_numbering(thread_id);
    thread_record(&thread);
    return api_leave(library_start(PAPI_THREAD_LEVEL_INITED));
}

unsigned long PAPI_thread_id(void)
{
    return thread_number();
}

int PAPI_register_thread(void)
{
    struct thread *thread;

    return api_leave(enter_with_record(&thread));
}

int PAPI_unregister_thread(void)
{
    int status = api_enter();

    if (status == PAPI_OK)
        thread_unregister();
    return api_leave(status);
}

/* With neither array it counts the threads; else it fills at most `room` entries. */
static int gather(int tag, unsigned long *ids, void **values, int room)
{
    int count = 0;

    for (const struct thread *thread = threads_first(); thread && (count < room || (!ids && !values));
         thread = thread->next, count++) {
        if (ids)
            ids[count] = thread->id;
        if (values)
            values[count] = thread->storage[tag];
    }
    return count;
}

int PAPI_list_threads(unsigned long *ids, int *count)
{
    int status = PAPI_OK;

    library_lock();
    if (!count || (ids && *count < 1))
        status = fail(PAPI_EINVAL,
                      "count must point to the length of the array; with a NULL array it gets the number of threads");
    if (status == PAPI_OK)
        *count = gather(0, ids, NULL, *count);
    return api_leave(status);
}

static int check_tag(int tag)
{
    return tag >= 0 && tag < PAPI_NUM_TLS ? PAPI_OK
                                          : fail(PAPI_EINVAL, "%d is no tag; use PAPI_USR1_TLS or PAPI_USR2_TLS", tag);
}

int PAPI_get_thr_specific(int tag, void **value)
{
    struct thread *thread = thread_current();
    bool of_all = tag >= 0 && (tag & PAPI_TLS_ALL_THREADS);
    int status = value ? check_tag(of_all ? tag & ~PAPI_TLS_ALL_THREADS : tag) : fail_null("value");

    if (status != PAPI_OK)
        return api_result(status);
    /* Overflow handlers call this, so a known thread takes no lock. */
    if (!of_all && thread && library_level() != PAPI_NOT_INITED) {
        *value = thread->storage[tag];
        return PAPI_OK;
    }
    status = of_all ? api_enter() : enter_with_record(&thread);
    if (status == PAPI_OK && of_all) {
        PAPI_all_thr_spec_t *all = (PAPI_all_thr_spec_t *)value;

        all->num = gather(tag & ~PAPI_TLS_ALL_THREADS, all->id, all->data, all->num);
    } else if (status == PAPI_OK) {
        *value = thread->storage[tag];
    }
    return api_leave(status);
}

int PAPI_set_thr_specific(int tag, void *value)
{
    struct thread *thread;
    int status = enter_with_record(&thread);

    if (status == PAPI_OK)
        status = check_tag(tag);
    if (status == PAPI_OK)
        thread->storage[tag] = value;
    return api_leave(status);
}

static int check_lock(int lock)
{
    return lock >= 0 && lock < PAPI_NUM_LOCK
               ? PAPI_OK
               : fail(PAPI_EINVAL, "%d is no lock; use PAPI_USR1_LOCK or PAPI_USR2_LOCK", lock);
}

int PAPI_lock(int lock)
{
    int status = check_lock(lock);

    if (status == PAPI_OK && mutex_is_mine(threads_user_lock(lock)))
        status = fail(PAPI_EINVAL, "this thread holds lock %d already; call PAPI_unlock first", lock);
    if (status == PAPI_OK)
        mutex_lock(threads_user_lock(lock));
    return api_result(status);
}

int PAPI_unlock(int lock)
{
    int status = check_lock(lock);

    /* As in PAPI, any thread may release a lock, and a free one stays free. */
    if (status == PAPI_OK)
        mutex_unlock(threads_user_lock(lock));
    return api_result(status);
}
