/* The kernel's powercap zones for RAPL, on Intel and AMD alike, which the rapl and powercap components both read. */
#ifndef POWER_COMMON_ZONES_H
#define POWER_COMMON_ZONES_H

#include "components/table_common/sources.h"

#define ZONES "/sys/class/powercap"

/* No domain draws more, so none wraps sooner than this says. */
enum { MOST_WATTS = 1000 };

struct zone {
    const char *path;
    char name[PAPI_MIN_STR_LEN]; /* "package-0", "package-0-die-1", "psys", "core", "uncore" or "dram" */
    int package;                 /* or -1 for psys */
    int subzone;                 /* or -1 */
};

/* Calls visit for each folder that may be a zone, each before its subzones. */
void zones_list(struct table *table, void (*visit)(struct table *table, const char *path, const char *name));
bool zone_read(const char *path, struct zone *zone);

/* Gives the entry its path and its range in microjoules. PAPI_EPERM, with the remedy, if this user may not read it. */
int zone_energy(const struct zone *zone, char path[NAME_SIZE], struct table_entry *entry);

int zones_missing(void);

#endif
