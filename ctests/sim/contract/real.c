#include "sim/contract/platform.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "arch/arch.h"
#include "support/scenes.h"

static size_t contract;

void cause_faults(long long count)
{
    touch_pages((size_t)count);
}

static void *fault(void *count)
{
    cause_faults(*(const long long *)count);
    return NULL;
}

void cause_faults_in_new_thread(long long count)
{
    in_thread(fault, &count);
}

void cause_switches(long long count)
{
    while (count-- > 0)
        usleep(1000);
}

void execute(long long instructions)
{
    run_instructions(instructions);
}

int settle_on_one_cpu(void)
{
    cpu_set_t allowed, chosen;
    int found[2] = {-1, -1};

    CHECK_OK(sched_getaffinity(0, sizeof allowed, &allowed));
    for (size_t cpu = 0; cpu < CPU_SETSIZE && found[1] < 0; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            found[found[0] >= 0] = (int)cpu;
    CPU_ZERO(&chosen);
    CPU_SET((size_t)found[0], &chosen);
    CHECK_OK(sched_setaffinity(0, sizeof chosen, &chosen));
    return found[1];
}

pid_t ended_process(void)
{
    pid_t child = fork();

    if (child == 0)
        _exit(0);
    check_child(child);
    return child;
}

#ifdef __riscv
const bool is_risc_v = true;
#else
const bool is_risc_v = false;
#endif

void need_pages_with_times(void)
{
    need_kernel(CAN_READ_IN_USER_SPACE);
    if (!ARCH_USER_READS || !linux_is_at_least(5, 17))
        skip("the library takes no times from pages here");
}

static void run_if_it_applies(void)
{
    enum ability ability = kernel_can(CAN_COUNT_SOFTWARE) ? ONLY_SOFTWARE : NOTHING;

    if (kernel_can(CAN_OPEN_HARDWARE))
        ability = HARDWARE;
    if (contracts[contract].machines == HARDWARE)
        need_kernel(CAN_COUNT_HARDWARE);
    if (!(contracts[contract].machines & ability))
        skip("it is not for a machine that counts %s", ability == HARDWARE  ? "hardware events"
                                                       : ability == NOTHING ? "nothing"
                                                                            : "only software events");
    contracts[contract].test.run();
}

int main(int argc, char **argv)
{
    int status = EXIT_SUCCESS;

    for (contract = 0; contract < contract_count; contract++)
        if (run_cases(&(struct test_case){contracts[contract].test.name, run_if_it_applies}, 1, argc, argv) ==
            EXIT_FAILURE)
            status = EXIT_FAILURE;
    return status;
}
