/* Initialising and shutting down, by the program or by a call that does so for itself. */
#include "api/abi.h"
#include "api/components.h"
#include "api/guard.h"
#include "api/implicit.h"
#include "core/library.h"
#include "core/lock.h"
#include "core/overflow.h"

static void (*_Atomic before_shutdown)(void);

static int start(int level)
{
    bool is_first = library_level() == PAPI_NOT_INITED;
    int status = library_start(level);

    if (status == PAPI_OK && is_first)
        components_complete_early_info();
    else if (status == PAPI_OK)
        error_clear();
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
    overflow_set_interval(0);
    library_stop();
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
