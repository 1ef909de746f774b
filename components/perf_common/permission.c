#include "components/perf_common/permission.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "components/perf_common/descriptor.h"
#include "os/kernel.h"
#include "os/machine.h"

#define PARANOID_FILE "/proc/sys/kernel/perf_event_paranoid"

enum { SECCOMP_FILTER = 2, INTEL_ANY_THREAD = 1 << 21 };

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

    return fail_because(PAPIX_CAUSE_SANDBOX, PAPI_EPERM,
                        "a seccomp filter blocks the perf_event_open system call%s%s; allow it in the %s",
                        container ? " in this container of " : "", container ? container : "",
                        container && strcmp(container, "Kubernetes") == 0
                            ? "pod's securityContext (capabilities: add PERFMON, or seccompProfile)"
                            : "container's or service's seccomp profile (Docker and Podman: --cap-add PERFMON, or "
                              "--security-opt seccomp=unconfined)");
}

int explain_absent_call(void)
{
    long long paranoid;

    /* The file exists exactly if the kernel has the call. */
    if (file_number(&paranoid, PARANOID_FILE) && filtered())
        return explain_seccomp();
    return fail_because(PAPIX_CAUSE_NO_PERF_EVENTS, PAPI_ENOSUPP,
                        "this kernel has no perf_event_open system call; boot one that was built with "
                        "CONFIG_PERF_EVENTS, or leave the sandbox that hides it");
}

static bool counts_both_threads(const struct encoding *encoding)
{
    struct cpu_model cpu;

    if (encoding->family != FAMILY_CORE || encoding->attr.type < PERF_TYPE_RAW ||
        !(encoding->attr.config & INTEL_ANY_THREAD))
        return false;
    machine_cpu(&cpu);
    return strcmp(cpu.vendor, "GenuineIntel") == 0;
}

static int explain_paranoia(const char *what, const char *where, long long paranoid, int needed)
{
    const char *capability = machine_capability(paranoid);

    error_set_because(PAPIX_CAUSE_PARANOID,
                      "no permission to count %s%s: perf_event_paranoid is %lld and must be %d or less; run 'sudo "
                      "sysctl kernel.perf_event_paranoid=%d'%s",
                      what, where, paranoid, needed, needed, machine_container() ? " on the container's host" : "");
    if (capability)
        error_append(", or give the program %s", capability);
    return PAPI_EPERM;
}

int explain_permission(const char *what, const struct encoding *encoding, struct place place, int error)
{
    static const char *const places[] = {" on a whole CPU", " in the kernel", ""};
    const struct encoding probe = descriptor_probe(PAPI_DOM_USER);
    bool in_kernel = !encoding->attr.exclude_kernel || encoding->levels_optional;
    bool both_threads = counts_both_threads(encoding);
    int needed = place.tid == -1 || both_threads ? 0 : in_kernel ? 1 : 2;
    long owner = place.tid > 0 ? status_field(place.tid, "\nUid:") : -1;
    long long paranoid = 0;
    bool too_paranoid = file_number(&paranoid, PARANOID_FILE) && paranoid > needed;

    /* The usual filters answer EPERM or ENOSYS. EACCES is the kernel's own answer, or a security module's. */
    if (error == -EPERM && filtered() && descriptor_try(&probe, (struct place){.tid = 0, .cpu = -1}) == error)
        return explain_seccomp();
    if (place.tid > 0 && (!too_paranoid || (owner >= 0 && owner != (long)geteuid())))
        return fail_because(PAPIX_CAUSE_FORBIDDEN, PAPI_EPERM,
                            "pid %d is another user's, or may not be traced; measure it as its owner, or with "
                            "CAP_PERFMON and CAP_SYS_PTRACE",
                            place.tid);
    if (too_paranoid)
        return explain_paranoia(what, both_threads ? " for both threads of a core" : places[needed], paranoid, needed);
    bool has_filter = filtered();
    return fail_because(PAPIX_CAUSE_SECURITY_MODULE, PAPI_EPERM,
                        "no permission to count %s (%s), though perf_event_paranoid is %lld; look for a denial by "
                        "SELinux, AppArmor or kernel lockdown%s",
                        what, strerror(-error), paranoid,
                        has_filter ? ", and then whether the process's seccomp filter blocks perf_event_open" : "");
}
