/* The scripted machines, and how each is booted. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib.h>

#include "sim/kernel/quirks.h"

enum { ARM = -1, OTHER = -2, MHZ = 2400 };

struct machine {
    const char *name;
    const char *model_name;
    int model; /* of an x86 CPU, or ARM, or OTHER */
    int sockets, cores, threads;
    const char *pfm_pmu; /* NULL: libpfm4 does not know the CPU */
    struct sim_pmu kinds[SIM_MAX_KINDS];
    const char *hypervisor, *maker;
    int open_error;
    bool old_kernel, watchdog, uncore;
    enum sim_design design;
    const char *vendor; /* and family, where they are not Intel's and 6 */
    int family;
    void (*set_up)(void);
};

static void hide_generic_events(void)
{
    sim.no_generic_events = sim.counters_dead = true;
    sim_remove(SIM_PMUS "/cpu/events");
}

static void count_only_cycles(void)
{
    sim.counters_dead = true;
}

static void filter_events(void)
{
    sim.only_basic_events = sim.hidden_registers = true;
}

static void keep_a_counter(void)
{
    sim.counters_backed = 5;
}

static void use_generic_driver(void)
{
    sim_write("generic_arch_v5+", SIM_PMUS "/cpu/caps/pmu_name");
    sim_remove(SIM_PMUS "/cpu/format/offcore_rsp");
}

// clang-format off
#define CPU_PMU(general, has_top_down) \
    .kinds = {{.name = "cpu", .kind = PMU_INTEL, .type = PERF_TYPE_RAW, .counters = (general), .top_down = (has_top_down)}}
#define ICE_LAKE "Intel(R) Xeon(R) Gold 6336Y CPU @ 2.40GHz", 106, 1, 2, 2, "icx"
#define ZEN3 "AMD EPYC 7313 16-Core Processor", 1, 1, 16, 1, "amd64_fam19h_zen3", CPU_PMU(6, false), \
    .design = SIM_AMD, .vendor = "AuthenticAMD", .family = 0x19
#define ARROW_LAKE "Intel(R) Core(TM) Ultra 9 285H", 0xc5, 1, 16, 1, NULL

static const struct machine machines[] = {
    {"vmware", ICE_LAKE, .hypervisor = "VMwareVMware", .maker = "VMware, Inc."},
    {"kvm", ICE_LAKE, .hypervisor = "KVMKVMKVM\0\0", .maker = "QEMU"},
    {"hyper-v", ICE_LAKE, .hypervisor = "Microsoft Hv", .maker = "Microsoft Corporation"},
    {"xen", ICE_LAKE, .hypervisor = "XenVMMXenVMM", .maker = "Xen"},
    {"container", ICE_LAKE, CPU_PMU(8, true), .open_error = EPERM},
    {"container-enosys", ICE_LAKE, CPU_PMU(8, true), .open_error = ENOSYS},
    {"no-perf", ICE_LAKE, .open_error = ENOSYS},
    {"ice-lake", ICE_LAKE, CPU_PMU(8, true), .watchdog = true},
    {"westmere-ex", "Intel(R) Xeon(R) CPU E7- 8870  @ 2.40GHz", 47, 12, 10, 2, "wsm_dp", CPU_PMU(4, false),
     .old_kernel = true},
    {"alder-lake", "12th Gen Intel(R) Core(TM) i7-1260P", 154, 1, 16, 1, NULL,
     .kinds = {{"cpu_core", PMU_INTEL, PERF_TYPE_RAW, 0, 7, 8, true}, {"cpu_atom", PMU_INTEL, 8, 8, 15, 6, false}}},
    {"big-little", NULL, ARM, 1, 6, 1, NULL,
     .kinds = {{"armv8_cortex_a53", PMU_ARM, 7, 0, 3, 6, false}, {"armv8_cortex_a72", PMU_ARM, 8, 4, 5, 6, false}},
     .design = SIM_ARM},
    {"unknown-cpu", "Genuine Intel(R) 0000", 254, 1, 4, 1, NULL, CPU_PMU(8, false)},
    {"server", "Intel(R) Xeon(R) Silver 4109T CPU @ 2.40GHz", 85, 2, 8, 1, "skx", CPU_PMU(4, false), .uncore = true},
    {"zen3", ZEN3, .set_up = sim_add_l3_pmu},
    {"arrow-lake", ARROW_LAKE,
     .kinds = {{"cpu_core", PMU_INTEL, PERF_TYPE_RAW, 0, 5, 10, true}, {"cpu_atom", PMU_INTEL, 8, 6, 13, 8, false},
               {"cpu_lowpower", PMU_INTEL, 9, 14, 15, 8, false}}},
    {"arrow-lake-old-kernel", ARROW_LAKE, CPU_PMU(8, false), .set_up = use_generic_driver},
    {"apple-m1", NULL, ARM, 1, 8, 1, NULL,
     .kinds = {{"apple_icestorm_pmu", PMU_ARM, 7, 0, 3, 8, false}, {"apple_firestorm_pmu", PMU_ARM, 8, 4, 7, 8, false}},
     .design = SIM_APPLE},
    {"risc-v", "isa\t\t: rv64imafdc\nuarch\t\t: sifive,u74-mc", OTHER, 1, 4, 1, NULL, CPU_PMU(8, false),
     .design = SIM_RISCV},
    {"power9", "cpu\t\t: POWER9, altivec supported\nrevision\t: 2.2 (pvr 004e 1202)", OTHER, 1, 2, 4, NULL,
     CPU_PMU(4, false), .design = SIM_POWER9},
    {"vmware-intel", ICE_LAKE, CPU_PMU(4, false), .hypervisor = "VMwareVMware", .maker = "VMware, Inc.",
     .set_up = hide_generic_events},
    {"vmware-amd", ZEN3, .hypervisor = "VMwareVMware", .maker = "VMware, Inc.", .set_up = count_only_cycles},
    {"ec2", ICE_LAKE, CPU_PMU(8, false), .hypervisor = "KVMKVMKVM\0\0", .maker = "Amazon EC2", .set_up = filter_events},
    {"kvm-amd", ZEN3, .hypervisor = "KVMKVMKVM\0\0", .maker = "QEMU", .set_up = keep_a_counter},
    {"gvisor", ICE_LAKE, .open_error = ENODEV},
};
// clang-format on

