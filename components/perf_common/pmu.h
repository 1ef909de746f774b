/* The kernel's PMUs, from sysfs. Each is looked into only when it is first needed: a server has hundreds. */
#ifndef PERF_COMMON_PMU_H
#define PERF_COMMON_PMU_H

#include "components/perf_common/name.h"
#include "os/files.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"

struct names {
    char **items; /* sorted */
    int count;
};

struct pmu {
    const char *name;
    bool known; /* the next two have been read */
    uint32_t type;
    bool system_wide; /* it has a cpumask */
    bool listed;      /* events has been read */
    struct names events;
    bool has_formats; /* the next two have been read */
    uint64_t config_bits, config1_bits;
};

/* The components share one list, which lasts until the last of them releases it. */
int pmus_acquire(void);
void pmus_release(void);

int pmus_count(void);
const char *pmu_name_at(int index);

/* NULL for a PMU that cannot be read just now. */
struct pmu *pmu_at(int index);
int pmu_index(const char *name);

/* How much of a name such as "uncore_imc_3" comes before the number or address of its box; 0 if it has none. */
size_t pmu_stem_length(const char *name);

const struct names *pmu_events(struct pmu *pmu);

/* The event's place in pmu_events, ignoring case, or -1. */
int pmu_event_index(struct pmu *pmu, const char *name, size_t length);

/* The names in a folder. A missing folder is empty. */
int names_list(const char *folder, struct names *names);

/* The place of a name, ignoring case, or -1. */
int names_find(const struct names *names, const char *name, size_t length);
void names_free(struct names *names);

#endif
