#include "core/library.h"

#include <pthread.h>

#include "core/catalog.h"
#include "core/eventset.h"
#include "core/lock.h"
#include "core/natives.h"
#include "core/recipes.h"
#include "core/registry.h"
#include "core/threads.h"

static atomic_int levels;
static atomic_uint generation;

static void enter_child(void)
{
    eventsets_release_all(false);
    threads_after_fork();
    generation++;
    library_unlock();
}

static int prepare_process(void)
{
    static bool prepared;

    if (prepared)
        return PAPI_OK;
    int status = threads_prepare(eventsets_leave_thread);
    if (status != PAPI_OK)
        return status;
    if (pthread_atfork(library_lock, library_unlock, enter_child) != 0)
        return fail_no_memory();
    slots_prepare();
    prepared = true;
    return PAPI_OK;
}

static void release_everything(void)
{
    void *unused[MAX_COMPONENTS];
    bool all_freed = eventsets_release_all(true);

    recipes_release();
    catalog_release();
    natives_release();
    components_stop(unused);
    threads_release();
    library_unlock();
    if (all_freed)
        components_unload(unused);
    library_lock();
}

int library_start(int level)
{
    if (!levels) {
        struct thread *thread;
        int status = prepare_process();

        if (status == PAPI_OK)
            status = thread_record(&thread);
        if (status == PAPI_OK)
            status = components_start();
        if (status == PAPI_OK)
            status = catalog_load();
        if (status != PAPI_OK) {
            release_everything();
            return status;
        }
    }
    levels |= level;
    return PAPI_OK;
}

void library_stop(void)
{
    if (!levels)
        return;
    levels = PAPI_NOT_INITED;
    generation++;
    release_everything();
}

int library_level(void)
{
    return levels;
}

unsigned library_generation(void)
{
    return atomic_load_explicit(&generation, memory_order_relaxed);
}

int library_check_started(void)
{
    return levels ? PAPI_OK
                  : fail(PAPI_ENOINIT, "the library is not initialised, or has been shut down; call "
                                       "PAPI_library_init(PAPI_VER_CURRENT) first");
}
