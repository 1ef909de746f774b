#include "components/vmware/pseudo.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arch/arch.h"
#include "os/kernel.h"

enum { FIRST_PSEUDO_COUNTER = 0x10000 };

uint64_t pseudo_counter(int counter)
{
    /* arch_read_counter numbers the counters from 1. */
    uint64_t value = 0;

    arch_read_counter((uint32_t)(FIRST_PSEUDO_COUNTER + counter + 1), &(const uint16_t){64}, &value);
    return value;
}

static void leave_child(int status)
{
    arch_syscall3(SYS_exit, status, 0, 0);
}

static void try_in_child(sigset_t *blocked)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave_child}, NULL);
    sigaction(SIGILL, &(struct sigaction){.sa_handler = leave_child}, NULL);
    sigdelset(blocked, SIGSEGV);
    sigdelset(blocked, SIGILL);
    pthread_sigmask(SIG_SETMASK, blocked, NULL);
    for (int counter = 0; counter < PSEUDO_COUNTERS; counter++)
        pseudo_counter(counter);
    leave_child(0);
}

/* A child takes the fault. It is made by a bare clone, which runs none of the program's fork handlers, sends no
 * SIGCHLD and is not seen by the program's own wait. */
bool pseudo_counters_work(void)
{
    uint32_t registers[4];
    sigset_t all, before;
    int status = -1;

    if (!ARCH_USER_READS || !kernel_cpuid(0, 0, registers))
        return false;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = (pid_t)arch_syscall3(SYS_clone, 0, 0, 0);
    if (child == 0)
        try_in_child(&all);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (child > 0 && waitpid(child, &status, (int)__WCLONE) < 0 && errno == EINTR)
        continue;
    return status == 0;
}
