#include "components/perf_common/refusal.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>

#include "components/perf_common/descriptor.h"
#include "components/perf_common/permission.h"
#include "os/kernel.h"
#include "os/machine.h"
#include "os/topology.h"

/* No driver is known to want more than 128. */
enum { LARGEST_LEAST_PERIOD = 1 << 16 };

static const struct place here = {.tid = 0, .cpu = -1};

static int explain_descriptors(const char *what)
{
    struct rlimit limit = {0};

    getrlimit(RLIMIT_NOFILE, &limit);
    return fail_because(PAPIX_CAUSE_NO_DESCRIPTORS, PAPI_ECOUNT,
                        "no descriptor is left for %s: the limit is %llu, and each event takes one for each thread or "
                        "CPU; raise it with ulimit -n",
                        what, (unsigned long long)limit.rlim_cur);
}

int explain_missing_pmu(const char *what)
{
    if (!pmu_health()->counts_nothing)
        return PAPI_OK;
    enum platform platform = machine_platform();
    bool stands_still = pmu_health()->instructions == MOTION_STILL;

    error_set_because(PAPIX_CAUSE_NO_PMU, "%s%s", what ? what : "", what ? " needs a hardware counter, but " : "");
    if (platform != PLATFORM_BARE)
        error_append("this is a virtual machine with no PMU%s (%s)", stands_still ? " that counts" : "",
                     platform_setting(platform));
    else
        error_append(stands_still ? "this CPU's counters stay at 0" : "the kernel has no PMU driver for this CPU");
    error_append("; see papi_doctor");
    return PAPI_ENOEVNT;
}

int explain_not_implemented(const char *what)
{
    struct cpu_model cpu;

    machine_cpu(&cpu);
    return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                        "%s is not implemented by this CPU (%s); papi_avail -a and papi_native_avail -c show what can "
                        "be counted instead",
                        what, cpu.name);
}

static bool is_offline(int cpu)
{
    struct cpu_list online;

    return cpu >= 0 && file_cpu_list(&online, CPU_FOLDER "/online") && !cpu_list_has(&online, cpu);
}

static bool opens_with_period(struct encoding encoding, struct place place, uint64_t period)
{
    encoding.attr.sample_period = period;
    encoding.attr.freq = 0;
    return descriptor_try(&encoding, place) == 0;
}

/* For an event that opens without its period. */
static int explain_period(const char *what, const struct encoding *encoding, struct place place, int error)
{
    uint64_t refused = encoding->attr.sample_period, taken = LARGEST_LEAST_PERIOD;

    if (refused >= taken || encoding->attr.freq || !opens_with_period(*encoding, place, taken))
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOSUPP,
                            "%s counts, but cannot interrupt here (%s); use PAPI_OVERFLOW_FORCE_SW or "
                            "PAPI_PROFIL_FORCE_SW",
                            what, strerror(-error));
    while (taken - refused > 1) {
        uint64_t middle = refused + (taken - refused) / 2;

        *(opens_with_period(*encoding, place, middle) ? &taken : &refused) = middle;
    }
    return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EINVAL,
                        "the smallest threshold that this CPU takes for %s is %llu; raise yours", what,
                        (unsigned long long)taken);
}

/* As on RISC-V without the extension Sscofpmf. A user who may not count the kernel can only try another event. */
static bool refuses_exclusions(struct encoding encoding, struct place place)
{
    const struct encoding cycles = core_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);

    if (!encoding.attr.exclude_user && !encoding.attr.exclude_kernel)
        return false;
    encoding_set_domain(&encoding, PAPI_DOM_ALL);
    int error = descriptor_try(&encoding, place);
    return error == 0 || (error == -EACCES && descriptor_try(&cycles, here) == -EINVAL);
}

/* Its L2 and L3 events are those of units 6 to 9. */
int power9_cache_counter(const struct encoding *encoding, const struct cpu_model *cpu)
{
    unsigned unit = encoding->attr.config >> 12 & 0xf;

    if (encoding->attr.type != PERF_TYPE_RAW || unit < 6 || unit > 9 || !strstr(cpu->name, "POWER9"))
        return -1;
    return encoding->attr.config >> 16 & 0xf;
}

static bool needs_pmc4(const struct encoding *encoding)
{
    struct cpu_model cpu;

    machine_cpu(&cpu);
    int counter = power9_cache_counter(encoding, &cpu);
    return counter >= 0 && counter != POWER9_CHOOSING_COUNTER;
}

static int explain_old_kernel(const char *what, int error)
{
    return fail_because(PAPIX_CAUSE_OLD_KERNEL, PAPI_ENOEVNT,
                        "the kernel refuses %s (%s), probably because it is older than the event or one of its "
                        "modifiers; papi_native_avail -c shows what can be counted",
                        what, strerror(-error));
}

