#include "sim/contract/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/kernel/sim.h"

static const struct {
    const char *name;
    enum ability ability;
} machines[] = {
    {"vmware", ONLY_SOFTWARE}, {"container", NOTHING},    {"no-perf", NOTHING},
    {"westmere-ex", HARDWARE}, {"ice-lake", HARDWARE},    {"alder-lake", HARDWARE},
    {"big-little", HARDWARE},  {"unknown-cpu", HARDWARE}, {"server", HARDWARE},
};

static size_t machine, contract;

void cause_faults(long long count)
{
    sim_work(count * 1000 / SIM_FAULTS);
}

void cause_faults_in_new_thread(long long count)
{
    pid_t thread = sim_spawn(0, SIM_THREAD);

    sim_task_work(thread, count * 1000 / SIM_FAULTS);
    sim_exit(thread);
}

void cause_switches(long long count)
{
    sim_kernel_work(count * 1000 / SIM_SWITCHES);
}

void execute(long long instructions)
{
    sim_work(instructions);
}

int settle_on_one_cpu(void)
{
    return sim.cpu + 1;
}

pid_t ended_process(void)
{
    pid_t process = sim_spawn(0, SIM_PROCESS);

    sim_exit(process);
    return process;
}

const bool is_risc_v = false;

void need_pages_with_times(void)
{
    if (!sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
}

static void boot_and_run(void)
{
    sim_boot(machines[machine].name);
    sim_allow_user_reads();
    contracts[contract].test.run();
}

int main(int argc, char **argv)
{
    const char *program = basename(argv[0]);
    static char name[128];
    int status = EXIT_SUCCESS;

    argv[0] = name;
    for (machine = 0; machine < sizeof machines / sizeof *machines; machine++)
        for (contract = 0; contract < contract_count; contract++) {
            struct test_case test = {contracts[contract].test.name, boot_and_run};

            snprintf(name, sizeof name, "%s@%s", program, machines[machine].name);
            if ((contracts[contract].machines & machines[machine].ability) &&
                run_cases(&test, 1, argc, argv) == EXIT_FAILURE)
                status = EXIT_FAILURE;
        }
    return status;
}