struct sim_hardware sim_hardware;
enum sim_design sim_design;
static struct machine booted, *const machine = &booted;

/* libpfm4 asks the real CPU what it is, so every real PMU is turned off, by a part of its name. Forcing a PMU hides
 * all others, the kernel's events too; but one that was forced once is still present after a second start. */
void sim_steer_libpfm4(const char *name)
{
    if (name) {
        setenv("LIBPFM_FORCE_PMU", name, 1);
        pfm_initialize();
        pfm_terminate();
    }
    unsetenv("LIBPFM_FORCE_PMU");
    setenv("LIBPFM_DISABLED_PMUS",
           "amd64,arm_,netburst,core,atom,nhm,wsm,snb,ivb,hsw,bdw,skl,skx,clx,icl,icx,spr,emr,gnr,adl,slm,glm,tmt,kn,"
           "ix86arch,rapl",
           1);
}

static bool in_container(void)
{
    return machine->open_error && machine->kinds[0].counters;
}

static void write_status(void)
{
    char text[512];

    snprintf(text, sizeof text,
             "Name:\ttest\nUid:\t1000\t1000\t1000\t1000\nCapInh:\t0000000000000000\nCapEff:\t%016llx\nSeccomp:\t%d",
             sim_hardware.perfmon ? 1ULL << 38 : 0, in_container() ? 2 : 0);
    sim_write(text, "/proc/self/status");
}

void sim_grant_perfmon(void)
{
    sim_hardware.perfmon = true;
    write_status();
}

/* A socket's threads are numbered in a row. Westmere-EX leaves gaps between its core ids. */
static int core_id(int cpu)
{
    static const int with_gaps[] = {0, 1, 2, 8, 9, 16, 17, 18, 24, 25};
    int core = cpu % sim_hardware.cpus_per_socket / machine->threads;

    return machine->old_kernel ? with_gaps[core] : core;
}

static int arm_part(int cpu)
{
    bool is_small = cpu <= machine->kinds[0].last_cpu;

    return sim_design == SIM_APPLE ? (is_small ? 0x022 : 0x023) : is_small ? 0xd03 : 0xd08;
}

static int arm_implementer(void)
{
    return sim_design == SIM_APPLE ? 0x61 : 0x41;
}

