#include "api/own_set.h"

#include <pthread.h>

#include "api/guard.h"
#include "api/implicit.h"

static _Thread_local struct {
    bool running;
    int handle;
    unsigned generation;
} sets[OWN_SETS];

static pthread_key_t exit_key;
static atomic_bool have_exit_key;

int own_set_handle(enum own_set which)
{
    return sets[which].running && sets[which].generation == implicit_generation() ? sets[which].handle : PAPI_NULL;
}

static int discard(int handle, long long *values)
{
    int state = 0;
    int status = PAPI_state(handle, &state);

    if (state & PAPI_RUNNING)
        status = PAPI_stop(handle, values);
    if (state && PAPI_cleanup_eventset(handle) == PAPI_OK)
        PAPI_destroy_eventset(&handle);
    return status;
}

int own_set_end(enum own_set which, long long *values)
{
    int handle = own_set_handle(which);

    sets[which].running = false;
    return handle == PAPI_NULL ? PAPI_OK : discard(handle, values);
}

/* Under the lock, since the main thread may be shutting the library down as this one exits. */
static void end_with_thread(void *unused)
{
    bool hushed = implicit_hush(true);

    (void)unused;
    api_enter();
    own_set_end(RATE_SET, NULL);
    own_set_end(LEGACY_SET, NULL);
    api_leave(PAPI_OK);
    implicit_hush(hushed);
}

#ifdef __GNUC__
/* libpapi.a may be part of a plug-in that is unloaded while its threads live on. */
__attribute__((destructor(101))) static void on_unload(void)
{
    if (have_exit_key)
        pthread_key_delete(exit_key);
    have_exit_key = false;
}
#endif

static void create_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, end_with_thread) == 0;
}

int own_set_start(enum own_set which, const int *codes, int count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int handle = PAPI_NULL;

    pthread_once(&once, create_exit_key);
    if (!have_exit_key || pthread_setspecific(exit_key, sets) != 0)
        return api_result(fail(PAPI_ENOMEM, "no room for thread-specific data; the program must free a pthread key"));
    own_set_end(which, NULL);
    int status = PAPI_create_eventset(&handle);
    if (status != PAPI_OK)
        return status;
    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = PAPI_add_event(handle, codes[i]);
    if (status == PAPI_OK)
        status = PAPI_start(handle);
    if (status != PAPI_OK) {
        discard(handle, NULL);
        return status;
    }
    sets[which].running = true;
    sets[which].handle = handle;
    sets[which].generation = implicit_generation();
    return PAPI_OK;
}
