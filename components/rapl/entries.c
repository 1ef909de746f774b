/* What the rapl component's events are called, whichever source they have. */
#include <string.h>

#include "components/rapl/rapl.h"
#include "os/machine.h"
#include "os/topology.h"

static const char *const domains[DOMAINS][2] = {[PACKAGE] = {"PACKAGE", "the whole"},
                                                [DRAM] = {"DRAM", "the memory"},
                                                [CORES] = {"PP0", "the cores"},
                                                [GRAPHICS] = {"PP1", "the graphics"},
                                                [PLATFORM] = {"PSYS", "the whole platform, as told by the CPU"}};

void add_energy(struct table *table, enum domain domain, int package, bool counts, struct table_entry entry)
{
    entry.name = TEXT("%s_ENERGY%s:PACKAGE%d", domains[domain][0], counts ? "_CNT" : "", package);
    entry.description = TEXT("Energy of %s of package %d%s", domains[domain][1], package, counts ? ", in ticks" : "");
    entry.unit = counts ? "" : "nJ";
    entry.scale = counts ? 0 : entry.scale;
    entry.number = PAPI_DATATYPE_UINT64;
    entry.is_part = table_has(table, entry.name);
    /* Every package and die shows the one platform. */
    if (domain != PLATFORM || (package == 0 && !entry.is_part))
        table_add(table, entry);
}

void add_level(struct table *table, const char *name, int package, struct table_entry entry)
{
    entry.name = TEXT("%s:PACKAGE%d", name, package);
    entry.kind = PAPIX_KIND_LEVEL;
    entry.number = entry.scale == 0 ? PAPI_DATATYPE_UINT64 : PAPI_DATATYPE_FP64;
    if (!table_has(table, entry.name))
        table_add(table, entry);
}

int topology_number(int cpu, const char *file)
{
    long long number;

    return file_number(&number, CPU_FOLDER "/cpu%d/topology/%s", cpu, file) && number > 0 ? (int)number : 0;
}

bool is_amd(void)
{
    struct cpu_model cpu;

    machine_cpu(&cpu);
    return strcmp(cpu.vendor, "AuthenticAMD") == 0 || strcmp(cpu.vendor, "HygonGenuine") == 0;
}