static void describe_cpu(FILE *cpuinfo, int cpu)
{
    if (machine->model == ARM)
        fprintf(cpuinfo,
                "processor\t: %d\nBogoMIPS\t: 48.00\nFeatures\t: fp asimd cpuid\nCPU implementer\t: %#x\n"
                "CPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: %#x\nCPU revision\t: 4\n\n",
                cpu, arm_implementer(), arm_part(cpu));
    else if (machine->model == OTHER)
        fprintf(cpuinfo, "processor\t: %d\n%s\n\n", cpu, machine->model_name);
    else
        fprintf(cpuinfo,
                "processor\t: %d\nvendor_id\t: %s\ncpu family\t: %d\nmodel\t\t: %d\nmodel name\t: %s\n"
                "stepping\t: 2\ncpu MHz\t\t: %d.000\nphysical id\t: %d\ncore id\t\t: %d\ncpu cores\t: %d\n"
                "flags\t\t: fpu tsc msr constant_tsc %s\n\n",
                cpu, machine->vendor, machine->family, machine->model, machine->model_name, MHZ,
                cpu / sim_hardware.cpus_per_socket, core_id(cpu), machine->cores,
                machine->hypervisor ? "hypervisor" : "arch_perfmon");
}

static void write_cpuinfo(void)
{
    char *text = NULL;
    size_t size;
    FILE *cpuinfo = open_memstream(&text, &size);

    if (!cpuinfo)
        sim_panic("out of memory");
    for (int cpu = 0; cpu < sim_hardware.cpus; cpu++)
        if (!sim_hardware.offline[cpu])
            describe_cpu(cpuinfo, cpu);
    fclose(cpuinfo);
    sim_write(text, "/proc/cpuinfo");
    free(text);
}

/* The online CPUs among so many from the first, as in "0-7,9". The text lasts until the next call. */
static const char *online_list(int first, int count)
{
    static char text[SIM_MAX_CPUS * 4];
    int length = 0;

    text[0] = '\0';
    for (int cpu = first, last; cpu < first + count; cpu = last + 1) {
        last = cpu;
        if (sim_hardware.offline[cpu])
            continue;
        while (last + 1 < first + count && !sim_hardware.offline[last + 1])
            last++;
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%d", length ? "," : "", cpu);
        if (last > cpu)
            length += snprintf(text + length, sizeof text - (size_t)length, "-%d", last);
    }
    return text;
}

static void write_topology(int cpu)
{
    int socket = cpu / sim_hardware.cpus_per_socket;
    const char *siblings = online_list(socket * sim_hardware.cpus_per_socket, sim_hardware.cpus_per_socket);
    char identity[32];

    sim_write(siblings, SIM_CPUS "/cpu%d/topology/core_siblings_list", cpu);
    sim_write(siblings, "/sys/devices/system/node/node%d/cpulist", socket);
    sim_write(online_list(cpu - cpu % machine->threads, machine->threads),
              SIM_CPUS "/cpu%d/topology/thread_siblings_list", cpu);
    sim_write_number(socket, SIM_CPUS "/cpu%d/topology/physical_package_id", cpu);
    sim_write_number(core_id(cpu), SIM_CPUS "/cpu%d/topology/core_id", cpu);
    if (!machine->hypervisor)
        sim_write_number(MHZ * 1000LL, SIM_CPUS "/cpu%d/cpufreq/cpuinfo_max_freq", cpu);
    snprintf(identity, sizeof identity, "0x00000000%x0f%03x4", arm_implementer(), arm_part(cpu));
    if (machine->model == ARM)
        sim_write(identity, SIM_CPUS "/cpu%d/regs/identification/midr_el1", cpu);
}

static void write_cpus(void)
{
    for (int cpu = 0; cpu < sim_hardware.cpus; cpu++) {
        sim_remove(SIM_CPUS "/cpu%d", cpu);
        sim_write_number(!sim_hardware.offline[cpu], SIM_CPUS "/cpu%d/online", cpu);
        if (!sim_hardware.offline[cpu])
            write_topology(cpu);
    }
    sim_write(online_list(0, sim_hardware.cpus), SIM_CPUS "/online");
    write_cpuinfo();
    sim_write_cpumasks();
}

void sim_take_offline(int cpu)
{
    sim_hardware.offline[cpu] = true;
    write_cpus();
}

