/* A scripted kernel, linked in place of os/kernel.c. This is the side that tests see.
 *
 *     sim_boot("alder-lake");  ...  PAPI_start(set);  sim_work(1000000);  PAPI_stop(set, values);
 *
 * A program that knows nothing of it, such as a command, is booted from the variables SIM_MACHINE and, optionally,
 * SIM_PARANOID and SIM_WORK_PER_READ. A use of the seam that no kernel would forgive, such as closing a descriptor
 * twice, aborts. */
#ifndef CTESTS_SIM_KERNEL_SIM_H
#define CTESTS_SIM_KERNEL_SIM_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "os/perf_abi.h"

/* ---- Machines. The user is unprivileged, and perf_event_paranoid is 2 unless given here. ----
 *
 *   vmware kvm hyper-v xen   guests with no PMU
 *   westmere-ex              Linux 2.6.32, 12 sockets of 10 cores of 2 threads, 4 counters, paranoid 1
 *   container                Docker, whose seccomp filter gives EPERM; container-enosys gives ENOSYS
 *   no-perf                  a kernel without perf events
 *   ice-lake                 8 counters and the fixed ones, top-down events, an NMI watchdog
 *   alder-lake               cpu_core on CPUs 0-7 (8 counters), cpu_atom on 8-15 (6)
 *   big-little               armv8_cortex_a53 on CPUs 0-3, armv8_cortex_a72 on 4-5, 6 counters each
 *   unknown-cpu              an Intel model that no table knows, 8 counters
 *   server                   2 sockets of 8 CPUs, CPU 8 offline, uncore_imc_0 to 7, power, msr, paranoid 0
 *   zen3                     AMD, 16 cores, 6 counters and no fixed ones, amd_l3 for each 4 CPUs, paranoid 0
 *   arrow-lake               cpu_core on CPUs 0-5, cpu_atom on 6-13, cpu_lowpower on 14-15
 *   arrow-lake-old-kernel    the same under a kernel that does not know it, and makes one PMU of all
 *   apple-m1                 apple_icestorm_pmu on CPUs 0-3, apple_firestorm_pmu on 4-7
 *   risc-v                   checks neither groups nor raw codes at the open; 8 counters
 *   power9                   L2 and L3 events need one on PMC4
 *   vmware-intel             VMware's default: a PMU without generic events, whose raw codes stay at 0
 *   vmware-amd               every event opens, and only cycles count
 *   ec2                      lets only instructions, cycles and branches through
 *   kvm-amd                  5 of its 6 counters are real
 *   gvisor                   a sandbox that gives ENODEV
 *
 * Boot once in a process, before the library starts: it also tells libpfm4 which CPU to assume. */
void sim_boot(const char *machine);

/* Boots the machine of a file that papi_doctor --bundle wrote, as SIM_MACHINE does for a path. Gives NULL, or what is
 * wrong with the file. */
const char *sim_boot_bundle(const char *path);

/* Makes an x86 machine's CPU another, as /proc/cpuinfo and CPUID tell it. */
void sim_set_model(const char *vendor, int family, int model);

/* ---- sysfs, proc and CPUID. The kernel obeys the files perf_event_paranoid and nmi_watchdog. ---- */

#define SIM_PMUS "/sys/bus/event_source/devices"
#define SIM_CPUS "/sys/devices/system/cpu"
#define SIM_PARANOID "/proc/sys/kernel/perf_event_paranoid"
#define SIM_WATCHDOG "/proc/sys/kernel/nmi_watchdog"

/* The path is a format. sim_write ends the text with a newline, and sim_remove also takes a whole folder. */
void sim_write(const char *text, const char *path, ...) __attribute__((format(printf, 2, 3)));
void sim_write_number(long long number, const char *path, ...) __attribute__((format(printf, 2, 3)));
void sim_remove(const char *path, ...) __attribute__((format(printf, 1, 2)));
void sim_set_cpuid(uint32_t leaf, uint32_t eax, uint32_t ebx, uint32_t ecx, uint32_t edx);

