#include "os/fence.h"

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/files.h"

enum { MEMBARRIER_CMD_PRIVATE_EXPEDITED = 8, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED = 16 };

typedef cpu_set_t all_cpus[MAX_CPUS / CPU_SETSIZE];

/* Before Linux 4.14, or under a filter. A context switch is a barrier, and once this thread has run on each CPU that
 * the other may use, the other has been switched out or was not running. */
static bool visit_cpus_of(pid_t tid)
{
    all_cpus own, theirs, one;
    bool fenced = true;

    if (sched_getaffinity(0, sizeof own, own) != 0 || sched_getaffinity(tid, sizeof theirs, theirs) != 0)
        return errno == ESRCH;
    for (size_t cpu = 0; cpu < MAX_CPUS && fenced; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof theirs, theirs))
            continue;
        CPU_ZERO_S(sizeof one, one);
        CPU_SET_S(cpu, sizeof one, one);
        fenced = sched_setaffinity(0, sizeof one, one) == 0;
    }
    sched_setaffinity(0, sizeof own, own);
    return fenced;
}

bool fence_thread(pid_t tid)
{
#ifdef SYS_membarrier
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
        return true;
#endif
    return visit_cpus_of(tid);
}