static void set_cpuid(void)
{
    uint32_t model = (uint32_t)machine->model, counters = (uint32_t)machine->kinds[0].counters, words[3];
    uint32_t family = (uint32_t)machine->family, base = family < 15 ? family : 15;

    memcpy(words, machine->vendor, sizeof words);
    sim_set_cpuid(0, 0xb, words[0], words[2], words[1]);
    sim_set_cpuid(1, (family - base) << 20 | (model >> 4) << 16 | base << 8 | (model & 15) << 4 | 2, 0,
                  machine->hypervisor ? 1U << 31 : 0, 0);
    if (machine->kinds[1].counters || machine->set_up == use_generic_driver)
        sim_set_cpuid(7, 0, 0, 0, 1 << 15);
    if (counters && sim_design == SIM_INTEL)
        sim_set_cpuid(0xa, 48 << 16 | counters << 8 | 3, 0, 0, 48 << 5 | (machine->kinds[0].top_down ? 4 : 3));
    if (!machine->hypervisor)
        return;
    memcpy(words, machine->hypervisor, sizeof words);
    sim_set_cpuid(0x40000000, 0x40000010, words[0], words[1], words[2]);
    sim_write(machine->maker, "/sys/class/dmi/id/sys_vendor");
}

void sim_set_model(const char *vendor, int family, int model)
{
    machine->vendor = vendor;
    machine->family = family;
    machine->model = model;
    write_cpuinfo();
    set_cpuid();
}

static void start_perf_events(void)
{
    sim_write_number(machine->uncore ? 0 : machine->old_kernel ? 1 : 2, SIM_PARANOID);
    sim_write_number(machine->watchdog, SIM_WATCHDOG);
    sim_add_pmu("software", PMU_SOFTWARE, PERF_TYPE_SOFTWARE);
    for (size_t i = 0; i < LENGTH(machine->kinds) && machine->kinds[i].counters; i++)
        sim_add_core_pmu(&machine->kinds[i]);
    if (machine->uncore) {
        sim_add_server_pmus();
        sim_take_offline(sim_hardware.cpus_per_socket);
    }
}

void sim_boot(const char *name)
{
    const struct machine *found = machines;

    if (sim_hardware.booted)
        sim_panic("booted twice");
    while (strcmp(found->name, name) != 0)
        if (++found == machines + LENGTH(machines))
            sim_panic("no machine is called %s", name);
    booted = *found;
    if (!machine->vendor) {
        machine->vendor = "GenuineIntel";
        machine->family = 6;
    }
    sim_design = machine->design;
    sim_hardware.booted = true;
    sim_hardware.old_kernel = machine->old_kernel;
    sim_hardware.has_cpuid = machine->model >= 0;
    sim_hardware.cpus_per_socket = machine->cores * machine->threads;
    sim_hardware.cpus = machine->sockets * sim_hardware.cpus_per_socket;
    sim.open_error = machine->open_error;

    sim_steer_libpfm4(machine->pfm_pmu);
    sim_write(machine->old_kernel ? "2.6.32" : "6.8.0", "/proc/sys/kernel/osrelease");
    sim_write(online_list(0, sim_hardware.cpus), SIM_CPUS "/possible");
    sim_write(online_list(0, sim_hardware.cpus), SIM_CPUS "/present");
    sim_write(online_list(0, machine->sockets), "/sys/devices/system/node/online");
    write_status();
    write_cpus();
    if (sim_hardware.has_cpuid)
        set_cpuid();
    if (in_container())
        sim_write("", "/.dockerenv");
    if (!machine->open_error || in_container())
        start_perf_events();
    if (machine->set_up)
        machine->set_up();
}

__attribute__((constructor)) static void boot_from_environment(void)
{
    const char *name = getenv("SIM_MACHINE"), *paranoid = getenv("SIM_PARANOID"), *work = getenv("SIM_WORK_PER_READ");

    if (!name)
        return;
    const char *fault = strchr(name, '/') ? sim_boot_bundle(name) : (sim_boot(name), NULL);
    if (fault) {
        fprintf(stderr, "scripted kernel: %s\n", fault);
        exit(EXIT_FAILURE);
    }
    if (paranoid)
        sim_write(paranoid, SIM_PARANOID);
    if (work)
        sim.work_per_read = strtoll(work, NULL, 10);
}
