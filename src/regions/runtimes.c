/* The exported calls for runtimes, such as Python's, whose processes start or end in ways that the library cannot see.
 */
#include "api/guard.h"
#include "regions/checkpoints.h"
#include "regions/life.h"

int PAPIX_hl_checkpoint(void)
{
    int status = region_check_outside_calls();

    if (status == PAPI_OK) {
        region_lock();
        region_write_checkpoint();
        region_unlock();
    }
    return api_result(status);
}

int PAPIX_hl_finish(int exit_status)
{
    int status = region_check_outside_calls();

    if (status == PAPI_OK)
        region_finish(exit_status);
    return api_result(status);
}

int PAPIX_hl_join_run(int pid, long long started_ns)
{
    int status = region_check_outside_calls();

    if (pid <= 0 || started_ns < 0)
        status = fail(PAPI_EINVAL, "a run needs the pid and the start of a program, not %d and %lld", pid, started_ns);
    if (status == PAPI_OK) {
        region_lock();
        status = region_join_run(pid, started_ns);
        region_unlock();
    }
    return api_result(status);
}
