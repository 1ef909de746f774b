/* What the system information and device calls make of scripted machines. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/machine.h"
#include "sim/kernel/sim.h"
#include "support/fixtures.h"

#define NODES "/sys/devices/system/node"
#define CHECK_TEXT(text, expected) (CHECK_CONTAINS(text, expected), CHECK_EQ(strlen(text), strlen(expected)))
#define CHECK_SHAPE(...) check_shape((struct shape){__VA_ARGS__})

struct shape {
    int sockets, cores, threads, cpus, nodes, cpus_in_node;
};

static const PAPI_hw_info_t *hardware(void)
{
    PAPI_shutdown();
    init_library();
    return PAPI_get_hardware_info();
}

static void check_shape(struct shape expected)
{
    const PAPI_hw_info_t *info = hardware();

    CHECK_EQ(info->sockets, expected.sockets);
    CHECK_EQ(info->cores, expected.cores);
    CHECK_EQ(info->threads, expected.threads);
    CHECK_EQ(info->totalcpus, expected.cpus);
    CHECK_EQ(info->nnodes, expected.nodes);
    CHECK_EQ(info->ncpu, expected.cpus_in_node);
}

static int attribute(PAPI_dev_attr_e which, int id)
{
    void *cpu;
    int value = -1;

    CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &cpu));
    CHECK_OK(PAPI_get_dev_attr(cpu, id, which, &value));
    return value;
}

static void core_ids_with_gaps_that_differ_by_socket(void)
{
    sim_boot("westmere-ex");
    for (int cpu = 20; cpu < 40; cpu++)
        sim_write_number(100 + cpu / 2 * 3, SIM_CPUS "/cpu%d/topology/core_id", cpu);
    CHECK_SHAPE(12, 10, 2, 240, 12, 20);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT, 0), 12);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT, 0), 10);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT, 0), 240);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, 239), 11);
}

static void offline_cpus(void)
{
    sim_boot("westmere-ex");
    sim_take_offline(0);
    sim_take_offline(1);
    sim_take_offline(25);
    CHECK_SHAPE(12, 10, 2, 237, 12, 20);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA, 0), 18);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA, 1), 19);
    for (int cpu = 220; cpu < 240; cpu++)
        sim_take_offline(cpu);
    CHECK_SHAPE(11, 10, 2, 217, 12, 20);
}

static void smt_turned_off(void)
{
    sim_boot("ice-lake");
    sim_take_offline(1);
    sim_take_offline(3);
    CHECK_SHAPE(1, 2, 1, 2, 1, 2);
}

static void siblings_far_apart_and_cores_that_differ(void)
{
    sim_boot("alder-lake");
    for (int cpu = 0; cpu < 8; cpu++)
        sim_write((const char *[]){"0,4", "1,5", "2,6", "3,7"}[cpu % 4],
                  SIM_CPUS "/cpu%d/topology/thread_siblings_list", cpu);
    CHECK_SHAPE(1, 12, 2, 16, 1, 16);
}

static void nodes_with_gaps_and_without_cpus(void)
{
    sim_boot("ice-lake");
    sim_write("0,8,255", NODES "/online");
    sim_write("0-2", NODES "/node0/cpulist");
    sim_write("3", NODES "/node8/cpulist");
    sim_write("", NODES "/node255/cpulist");
    sim_write("\nNode 255 MemTotal:       16777216 kB\nNode 255 MemFree:        1024 kB", NODES "/node255/meminfo");
    CHECK_SHAPE(1, 2, 2, 4, 3, 3);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, 3), 1);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA, 2), 0);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE, 2), 16384);
}

static void kernel_without_numa(void)
{
    sim_boot("ice-lake");
    sim_remove(NODES);
    sim_write("MemTotal:        2097152 kB\nMemFree:  1 kB", "/proc/meminfo");
    CHECK_SHAPE(1, 2, 2, 4, 1, 4);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE, 0), 2048);
}

static void nothing_to_divide_by_is_zero_without_sysfs_and_proc(void)
{
    sim_boot("kvm");
    sim_remove("/sys/devices/system");
    sim_remove("/proc/cpuinfo");
    const PAPI_hw_info_t *info = hardware();
    CHECK(info->sockets > 0 && info->cores > 0 && info->threads > 0 && info->nnodes > 0 && info->ncpu > 0);
    CHECK_RANGE(info->cpu_max_mhz, 1, 10000);
    CHECK_EQ(info->cpu_min_mhz, info->cpu_max_mhz);
    CHECK_TEXT(info->model_string, "unknown CPU");
}

static void a_guess_for_want_of_descriptors_is_not_kept(void)
{
    sim_boot("server");
    setenv("PAPI_VERBOSE", "0", 1);
    init_library();
    sim.failing_call = sim.all_calls + 1;
    sim.failing_errno = EMFILE;
    CHECK_EQ(PAPI_get_hardware_info()->vendor, PAPI_VENDOR_UNKNOWN);
    CHECK_REASON("ulimit -n");
    CHECK_EQ(PAPI_get_hardware_info()->vendor, PAPI_VENDOR_INTEL);
}

static void clock_rates_span_all_kinds_of_core(void)
{
    sim_boot("big-little");
    sim_write("2900000", SIM_CPUS "/cpu5/cpufreq/cpuinfo_max_freq");
    sim_write("600000", SIM_CPUS "/cpu5/cpufreq/cpuinfo_min_freq");
    sim_write("408000", SIM_CPUS "/cpu1/cpufreq/cpuinfo_min_freq");
    CHECK_EQ(hardware()->cpu_max_mhz, 2900);
    CHECK_EQ(hardware()->cpu_min_mhz, 408);
}

static void clock_rate_from_cpuinfo_then_stays_put(void)
{
    sim_boot("kvm");
    CHECK_EQ(hardware()->cpu_max_mhz, 2400);
    sim_write("cpu MHz\t\t: 800.000", "/proc/cpuinfo");
    CHECK_EQ(hardware()->cpu_max_mhz, 2400);
}

static void init_reads_no_topology(void)
{
    sim_boot("westmere-ex");
    sim.watched = "/topology/";
    init_library();
    CHECK_EQ(sim.watched_uses, 0);
}

static void identifies_x86_arm_and_power(void)
{
    sim_boot("ice-lake");
    const PAPI_hw_info_t *info = hardware();
    CHECK(info->vendor == PAPI_VENDOR_INTEL && info->cpuid_family == 6 && info->model == 106 && info->revision == 2);
    CHECK_TEXT(info->model_string, "Intel(R) Xeon(R) Gold 6336Y CPU @ 2.40GHz");
    CHECK(!info->virtualized);

    sim_write("CPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x3\nCPU part\t: 0xd0c\nCPU revision\t: 1",
              "/proc/cpuinfo");
    info = hardware();
    CHECK(info->vendor == PAPI_VENDOR_ARM_ARM && info->cpuid_family == 8 && info->cpuid_model == 0xd0c);
    CHECK(info->cpuid_stepping == 3 && info->revision == 1);
    CHECK_TEXT(info->model_string, "Arm Neoverse N1");

    sim_write("CPU implementer\t: 0x77\nCPU part\t: 0x012", "/proc/cpuinfo");
    CHECK_EQ(hardware()->vendor, PAPI_VENDOR_ARM);
    CHECK_CONTAINS(hardware()->model_string, "implementer 0x77, part 0x012");

    sim_write("processor\t: 0\ncpu\t\t: POWER9, altivec supported\nmodel\t\t: 8335-GTH", "/proc/cpuinfo");
    CHECK_EQ(hardware()->vendor, PAPI_VENDOR_IBM);
    CHECK_TEXT(hardware()->model_string, "POWER9, altivec supported");

    sim_write("cpu\t\t: POWER9 (architected)\nrevision\t: 2.0 (pvr 0080 0200)\n\nmodel\t\t: 9080-HEX", "/proc/cpuinfo");
    info = hardware();
    CHECK(info->vendor == PAPI_VENDOR_IBM && info->cpuid_family == 0x80 && info->cpuid_model == 0x200);

    sim_write("hart\t\t: 0\nisa\t\t: rv64imafdc_zicntr\nmvendorid\t: 0x489\nmarchid\t\t: 0x8000000000000007",
              "/proc/cpuinfo");
    CHECK_TEXT(hardware()->vendor_string, "RISC-V");
    CHECK_TEXT(hardware()->model_string, "RISC-V rv64imafdc CPU (vendor 0x489, architecture 0x7)");
    sim_write("isa\t\t: rv64imafdc\nuarch\t\t: sifive,u74-mc", "/proc/cpuinfo");
    CHECK_TEXT(hardware()->model_string, "sifive,u74-mc");
}

static void check_hypervisor(enum hypervisor kind, const char *expected)
{
    char name[PAPI_MAX_STR_LEN];

    CHECK_EQ(machine_hypervisor(name), kind);
    CHECK_EQ(hardware()->virtualized, kind != HYPERVISOR_NONE);
    CHECK_TEXT(hardware()->virtual_vendor_string, expected);
}

static void sign(uint32_t leaf, const char *signature)
{
    uint32_t words[4] = {0};

    snprintf((char *)words, sizeof words, "%s", signature);
    sim_set_cpuid(leaf, leaf, words[0], words[1], words[2]);
}

static void hypervisors_by_cpuid(void)
{
    sim_boot("vmware");
    check_hypervisor(HYPERVISOR_VMWARE, "VMwareVMware");
    sign(0x40000000, "bhyve bhyve ");
    check_hypervisor(HYPERVISOR_OTHER, "bhyve bhyve ");
    sign(0x40000000, "XenVMMXenVMM");
    check_hypervisor(HYPERVISOR_XEN, "XenVMMXenVMM");
    sign(0x40000000, "Microsoft Hv");
    check_hypervisor(HYPERVISOR_HYPER_V, "Microsoft Hv");
    sign(0x40000100, "KVMKVMKVM");
    check_hypervisor(HYPERVISOR_KVM, "KVMKVMKVM");
}

static void hypervisors_without_cpuid(void)
{
    sim_boot("big-little");
    check_hypervisor(HYPERVISOR_NONE, "");
    sim_write("linux,dummy-virt", "/proc/device-tree/compatible");
    check_hypervisor(HYPERVISOR_OTHER, "QEMU");
    sim_write("Amazon EC2", "/sys/class/dmi/id/sys_vendor");
    check_hypervisor(HYPERVISOR_OTHER, "Amazon EC2");
    sim_write("c7g.metal", "/sys/class/dmi/id/product_name");
    check_hypervisor(HYPERVISOR_NONE, "");
    sim_write("KVM Virtual Machine", "/sys/class/dmi/id/product_name");
    check_hypervisor(HYPERVISOR_KVM, "KVM");
    sim_write("xen", "/sys/hypervisor/type");
    check_hypervisor(HYPERVISOR_XEN, "Xen");
}

static void containers(void)
{
    sim_boot("container");
    CHECK_TEXT(machine_container(), "Docker");
    sim_remove("/.dockerenv");
    CHECK(!machine_container());
    sim_write("0::/kubepods.slice/kubepods-burstable.slice", "/proc/self/cgroup");
    CHECK_TEXT(machine_container(), "Kubernetes");
}

static void add_cache(int index, int level, const char *type, const char *size)
{
    sim_write_number(level, SIM_CPUS "/cpu1/cache/index%d/level", index);
    sim_write(type, SIM_CPUS "/cpu1/cache/index%d/type", index);
    if (size)
        sim_write(size, SIM_CPUS "/cpu1/cache/index%d/size", index);
    sim_write("64", SIM_CPUS "/cpu1/cache/index%d/coherency_line_size", index);
    sim_write_number(4 * level, SIM_CPUS "/cpu1/cache/index%d/ways_of_associativity", index);
}

static void caches_come_from_sysfs(void)
{
    sim_boot("ice-lake");
    sim_take_offline(0);
    add_cache(0, 1, "Data", "48K");
    add_cache(1, 1, "Instruction", "32K");
    add_cache(2, 2, "Unified", "1280K");
    add_cache(3, 3, "Unified", NULL);
    add_cache(4, 9, "Unified", "1K");
    sim_write("WriteBack", SIM_CPUS "/cpu1/cache/index2/write_policy");
    const PAPI_mh_info_t *memory = &hardware()->mem_hierarchy;
    CHECK_EQ(memory->levels, 2);
    CHECK_EQ(memory->level[1].cache[0].type, PAPI_MH_TYPE_UNIFIED | PAPI_MH_TYPE_WB);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE, 0), 32768);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_LINE_COUNT, 0), 768);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_SIZE, 0), 64);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_ASSOC, 0), 8);
    CHECK_EQ(attribute(PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_SIZE, 0), 0);
}

static void caches_are_those_of_the_callers_cpu(void)
{
    cpu_set_t allowed;
    int last = CPU_SETSIZE - 1;

    CHECK_OK(sched_getaffinity(0, sizeof allowed, &allowed));
    while (!CPU_ISSET((size_t)last, &allowed))
        last--;
    if (last == 0)
        skip("it needs a CPU other than the first");
    CPU_ZERO(&allowed);
    CPU_SET((size_t)last, &allowed);
    CHECK_OK(sched_setaffinity(0, sizeof allowed, &allowed));
    sim_boot("alder-lake");
    for (int cpu = 0; cpu <= last; cpu += last) {
        sim_write("1", SIM_CPUS "/cpu%d/cache/index0/level", cpu);
        sim_write("Data", SIM_CPUS "/cpu%d/cache/index0/type", cpu);
        sim_write(cpu ? "32K" : "48K", SIM_CPUS "/cpu%d/cache/index0/size", cpu);
    }
    CHECK_EQ(hardware()->mem_hierarchy.level[0].cache[0].size, 32768);
}

static void descriptor_0xc2_is_for_large_pages(void)
{
    sim_boot("ice-lake");
    sim_set_cpuid(0, 2, 0, 0, 0);
    sim_set_cpuid(2, 0xc201, 0, 0, 0);
    CHECK_EQ(hardware()->mem_hierarchy.level[1].tlb[0].page_size, 2 << 20);
}

static bool has_tlb(int level, PAPI_mh_tlb_info_t tlb)
{
    const PAPI_mh_info_t *memory = &hardware()->mem_hierarchy;

    for (int slot = 0; level <= memory->levels && slot < PAPI_MH_MAX_LEVELS; slot++)
        if (memcmp(&memory->level[level - 1].tlb[slot], &tlb, sizeof tlb) == 0)
            return true;
    return false;
}

static void intel_tlbs(void)
{
    sim_boot("server");
    sim_set_cpuid(2, 0x76036301, 0x00f0b5ff, 0x800000ca, 0x00c30000);
    CHECK(has_tlb(1, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_DATA, 64, 4096, 4}));
    CHECK(has_tlb(1, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_INST, 8, 2 << 20, SHRT_MAX}));
    CHECK(has_tlb(2, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_UNIFIED, 1536, 4096, 6}));
    CHECK(!has_tlb(2, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_UNIFIED, 512, 4096, 4}));

    sim_set_cpuid(0, 0x1b, 0, 0, 0);
    sim_set_cpuid(0x18, 0, 4 << 16 | 6, 8, 1 << 5 | 4);
    CHECK(has_tlb(1, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_DATA, 32, 2 << 20, 4}));
    CHECK_EQ(hardware()->mem_hierarchy.levels, 1);
}

static void amd_tlbs(void)
{
    sim_boot("kvm");
    sim_write("vendor_id\t: AuthenticAMD", "/proc/cpuinfo");
    sim_set_cpuid(0x80000000, 0x80000008, 0, 0, 0);
    sim_set_cpuid(0x80000005, 0xff40ff40, 0xff48ff40, 0, 0);
    sim_set_cpuid(0x80000006, 0x48002200, 0x68004200, 0, 0);
    sim_set_cpuid(0x80000019, 0xf040f040, 0, 0, 0);
    CHECK(has_tlb(1, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_DATA, 72, 4096, SHRT_MAX}));
    CHECK(has_tlb(2, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_DATA, 2048, 4096, 8}));
    CHECK(has_tlb(2, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_INST, 512, 2 << 20, 2}));
    CHECK(!has_tlb(1, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_DATA, 64, 1 << 30, SHRT_MAX}));
    sim_set_cpuid(0x80000000, 0x80000020, 0, 0, 0);
    CHECK(has_tlb(1, (PAPI_mh_tlb_info_t){PAPI_MH_TYPE_DATA, 64, 1 << 30, SHRT_MAX}));
}

static void memory_sizes_follow_a_long_list_of_groups(void)
{
    static char status[20000];
    PAPI_dmem_info_t memory;

    sim_boot("kvm");
    CHECK_EQ(PAPI_get_dmem_info(&memory), PAPI_ESYS);
    snprintf(status, sizeof status,
             "Groups:\t%018000d\nVmPeak:\t 1 kB\nVmSize:\t 2 kB\nVmLck:\t 9 kB\nVmHWM:\t 4 kB\nVmRSS:\t 3 kB\n"
             "VmData:\t 8 kB\nVmStk:\t 10 kB\nVmExe:\t 6 kB\nVmLib:\t 7 kB\nVmPTE:\t 12 kB\nThreads:\t1",
             0);
    sim_write(status, "/proc/self/status");
    sim_write("70 60 50 40 0 30 0", "/proc/self/statm");
    CHECK_OK(PAPI_get_dmem_info(&memory));
    PAPI_dmem_info_t expected = {1, 2, 3, 4, 50 * memory.pagesize / 1024, 6, 7, 8, 9, 10, memory.pagesize, 12};
    CHECK(memcmp(&memory, &expected, sizeof memory) == 0);
}

TEST_MAIN(CASE(core_ids_with_gaps_that_differ_by_socket), CASE(offline_cpus), CASE(smt_turned_off),
          CASE(siblings_far_apart_and_cores_that_differ), CASE(nodes_with_gaps_and_without_cpus),
          CASE(kernel_without_numa), CASE(nothing_to_divide_by_is_zero_without_sysfs_and_proc),
          CASE(clock_rates_span_all_kinds_of_core), CASE(clock_rate_from_cpuinfo_then_stays_put),
          CASE(init_reads_no_topology), CASE(identifies_x86_arm_and_power), CASE(hypervisors_by_cpuid),
          CASE(hypervisors_without_cpuid), CASE(containers), CASE(caches_come_from_sysfs),
          CASE(caches_are_those_of_the_callers_cpu), CASE(descriptor_0xc2_is_for_large_pages), CASE(intel_tlbs),
          CASE(amd_tlbs), CASE(a_guess_for_want_of_descriptors_is_not_kept),
          CASE(memory_sizes_follow_a_long_list_of_groups))
