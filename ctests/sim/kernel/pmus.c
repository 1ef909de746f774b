/* The PMUs of the scripted machines, and their folders in sysfs. */
#include <stdio.h>
#include <string.h>

#include "sim/kernel/quirks.h"

enum { FIRST_UNCORE_TYPE = 20, UNCORE_COUNTERS = 4, MEMORY_CONTROLLERS = 8, CPUS_PER_L3 = 4 };

/* A list of files ends with an empty entry. */
struct file {
    const char *path, *text;
};

static const struct file intel_files[] = {
    {"format/event", "config:0-7"},
    {"format/umask", "config:8-15"},
    {"format/edge", "config:18"},
    {"format/inv", "config:23"},
    {"format/cmask", "config:24-31"},
    {"format/offcore_rsp", "config1:0-63"},
    {"events/cpu-cycles", "event=0x3c"},
    {"events/instructions", "event=0xc0"},
    {"events/ref-cycles", "event=0x00,umask=0x03"},
    {"events/cache-references", "event=0x2e,umask=0x4f"},
    {"events/cache-misses", "event=0x2e,umask=0x41"},
    {"events/branch-instructions", "event=0xc4"},
    {"events/branch-misses", "event=0xc5"},
    {0},
};

static const struct file top_down_files[] = {
    {"events/slots", "event=0x00,umask=0x4"},
    {"events/topdown-retiring", "event=0x00,umask=0x80"},
    {"events/topdown-bad-spec", "event=0x00,umask=0x81"},
    {"events/topdown-fe-bound", "event=0x00,umask=0x82"},
    {"events/topdown-be-bound", "event=0x00,umask=0x83"},
    {0},
};

static const struct file arm_files[] = {
    {"format/event", "config:0-15"},
    {"format/long", "config1:0"},
    {"format/rdpmc", "config1:1"},
    {"events/l1d_cache_refill", "event=0x0003"},
    {"events/l1d_cache", "event=0x0004"},
    {"events/inst_retired", "event=0x0008"},
    {"events/pc_write_retired", "event=0x000c"},
    {"events/br_mis_pred", "event=0x0010"},
    {"events/cpu_cycles", "event=0x0011"},
    {0},
};

static const struct file level_2_files[] = {
    {"events/topdown-heavy-ops", "event=0x00,umask=0x84"},
    {"events/topdown-br-mispredict", "event=0x00,umask=0x85"},
    {"events/topdown-fetch-lat", "event=0x00,umask=0x86"},
    {"events/topdown-mem-bound", "event=0x00,umask=0x87"},
    {0},
};

/* Efficiency cores count the same metrics with ordinary events. */
static const struct file atom_files[] = {
    {"events/topdown-retiring", "event=0xc2,umask=0x0"},
    {"events/topdown-bad-spec", "event=0x73,umask=0x0"},
    {"events/topdown-fe-bound", "event=0x71,umask=0x0"},
    {"events/topdown-be-bound", "event=0x74,umask=0x0"},
    {0},
};

static const struct file amd_files[] = {
    {"format/event", "config:0-7,32-35"},   {"format/umask", "config:8-15"},
    {"format/edge", "config:18"},           {"format/inv", "config:23"},
    {"format/cmask", "config:24-31"},       {"events/cpu-cycles", "event=0x76"},
    {"events/instructions", "event=0xc0"},  {"events/branch-instructions", "event=0xc2"},
    {"events/branch-misses", "event=0xc3"}, {0},
};

static const struct file apple_files[] = {
    {"format/event", "config:0-7"}, {"events/cycles", "event=0x0002"}, {"events/instructions", "event=0x008c"}, {0}};

static const struct file riscv_files[] = {{"format/event", "config:0-47"}, {"format/firmware", "config:62-63"}, {0}};

static const struct file power9_files[] = {
    {"format/event", "config:0-51"}, {"events/cpu-cycles", "event=0x1e"}, {"events/instructions", "event=0x02"}, {0}};

static const struct file uncore_files[] = {{"format/event", "config:0-7"}, {"format/umask", "config:8-15"}, {0}};

static const struct file memory_controller_files[] = {
    {"events/clockticks", "event=0x00,umask=0x00"},
    {"events/cas_count_read", "event=0x04,umask=0x03"},
    {"events/cas_count_read.scale", "6.103515625e-5"},
    {"events/cas_count_read.unit", "MiB"},
    {"events/cas_count_write", "event=0x04,umask=0x0c"},
    {"events/cas_count_write.scale", "6.103515625e-5"},
    {"events/cas_count_write.unit", "MiB"},
    {0},
};

static const struct file power_files[] = {
    {"events/energy-pkg", "event=0x02"},
    {"events/energy-pkg.scale", "2.3283064365386962890625e-10"},
    {"events/energy-pkg.unit", "Joules"},
    {0},
};

