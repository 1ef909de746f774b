#include "api/guard.h"

#include "api/debug.h"
#include "core/library.h"
#include "core/lock.h"
#include "core/registry.h"
#include "core/threads.h"

int api_enter(void)
{
    library_lock();
    return library_check_started();
}

bool api_must_repeat(int *status)
{
    if (!components_load_wanted(*status == PAPI_EDELAY_INIT))
        return false;
    *status = library_check_started();
    return true;
}

int api_leave(int status)
{
    library_unlock();
    thread_settle_number();
    return api_result(status);
}

int api_result(int status)
{
    return status < 0 ? debug_report(status) : status;
}
