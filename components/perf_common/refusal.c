#include "components/perf_common/refusal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "components/perf_common/descriptor.h"
#include "os/kernel.h"
#include "os/machine.h"

#define PARANOID_FILE "/proc/sys/kernel/perf_event_paranoid"

enum { MOST_COUNTERS = 64, SECCOMP_FILTER = 2 };

static const struct place here = {.tid = 0, .cpu = -1};

/* The first number on a line of a process's status, or -1. */
static long status_field(pid_t pid, const char *label)
{
    char status[4096];
    bool found = pid ? file_text(status, sizeof status, "/proc/%d/status", pid)
                     : file_text(status, sizeof status, "/proc/self/status");
    const char *line = found ? strstr(status, label) : NULL;

    return line ? strtol(line + strlen(label), NULL, 10) : -1;
}

static bool filtered(void)
{
    return status_field(0, "\nSeccomp:") == SECCOMP_FILTER;
}

static int explain_seccomp(void)
{
    const char *container = machine_container();

    return fail(
        PAPI_EPERM,
        "a seccomp filter blocks the perf_event_open system call%s%s; allow the call in the container's or "
        "service's seccomp profile (Docker and Podman: --cap-add PERFMON, or --security-opt seccomp=unconfined)",
        container ? " in this container of " : "", container ? container : "");
}

static int explain_absent_call(void)
{
    long long paranoid;

    /* The file exists exactly if the kernel has the call. */
    if (file_number(&paranoid, PARANOID_FILE) && filtered())
        return explain_seccomp();
    return fail(PAPI_ENOSUPP, "this kernel has no perf_event_open system call; boot one that was built with "
                              "CONFIG_PERF_EVENTS, or leave the sandbox that hides it");
}

static int explain_permission(const char *what, const struct encoding *encoding, struct place place, int error)
{
    const struct encoding probe = descriptor_probe(PAPI_DOM_USER);
    bool in_kernel = !encoding->attr.exclude_kernel || encoding->levels_optional;
    int needed = place.tid == -1 ? 0 : in_kernel ? 1 : 2;
    long owner = place.tid > 0 ? status_field(place.tid, "\nUid:") : -1;
    long long paranoid = 0;
    bool too_paranoid = file_number(&paranoid, PARANOID_FILE) && paranoid > needed;

    if ((error == -EPERM || !too_paranoid) && filtered() && descriptor_try(&probe, here) == error)
        return explain_seccomp();
    if (place.tid > 0 && (!too_paranoid || (owner >= 0 && owner != (long)geteuid())))
        return fail(PAPI_EPERM,
                    "pid %d is another user's, or may not be traced; measure it as its owner, or with CAP_PERFMON and "
                    "CAP_SYS_PTRACE",
                    place.tid);
    if (too_paranoid)
        return fail(PAPI_EPERM,
                    "no permission to count %s%s: perf_event_paranoid is %lld and must be %d or less; run 'sudo sysctl "
                    "kernel.perf_event_paranoid=%d', or give the program CAP_PERFMON",
                    what,
                    needed == 0   ? " on a whole CPU"
                    : needed == 1 ? " in the kernel"
                                  : "",
                    paranoid, needed, needed);
    return fail(PAPI_EPERM,
                "no permission to count %s (%s), though perf_event_paranoid is %lld; give the program CAP_PERFMON, "
                "or look for a denial by SELinux, AppArmor or kernel lockdown",
                what, strerror(-error), paranoid);
}

static int explain_descriptors(const char *what)
{
    struct rlimit limit = {0};

    getrlimit(RLIMIT_NOFILE, &limit);
    return fail(PAPI_ECOUNT,
                "no descriptor is left for %s: the limit is %llu, and each event takes one for each thread or CPU; "
                "raise it with ulimit -n",
                what, (unsigned long long)limit.rlim_cur);
}

