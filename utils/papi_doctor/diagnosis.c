/* Causes are the library's own sentences wherever it has one. This file adds the commands that mend them. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/papi_doctor/checkup.h"

#define FIND_HOLDERS "sudo find /proc/*/fd -lname '*perf_event*'  # and stop the program that holds the counters"

static void add_problem(struct checkup *checkup, const char *command, const char *format, ...) PRINTF_LIKE(3, 4);

static void add_problem(struct checkup *checkup, const char *command, const char *format, ...)
{
    struct problem *problem = &checkup->problems[checkup->problem_count++];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(problem->cause, sizeof problem->cause, format, arguments);
    va_end(arguments);
    problem->command = command;
}

static const char *command_for_missing_pmu(enum hypervisor hypervisor)
{
    switch (hypervisor) {
    case HYPERVISOR_KVM:
        return "virt-xml VM --edit --features pmu.state=on  # on the host; with plain QEMU: -cpu host,pmu=on";
    case HYPERVISOR_VMWARE:
        return "echo 'vpmc.enable = \"TRUE\"' >>VM.vmx  # on the host, with the VM off";
    case HYPERVISOR_HYPER_V:
        return "Set-VMProcessor VM -Perfmon @(\"pmu\")  # on the host, with the VM off";
    case HYPERVISOR_XEN:
        return "sudoedit /etc/default/grub  # on the host: add vpmu=on to GRUB_CMDLINE_XEN, update-grub and reboot";
    default:
        return "sudo dmesg | grep -i -e 'performance events' -e pmu  # the kernel's word on its PMU driver";
    }
}

static const char *command_for_blocked_call(const char *container)
{
    if (!container)
        return "sudo systemctl edit UNIT  # under systemd, add SystemCallFilter=perf_event_open";
    if (strcasestr(container, "podman"))
        return "podman run --cap-add PERFMON --security-opt seccomp=unconfined IMAGE";
    if (strcasestr(container, "docker"))
        return "docker run --cap-add PERFMON IMAGE  # before Docker 23: --security-opt seccomp=unconfined";
    return "add CAP_PERFMON to the container, and perf_event_open to its seccomp profile";
}

static const char *command_for_refusal(const char *sentence, const struct surroundings *machine)
{
    if (strstr(sentence, "seccomp"))
        return command_for_blocked_call(machine->container);
    if (strstr(sentence, "CONFIG_PERF_EVENTS"))
        return "grep -l CONFIG_PERF_EVENTS=y /boot/config-*  # and boot one of those kernels";
    if (strstr(sentence, "SELinux"))
        return "sudo ausearch -m avc -ts recent  # or: sudo dmesg | grep -i -e denied -e lockdown";
    if (strstr(sentence, "perf_event_paranoid"))
        return "sudo sysctl kernel.perf_event_paranoid=2";
    if (strstr(sentence, "ulimit -n"))
        return "ulimit -n \"$(ulimit -Hn)\"";
    if (strstr(sentence, "PAPI_DISABLE_COMPONENTS"))
        return "unset PAPI_DISABLE_COMPONENTS";
    if (strstr(sentence, "no counter is free") || strstr(sentence, "exclusively"))
        return FIND_HOLDERS;
    return command_for_missing_pmu(strstr(sentence, "virtual machine") ? machine->hypervisor : HYPERVISOR_NONE);
}

static bool counts(const struct live_count *count)
{
    return !*count->refusal && count->measured > 0;
}

static void diagnose_count(struct checkup *checkup, const struct live_count *count)
{
    if (*count->refusal)
        add_problem(checkup, command_for_refusal(count->refusal, &checkup->machine), "%s", count->refusal);
    else if (!count_is_right(count))
        add_problem(checkup, "papi_validate  # shows which presets can be trusted",
                    "%s opens, but counted %lld %s in work that has %lld", count->event, count->measured, count->what,
                    count->expected);
}

static void diagnose_counters(struct checkup *checkup)
{
    int held = checkup->tried.counters - checkup->tried.free_counters;

    if (held == 1 && checkup->machine.watchdog)
        add_problem(checkup, "sudo sysctl kernel.nmi_watchdog=0", "the NMI watchdog holds a counter");
    else if (held > 0)
        add_problem(checkup, FIND_HOLDERS, "%d of the %d counters are in use", held, checkup->tried.counters);
}

static void diagnose_reads(struct checkup *checkup)
{
    static const char cause[] = "each read is a system call, which costs many times more than a read in user space";
    const char *setting = getenv("PAPI_FAST_READ");
    const struct surroundings *machine = &checkup->machine;

    if (checkup->tried.fast_read)
        return;
    if (setting && strcmp(setting, "0") == 0)
        add_problem(checkup, "unset PAPI_FAST_READ", cause);
    else if (machine->user_access_off)
        add_problem(checkup, "sudo sysctl kernel.perf_user_access=1", cause);
    else if (machine->rdpmc_switch)
        add_problem(checkup, "echo 1 | sudo tee " PMU_FOLDER "/cpu*/rdpmc", cause);
}

static void diagnose_settings(struct checkup *checkup)
{
    if (checkup->machine.forced_pmu)
        add_problem(checkup, "unset LIBPFM_FORCE_PMU",
                    "the PMU is forced by LIBPFM_FORCE_PMU=%s, so events and counts may not be this CPU's",
                    checkup->machine.forced_pmu);
    if (*checkup->tried.file_faults)
        add_problem(checkup, "unset PAPI_USER_EVENTS_FILE PAPI_CSV_EVENT_FILE  # or mend the file", "%s",
                    checkup->tried.file_faults);
}

void diagnose(struct checkup *checkup)
{
    const struct trials *tried = &checkup->tried;

    checkup->verdict = counts(&tried->software) ? SOFTWARE_COUNTS : NOTHING_COUNTS;
    diagnose_count(checkup, &tried->software);
    if (!*tried->software.refusal) /* else hardware events are refused for the same cause */
        diagnose_count(checkup, &tried->hardware);
    if (counts(&tried->hardware)) {
        checkup->verdict = HARDWARE_COUNTS;
        diagnose_counters(checkup);
        diagnose_reads(checkup);
    }
    diagnose_settings(checkup);
}
