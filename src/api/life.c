/* Initialising and shutting down, by the program or by a call that does so for itself. */
#include <string.h>

#include "api/abi.h"
#include "api/components.h"
#include "api/guard.h"
#include "api/implicit.h"
#include "core/library.h"
#include "core/lock.h"
#include "core/triggers.h"

static void (*_Atomic before_shutdown)(void);

static int start(int level)
{
    bool is_first = library_level() == PAPI_NOT_INITED;
    int status = library_start(level);

    if (status == PAPI_OK && !is_first)
        error_clear();
    if (status != PAPI_OK || !is_first)
        return status;
    API_STEP(status, catalog_check_files());
    if (status == PAPI_EINVAL) {
        atomic_bool warned = false;

        /* Or a preset could keep another meaning than the user gave it, unnoticed. */
        warn_once(&warned, "%.*s", (int)strcspn(error_text(), "\n"), error_text());
        status = PAPI_OK;
    }
    components_complete_early_info();
    return status;
}

int PAPI_library_init(int version)
{
    library_lock();
    int status = abi_check(version);
    if (status == PAPI_OK)
        status = start(PAPI_LOW_LEVEL_INITED);
    if (status == PAPI_OK)
        abi_adopt(version);
    components_refresh_answers();
    return api_leave(status == PAPI_OK ? version : status);
}

int implicit_init(int level)
{
    library_lock();
    int status = start(level | PAPI_LOW_LEVEL_INITED);
    library_unlock();
    return status;
}

int PAPI_is_initialized(void)
{
    return library_level();
}

void PAPI_shutdown(void)
{
    void (*hook)(void) = before_shutdown;

    if (hook && library_level() != PAPI_NOT_INITED)
        hook();
    library_lock();
    abi_forget();
    triggers_set_interval(0);
    library_stop();
    components_refresh_answers();
    library_unlock();
}

unsigned implicit_generation(void)
{
    return library_generation();
}

void implicit_before_shutdown(void (*hook)(void))
{
    before_shutdown = hook;
}
