#include "components/power_common/zones.h"

#include <stdlib.h>
#include <string.h>

#include "os/files.h"

/* intel-rapl-mmio shows the same packages again. */
#define PREFIX "intel-rapl:"

void zones_list(struct table *table, void (*visit)(struct table *table, const char *path, const char *name))
{
    source_list(table, ZONES, PREFIX, visit);
}

/* The number in a zone's folder is not its package's, which only its name gives. */
bool zone_read(const char *path, struct zone *zone)
{
    const char *subzone = strchr(path + strlen(ZONES "/" PREFIX), ':');
    char parent[PAPI_MIN_STR_LEN];

    *zone = (struct zone){.path = path, .subzone = subzone ? (int)strtol(subzone + 1, NULL, 10) : -1};
    if (!file_text(zone->name, sizeof zone->name, "%s/name", path) ||
        !file_text(parent, sizeof parent, "%.*s/name", subzone ? (int)(subzone - path) : (int)strlen(path), path))
        return false;
    zone->package = strncmp(parent, "package-", 8) == 0 ? (int)strtol(parent + 8, NULL, 10) : -1;
    return zone->package >= 0 || strcmp(zone->name, "psys") == 0;
}

int zone_energy(const struct zone *zone, char path[NAME_SIZE], struct table_entry *entry)
{
    uint64_t value;
    int status = source_number(TEXT("%s/max_energy_range_uj", zone->path), &entry->wraps_at);

    entry->path = table_format(path, "%s/energy_uj", zone->path);
    entry->read_every_ns = (long long)(entry->wraps_at++ * 1000 / MOST_WATTS);
    if (status == PAPI_OK)
        status = source_number(path, &value);
    if (status == PAPI_EPERM)
        return fail(status,
                    "only root may read the energy counters; as root, run: chmod a+r " ZONES "/" PREFIX "*/energy_uj");
    return status;
}

int zones_missing(void)
{
    return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                        "the kernel shows no RAPL energy counter, as in any virtual machine; on a real Intel or AMD "
                        "machine, run modprobe intel_rapl_msr as root");
}