static const struct file msr_files[] = {{"format/event", "config:0-63"}, {"events/tsc", "event=0x00"}, {0}};

static void write_files(const char *pmu, const struct file *files)
{
    for (; files->path && !sim_hardware.old_kernel; files++)
        sim_write(files->text, SIM_PMUS "/%s/%s", pmu, files->path);
}

struct sim_pmu *sim_add_pmu(const char *name, enum pmu_kind kind, uint32_t type)
{
    if (sim_hardware.pmu_count == SIM_MAX_PMUS)
        sim_panic("too many PMUs");
    struct sim_pmu *pmu = &sim_hardware.pmus[sim_hardware.pmu_count++];
    *pmu = (struct sim_pmu){.kind = kind, .type = type, .last_cpu = sim_hardware.cpus - 1};
    snprintf(pmu->name, sizeof pmu->name, "%s", name);
    if (!sim_hardware.old_kernel)
        sim_write_number(type, SIM_PMUS "/%s/type", name);
    return pmu;
}

void sim_add_core_pmu(const struct sim_pmu *core)
{
    struct sim_pmu *pmu = sim_add_pmu(core->name, core->kind, core->type);
    static const struct file *const files[] = {intel_files, amd_files,   arm_files,
                                               apple_files, riscv_files, power9_files};
    char cpus[32];

    pmu->counters = core->counters;
    pmu->top_down = core->top_down;
    write_files(pmu->name, files[sim_design]);
    if (strcmp(pmu->name, "cpu_core") == 0)
        write_files(pmu->name, level_2_files);
    else if (strncmp(pmu->name, "cpu_", 4) == 0)
        write_files(pmu->name, atom_files);
    if (pmu->top_down)
        write_files(pmu->name, top_down_files);
    if (strcmp(pmu->name, "cpu") == 0)
        return;
    *pmu = *core;
    snprintf(cpus, sizeof cpus, "%d-%d", pmu->first_cpu, pmu->last_cpu);
    sim_write(cpus, SIM_PMUS "/%s/cpus", pmu->name);
}

/* Each socket is served by its first online CPU. */
void sim_write_cpumasks(void)
{
    char mask[SIM_MAX_CPUS * 4] = "";
    int length = 0;

    for (int cpu = 0, socket = -1; cpu < sim_hardware.cpus; cpu++)
        if (!sim_hardware.offline[cpu] && cpu / sim_hardware.cpus_per_socket != socket) {
            socket = cpu / sim_hardware.cpus_per_socket;
            length += snprintf(mask + length, sizeof mask - (size_t)length, "%s%d", length ? "," : "", cpu);
        }
    for (int i = 0; i < sim_hardware.pmu_count; i++)
        if (sim_hardware.pmus[i].kind == PMU_UNCORE)
            sim_write(mask, SIM_PMUS "/%s/cpumask", sim_hardware.pmus[i].name);
}

void sim_add_uncore(const char *name)
{
    sim_add_pmu(name, PMU_UNCORE, (uint32_t)(FIRST_UNCORE_TYPE + sim_hardware.pmu_count))->counters = UNCORE_COUNTERS;
    write_files(name, uncore_files);
    sim_write_cpumasks();
}

void sim_add_l3_pmu(void)
{
    char mask[64] = "0";

    sim_write("0", SIM_PARANOID);
    sim_add_uncore("amd_l3");
    for (int cpu = CPUS_PER_L3; cpu < sim_hardware.cpus; cpu += CPUS_PER_L3)
        snprintf(mask + strlen(mask), sizeof mask - strlen(mask), ",%d", cpu);
    sim_write(mask, SIM_PMUS "/amd_l3/cpumask");
}

/* A tracepoint's id is its rate here. */
void sim_add_tracepoint(const char *subsystem, const char *name, int per_1000_instructions)
{
    static bool mounted;

    if (!mounted)
        sim_add_pmu("tracepoint", PMU_SOFTWARE, PERF_TYPE_TRACEPOINT);
    mounted = true;
    sim_write("0", "/sys/kernel/tracing/events/enable");
    sim_write("0", "/sys/kernel/tracing/events/%s/enable", subsystem);
    sim_write_number(per_1000_instructions, "/sys/kernel/tracing/events/%s/%s/id", subsystem, name);
}

void sim_add_server_pmus(void)
{
    for (int box = 0; box < MEMORY_CONTROLLERS; box++) {
        char name[32];

        snprintf(name, sizeof name, "uncore_imc_%d", box);
        sim_add_uncore(name);
        write_files(name, memory_controller_files);
    }
    sim_add_uncore("power");
    write_files("power", power_files);
    sim_add_pmu("msr", PMU_MSR, 10);
    write_files("msr", msr_files);
}