static const char *hypervisor_remedy(enum hypervisor hypervisor)
{
    switch (hypervisor) {
    case HYPERVISOR_KVM:
        return "KVM gives it no counters; start it with '-cpu host,pmu=on' (libvirt: host-passthrough and <pmu "
               "state='on'/>), or rent an instance type that has a PMU";
    case HYPERVISOR_VMWARE:
        return "VMware gives it no counters; power it off and enable 'Virtualize CPU performance counters' "
               "(vpmc.enable = \"TRUE\")";
    case HYPERVISOR_HYPER_V:
        return "Hyper-V gives it no counters; run 'Set-VMProcessor NAME -Perfmon @(\"pmu\")' on the host (WSL 2: "
               "hardwarePerformanceCounters=true)";
    case HYPERVISOR_XEN:
        return "Xen gives it no counters; boot the hypervisor with vpmu=on";
    default:
        return "its hypervisor gives it no counters; turn on the virtual PMU in the machine's settings";
    }
}

static bool means_no_such_event(int error)
{
    return error == -ENOENT || error == -ENODEV || error == -EOPNOTSUPP;
}

int explain_missing_pmu(void)
{
    struct encoding generic = descriptor_probe(PAPI_DOM_USER);
    char hypervisor_name[PAPI_MAX_STR_LEN];
    struct cpu_model cpu;

    generic.family = FAMILY_CORE;
    generic.pmu = PERF_TYPE_RAW;
    generic.attr.type = PERF_TYPE_HARDWARE;
    for (generic.attr.config = PERF_COUNT_HW_CPU_CYCLES; generic.attr.config <= PERF_COUNT_HW_INSTRUCTIONS;
         generic.attr.config++)
        if (!means_no_such_event(descriptor_try(&generic, here)))
            return PAPI_OK;
    enum hypervisor hypervisor = machine_hypervisor(hypervisor_name);
    machine_cpu(&cpu);
    if (hypervisor != HYPERVISOR_NONE)
        error_set("this is a virtual machine with no PMU: %s", hypervisor_remedy(hypervisor));
    else
        error_set(
            "the kernel has no PMU driver for this CPU (%s); use a newer kernel, or enable the PMU in the firmware",
            cpu.name);
    error_append("; software events such as perf::TASK-CLOCK and perf::PAGE-FAULTS work");
    return PAPI_ENOEVNT;
}

int explain_not_implemented(const char *what)
{
    struct cpu_model cpu;

    machine_cpu(&cpu);
    return fail(PAPI_ENOEVNT,
                "%s is not implemented by this CPU (%s); papi_avail -a and papi_native_avail -c show what can be "
                "counted instead",
                what, cpu.name);
}

static bool is_offline(int cpu)
{
    struct cpu_list online;

    return cpu >= 0 && file_cpu_list(&online, "/sys/devices/system/cpu/online") && !cpu_list_has(&online, cpu);
}

static bool opens_without_period(const struct encoding *encoding, struct place place)
{
    struct encoding counting = *encoding;

    counting.attr.sample_period = counting.attr.freq = 0;
    return encoding->attr.sample_period && descriptor_try(&counting, place) == 0;
}