void sim_grant_perfmon(void);
void sim_take_offline(int cpu);

/* Mounts tracefs with a tracepoint that is hit that often. */
void sim_add_tracepoint(const char *subsystem, const char *name, int per_1000_instructions);

/* A system-wide PMU with 4 counters a socket and the terms event and umask; give it events with sim_write. */
void sim_add_uncore(const char *name);

/* ---- Work. An instruction takes a nanosecond, as does a call on a descriptor, which causes no event. ---- */

/* Events for each 1000 instructions. Switches happen only in the kernel, and the clocks count nanoseconds. */
enum {
    SIM_CYCLES = 2000,
    SIM_REFERENCE_CYCLES = 1500,
    SIM_SLOTS = 10000,
    SIM_TOP_DOWN_METRIC = 2500,
    SIM_BRANCHES = 200,
    SIM_OTHER_EVENTS = 100,
    SIM_FAULTS = 1,
    SIM_SWITCHES = 1
};
enum { SIM_ROTATION_NS = 4000000 };

/* By the calling thread, on sim.cpu. */
void sim_work(long long instructions);
void sim_kernel_work(long long instructions);

/* Gives the core event with exactly this raw code a rate of its own. */
void sim_set_rate(uint64_t config, int per_1000_instructions);

/* That many events happen in one socket's box. */
void sim_uncore_work(const char *pmu, uint64_t config, int socket, long long events);

/* Tasks that exist only here. A parent of 0 is the calling thread. */
enum sim_task_kind { SIM_THREAD, SIM_PROCESS, SIM_OTHER_USERS_PROCESS };
pid_t sim_spawn(pid_t parent, enum sim_task_kind kind);
void sim_task_work(pid_t tid, long long instructions);
void sim_exec(pid_t tid);
void sim_exit(pid_t tid);

/* Lets mapped pages offer rdpmc, and serves the instruction from a SIGSEGV handler. False where that cannot be done. */
bool sim_allow_user_reads(void);
void sim_forbid_user_reads(void);

/* ---- What a test may set, and what it may observe. ---- */

enum sim_call { SIM_OPEN, SIM_IOCTL, SIM_READ, SIM_ROUTE, SIM_MAP, SIM_READ_FILE, SIM_LIST_FOLDER, SIM_CALL_KINDS };

struct sim {
    int cpu;                 /* where work runs */
    int counters_held;       /* general counters that someone else has pinned on every CPU */
    int counters_backed;     /* if not 0, the general counters after so many have no real one behind them */
    bool coarse_metrics;     /* top-down metrics have the 8 bits of Intel's register */
    bool counters_dead;      /* core events other than cycles open, run and stay at 0 */
    bool only_basic_events;  /* so do those that would have the rate SIM_OTHER_EVENTS */
    bool no_generic_events;  /* the kernel's hardware events give ENOENT */
    bool hidden_registers;   /* core events with a config1 give ENXIO */
    bool no_exclusions;      /* core events must count every privilege level */
    bool sys_admin;          /* with sim_grant_perfmon: also passes the levels above 2 of perf_event_paranoid */
    unsigned least_period;   /* of a core event */
    int descriptor_limit;    /* for events */
    int page_limit;          /* locked memory */
    int open_error;          /* every open fails with this errno */
    bool no_pmu_in_config;   /* generic events cannot name their PMU, as on Arm before Linux 6.6 */
    long long work_per_read; /* instructions that run before each read(), for a workload that cannot call sim_work */
    long failing_call;       /* the call that brings all_calls to this number fails ... */
    int failing_errno;       /* ... with this */
    const char *watched;     /* uses of paths that contain this are counted in watched_uses */
    void (*before_rdpmc)(void);

    long all_calls, calls[SIM_CALL_KINDS], refused_opens, watched_uses, rdpmcs;
    long controls; /* ioctls that change an event */
    int descriptors, pages;
};

extern struct sim sim;

/* The attributes of the nth open event, oldest first, or NULL. */
const struct perf_event_attr *sim_open_event(int nth);

#endif
