#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "components/perf_common/trial.h"
#include "os/files.h"
#include "os/kernel.h"
#include "utils/papi_doctor/checkup.h"

enum { CAPABILITY_SYS_ADMIN = 21, CAPABILITY_PERFMON = 38 };

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

bool names_have(const struct name_list *names, const char *name)
{
    return bsearch(name, names->name, (size_t)names->count, sizeof *names->name, compare_names);
}

void names_add(struct name_list *names, const char *name)
{
    if (names->count == MAX_NAMES || names_have(names, name))
        return;
    snprintf(names->name[names->count++], sizeof *names->name, "%s", name);
    qsort(names->name, (size_t)names->count, sizeof *names->name, compare_names);
}

static bool add_pmu(const char *name, void *pmus)
{
    names_add(pmus, name);
    return true;
}

static bool may_monitor(void)
{
    char status[8192];
    const char *line = file_text(status, sizeof status, "/proc/self/status") ? strstr(status, "\nCapEff:") : NULL;
    unsigned long long capabilities = line ? strtoull(line + strlen("\nCapEff:"), NULL, 16) : 0;

    return (capabilities & (1ULL << CAPABILITY_SYS_ADMIN | 1ULL << CAPABILITY_PERFMON)) && machine_capability(0);
}

static bool exists(const char *path)
{
    char text[16];

    return kernel_read_file(path, text, sizeof text) != -ENOENT;
}

void look_around(struct surroundings *machine)
{
    struct utsname system;
    long long setting;

    uname(&system);
    if (!file_text(machine->kernel, sizeof machine->kernel, "/proc/sys/kernel/osrelease"))
        snprintf(machine->kernel, sizeof machine->kernel, "%s", system.release);
    snprintf(machine->architecture, sizeof machine->architecture, "%s", system.machine);
    machine_cpu(&machine->cpu);
    machine->hypervisor = machine_hypervisor(machine->hypervisor_name);
    machine->platform = machine_platform();
    machine->container = machine_container();
    machine->forced_pmu = getenv("LIBPFM_FORCE_PMU");
    kernel_list_folder(PMU_FOLDER, add_pmu, &machine->pmus);
    machine->has_paranoid = file_number(&machine->paranoid, "/proc/sys/kernel/perf_event_paranoid");
    machine->perfmon = may_monitor();
    machine->watchdog = file_number(&setting, "/proc/sys/kernel/nmi_watchdog") && setting != 0;
    machine->generic_driver = driver_is_generic();
    machine->user_access_off = file_number(&setting, "/proc/sys/kernel/perf_user_access") && setting == 0;
    machine->rdpmc_switch = exists(PMU_FOLDER "/cpu/rdpmc") || exists(PMU_FOLDER "/cpu_core/rdpmc");
}