static int explain_bad_core_event(const char *what, const struct encoding *encoding, struct place place, int error)
{
    if (explain_missing_pmu(what) != PAPI_OK)
        return PAPI_ENOEVNT;
    if (error == -EINVAL && refuses_exclusions(*encoding, place))
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_EINVAL_DOM,
                            "%s counts only in user and kernel mode together, as this PMU cannot tell user from "
                            "kernel; use :u:k or PAPI_DOM_ALL, which needs perf_event_paranoid at 1 or less",
                            what);
    if (error == -EINVAL && needs_pmc4(encoding))
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                            "POWER9 counts %s only beside an L2 or L3 event on PMC4 whose code ends in the same two "
                            "digits; add r4%04x to the set first",
                            what, (unsigned)(encoding->attr.config & 0xffff));
    if (error == -EINVAL && encoding->attr.type != PERF_TYPE_HARDWARE && encoding->attr.type != PERF_TYPE_HW_CACHE)
        return explain_old_kernel(what, error);
    explain_not_implemented(what);
    error_append(" (the kernel says: %s)", strerror(-error));
    return PAPI_ENOEVNT;
}

/* ENOENT, ENODEV, EOPNOTSUPP and EINVAL vary by architecture, and each has several meanings. */
static int explain_bad_event(const char *what, const struct encoding *encoding, struct place place, int error)
{
    const struct perf_event_attr *attr = &encoding->attr;

    if (is_offline(place.cpu))
        return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_EINVAL,
                            "cannot count %s on CPU %d, which is offline or does not exist; lscpu lists those online",
                            what, place.cpu);
    if (attr->sample_period && opens_with_period(*encoding, place, 0))
        return explain_period(what, encoding, place, error);
    if (encoding->family == FAMILY_CORE)
        return explain_bad_core_event(what, encoding, place, error);
    if (attr->type == PERF_TYPE_SOFTWARE && error == -ENODEV)
        return fail_because(PAPIX_CAUSE_SANDBOX, PAPI_ENOSUPP,
                            "a sandbox such as gVisor stands in for the kernel and has no perf events (%s); run the "
                            "program outside it",
                            strerror(-error));
    if (encoding->family == FAMILY_OTHER && !encoding->levels_optional && (attr->exclude_user || attr->exclude_kernel))
        return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EINVAL_DOM,
                            "the kernel refuses %s (%s), probably because its PMU cannot tell user from kernel; count "
                            "both, with :u:k or PAPI_DOM_ALL",
                            what, strerror(-error));
    return explain_old_kernel(what, error);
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
        return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_EINVAL,
                            "pid %d has exited or never existed; attach to a live process or thread", place.tid);
    case EMFILE:
    case ENFILE:
        return explain_descriptors(what);
    case ENOMEM:
        return fail_no_memory();
    case EBUSY:
        return fail_because(
            PAPIX_CAUSE_COUNTERS_TAKEN, PAPI_ECNFLCT,
            "cannot count %s (%s): another program, such as a profiler, holds the PMU exclusively; stop it", what,
            strerror(-error));
    case ENOSPC:
        return fail_because(PAPIX_CAUSE_DOES_NOT_FIT, PAPI_ECNFLCT,
                            "cannot count %s (%s): its PMU has no counter left; remove an event", what,
                            strerror(-error));
    case ENXIO:
        return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ENOEVNT,
                            "%s needs a register that the hypervisor hides, as do all offcore and front-end events; "
                            "count it on the host or a bare-metal instance",
                            what);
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

bool watchdog_holds_counter(void)
{
    const struct encoding cycles = core_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    uint32_t registers[4];
    long long watchdog = 0;

    if (!file_number(&watchdog, "/proc/sys/kernel/nmi_watchdog") || !watchdog)
        return false;
    int offered = counters_for(&cycles, here), placed = census_of(&cycles, offered).placed;
    /* The trial is for the first kind of core, and does not run on another. There, x86 is taken at its word. */
    return offered > 0 && (placed == offered - 1 || (placed == 0 && kernel_cpuid(0, 0, registers)));
}

static int explain_shortage(PAPIX_cause_t cause, const char *what, const struct encoding *encoding, struct place place)
{
    int counters = counters_for(encoding, place);
    bool watchdog = encoding->family == FAMILY_CORE && watchdog_holds_counter();

    error_set_because(cause, "no counter is free for %s", what);
    if (counters > 0)
        error_append(
            ": the PMU has %d counter%s for it, which the set's events share with other running sets and programs",
            counters, counters == 1 ? "" : "s");
    if (watchdog)
        error_append(", and the NMI watchdog holds one ('sudo sysctl kernel.nmi_watchdog=0' frees it)");
    error_append("; remove an event, or multiplex them with PAPI_set_multiplex");
    return PAPI_ECNFLCT;
}

int explain_conflict(const char *what, const struct encoding *encoding, struct place place)
{
    return explain_shortage(PAPIX_CAUSE_DOES_NOT_FIT, what, encoding, place);
}

int explain_taken(const char *what, const struct encoding *encoding, struct place place)
{
    return explain_shortage(PAPIX_CAUSE_COUNTERS_TAKEN, what, encoding, place);
}
