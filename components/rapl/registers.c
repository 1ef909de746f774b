/* Energy from the CPU's own registers. An entry's path is the CPU's device file and its device the register; its field
 * is the first bit of a level. */
#include <string.h>
#include <unistd.h>

#include "components/rapl/rapl.h"
#include "os/machine.h"
#include "os/topology.h"

enum { INTEL_UNITS = 0x606, INTEL_POWER_INFO = 0x614, LEVEL_MASK = 0x7fff };
#define AMD_UNITS 0xc0010299U

static const uint32_t intel_registers[DOMAINS] = {0x611, 0x619, 0x639, 0x641, 0x64d};
static const uint32_t amd_registers[DOMAINS] = {[PACKAGE] = 0xc001029b, [CORES] = 0xc001029a};

int registers_read_cell(struct cell *cell)
{
    const struct table_entry *entry = cell->entry;
    int status = msr_read(entry->path, (uint32_t)entry->device, &cell->raw);

    cell->raw = entry->kind == PAPIX_KIND_LEVEL ? cell->raw >> entry->field & LEVEL_MASK : cell->raw & UINT32_MAX;
    return status;
}

/* A unit is a field that holds n, for 2 to the power of -n. */
static double unit_at(uint64_t units, int bit, unsigned mask)
{
    return 1.0 / (double)(UINT64_C(1) << (units >> bit & mask));
}

/* Some servers' units are fixed, whatever the register says. */
static double joules_a_tick(const struct cpu_model *cpu, enum domain domain, uint64_t units)
{
    static const unsigned char fixed_dram[] = {0x3f, 0x4f, 0x55, 0x56, 0x57, 0x6a, 0x6c, 0x85};

    if (cpu->family == 6 && domain == DRAM && memchr(fixed_dram, cpu->model, sizeof fixed_dram))
        return 0x1p-16;
    if (cpu->family == 6 && domain == PLATFORM && (cpu->model == 0x8f || cpu->model == 0xcf))
        return 1;
    return unit_at(units, 8, 0x1f);
}

static void add_levels(struct table *table, const char *path, int package, uint64_t units)
{
    static const char *const levels[][2] = {{"THERMAL_SPEC", "The package's design power"},
                                            {"MINIMUM_POWER", "The least power limit of the package"},
                                            {"MAXIMUM_POWER", "The greatest power limit of the package"},
                                            {"MAXIMUM_TIME_WINDOW", "The longest window of a power limit"}};
    uint64_t value;

    for (int i = 0; i < 4 && msr_read(path, INTEL_POWER_INFO, &value) == PAPI_OK; i++) {
        struct table_entry entry = {.description = levels[i][1],
                                    .path = path,
                                    .label = FROM_REGISTER,
                                    .device = INTEL_POWER_INFO,
                                    .field = 16 * i};

        add_level(table, TEXT("%s_CNT", levels[i][0]), package, entry);
        entry.unit = i < 3 ? "W" : "s";
        entry.scale = unit_at(units, i < 3 ? 0 : 16, 0xf);
        add_level(table, levels[i][0], package, entry);
    }
}

/* Whether no lower CPU shares what that file of the topology lists. */
static bool leads(int cpu, const char *file, const char *older_file)
{
    struct cpu_list sharing;

    if (!file_cpu_list(&sharing, CPU_FOLDER "/cpu%d/topology/%s", cpu, file) &&
        !file_cpu_list(&sharing, CPU_FOLDER "/cpu%d/topology/%s", cpu, older_file))
        return cpu == 0;
    return cpu_list_next(&sharing, -1) == cpu;
}

/* Intel counts for each die. AMD counts for the package, and for each core alone. False if the CPU cannot be read. */
static bool add_cpu(struct table *table, const struct cpu_model *model, bool amd, int cpu, bool with_energy)
{
    bool leads_package = leads(cpu, amd ? "package_cpus_list" : "die_cpus_list", "core_siblings_list");
    const char *safe = TEXT("/dev/cpu/%d/msr_safe", cpu);
    const char *path = access(safe, R_OK) == 0 ? safe : TEXT("/dev/cpu/%d/msr", cpu);
    int package = topology_number(cpu, "physical_package_id");
    uint64_t units, value;

    if (!leads_package && !(amd && leads(cpu, "core_cpus_list", "thread_siblings_list")))
        return true;
    if (msr_read(path, amd ? AMD_UNITS : INTEL_UNITS, &units) != PAPI_OK)
        return false;
    for (enum domain domain = PACKAGE; domain < DOMAINS; domain++) {
        uint32_t address = (amd ? amd_registers : intel_registers)[domain];
        double joules = joules_a_tick(model, domain, units), wrap_ns = joules * 0x1p32 / MOST_WATTS * 1e9;
        struct table_entry entry = {.scale = joules * 1e9,
                                    .wraps_at = UINT64_C(1) << 32,
                                    .read_every_ns = (long long)wrap_ns,
                                    .path = path,
                                    .label = FROM_REGISTER,
                                    .device = (int)address};

        /* A domain that the CPU lacks may read 0. */
        if (!address || (!leads_package && domain != CORES) || msr_read(path, address, &value) != PAPI_OK ||
            (uint32_t)value == 0)
            continue;
        if (with_energy)
            add_energy(table, domain, package, false, entry);
        add_energy(table, domain, package, true, entry);
    }
    if (!amd)
        add_levels(table, path, package, units);
    return true;
}

void registers_discover(struct table *table, bool with_energy)
{
    struct cpu_model model;
    struct cpu_list online;
    bool amd = is_amd();

    machine_cpu(&model);
    topology_online(&online);
    for (int cpu = -1; (cpu = cpu_list_next(&online, cpu)) >= 0;)
        if (!add_cpu(table, &model, amd, cpu, with_energy))
            break;
}