/* ENOENT, ENODEV, EOPNOTSUPP and EINVAL vary by architecture, and each has several meanings. */
static int explain_bad_event(const char *what, const struct encoding *encoding, struct place place, int error)
{
    const struct perf_event_attr *attr = &encoding->attr;

    if (is_offline(place.cpu))
        return fail(PAPI_EINVAL,
                    "cannot count %s on CPU %d, which is offline or does not exist; lscpu lists those online", what,
                    place.cpu);
    if (opens_without_period(encoding, place))
        return fail(PAPI_ENOSUPP,
                    "%s counts, but cannot interrupt here (%s); use PAPI_OVERFLOW_FORCE_SW or PAPI_PROFIL_FORCE_SW",
                    what, strerror(-error));
    if (encoding->family == FAMILY_CORE && explain_missing_pmu() != PAPI_OK)
        return fail(PAPI_ENOEVNT, "%s needs a hardware counter, but %s", what, error_text());
    if (encoding->family == FAMILY_CORE &&
        (error != -EINVAL || attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE)) {
        explain_not_implemented(what);
        error_append(" (the kernel says: %s)", strerror(-error));
        return PAPI_ENOEVNT;
    }
    if (encoding->family == FAMILY_OTHER && !encoding->levels_optional && (attr->exclude_user || attr->exclude_kernel))
        return fail(PAPI_EINVAL_DOM,
                    "the kernel refuses %s (%s), probably because its PMU cannot tell user from kernel; count both, "
                    "with :u:k or PAPI_DOM_ALL",
                    what, strerror(-error));
    return fail(PAPI_ENOEVNT,
                "the kernel refuses %s (%s), probably because it is older than the event or one of its modifiers; "
                "papi_native_avail -c shows what can be counted",
                what, strerror(-error));
}

int explain_refusal(const char *what, const struct encoding *encoding, struct place place, int error)
{
    switch (-error) {
    case ENOSYS:
        return explain_absent_call();
    case EACCES:
    case EPERM:
        return explain_permission(what, encoding, place, error);
    case ESRCH:
        return fail(PAPI_EINVAL, "pid %d has exited or never existed; attach to a live process or thread", place.tid);
    case EMFILE:
    case ENFILE:
        return explain_descriptors(what);
    case ENOMEM:
        return fail_no_memory();
    case EBUSY:
        return fail(PAPI_ECNFLCT,
                    "cannot count %s (%s): another program, such as a profiler, holds the PMU exclusively; stop it",
                    what, strerror(-error));
    case ENOSPC:
        return fail(PAPI_ECNFLCT, "cannot count %s (%s): its PMU has no counter left; remove an event", what,
                    strerror(-error));
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
    case EINVAL:
    case E2BIG:
        return explain_bad_event(what, encoding, place, error);
    default:
        errno = -error;
        return fail(PAPI_ESYS, "the kernel refuses %s (%s); dmesg and papi_doctor may say why", what, strerror(-error));
    }
}

int counters_for(const struct encoding *encoding, struct place place)
{
    struct encoding copy = *encoding;
    int fds[MOST_COUNTERS], count = 0;

    copy.attr.pinned = copy.attr.exclusive = 0;
    for (; count < MOST_COUNTERS; count++) {
        /* Arm leaves a leader that nothing will enable out of its reckoning. */
        copy.attr.disabled = copy.attr.enable_on_exec = count == 0;
        fds[count] = descriptor_open(&copy, place, count ? fds[0] : -1);
        if (fds[count] < 0)
            break;
    }
    for (int i = count - 1; i >= 0; i--)
        kernel_close(fds[i]);
    return count < MOST_COUNTERS ? count : 0;
}

int explain_conflict(const char *what, const struct encoding *encoding, struct place place)
{
    int counters = counters_for(encoding, place);
    long long watchdog = 0;

    error_set("no counter is free for %s", what);
    if (counters > 0)
        error_append(
            ": the PMU has %d counter%s for it, which the set's events share with other running sets and programs",
            counters, counters == 1 ? "" : "s");
    if (encoding->family == FAMILY_CORE && file_number(&watchdog, "/proc/sys/kernel/nmi_watchdog") && watchdog)
        error_append(", and the NMI watchdog holds one ('sudo sysctl kernel.nmi_watchdog=0' frees it)");
    error_append("; remove an event, or multiplex them with PAPI_set_multiplex");
    return PAPI_ECNFLCT;
}

int explain_taken(const char *what, const struct encoding *encoding, struct place place)
{
    explain_conflict(what, encoding, place);
    error_set_cause(PAPIX_CAUSE_COUNTERS_TAKEN);
    return PAPI_ECNFLCT;
}
