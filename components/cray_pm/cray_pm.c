/* The cray_pm component: the energy and power of an HPE Cray node and of its parts. */
#include <string.h>

#include "components/table_common/sources.h"

#define COUNTERS "/sys/cray/pm_counters"

enum { MOST_ATTEMPTS = 4 };

/* A file's name is a part, perhaps with a number, and then a quantity. */
static const char *const parts[][3] = {{"cpu", "CPU", "the CPUs"},
                                       {"memory", "MEMORY", "the memory"},
                                       {"accel", "ACC", "the accelerators"},
                                       {"", "NODE", "the whole node"}};
static const char *const quantities[][4] = {{"energy", "PM_ENERGY", "J", "Energy"},
                                            {"power", "PM_POWER", "W", "Power"},
                                            {"power_cap", "PM_POWER_CAP", "W", "Power limit (0 for none)"}};

static void add_file(struct table *table, const char *path, const char *file)
{
    const char *const(*part)[3] = parts;
    uint64_t value;

    while (strncmp(file, (*part)[0], strlen((*part)[0])) != 0)
        part++;
    const char *number = file + strlen((*part)[0]);
    int digits = (int)strspn(number, "0123456789");

    for (int i = 0; i < 3; i++) {
        if (strcmp(number + digits + (number[digits] == '_'), quantities[i][0]) != 0 ||
            source_number(path, &value) != PAPI_OK)
            continue;
        struct table_entry entry = {.name = TEXT("%s:%s%.*s", quantities[i][1], (*part)[1], digits, number),
                                    .description = TEXT("%s of %s%s%.*s", quantities[i][3], (*part)[2],
                                                        digits ? ": number " : "", digits, number),
                                    .unit = quantities[i][2],
                                    .kind = i == 0 ? PAPIX_KIND_TOTAL : PAPIX_KIND_LEVEL,
                                    .is_limit = i == 2,
                                    .path = path};
        table_add(table, entry);
        /* Nodes with several accelerators have no file for their sum. */
        if (!digits || source_number(TEXT(COUNTERS "/%s_%s", (*part)[0], quantities[i][0]), &value) == PAPI_OK)
            continue;
        entry.name = TEXT("%s:%s", quantities[i][1], (*part)[1]);
        entry.description = TEXT("%s of %s", quantities[i][3], (*part)[2]);
        entry.is_part = table_has(table, entry.name);
        table_add(table, entry);
    }
}

static int discover(struct table *table)
{
    source_list(table, COUNTERS, "", add_file);
    if (table->count == 0)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "there is no " COUNTERS "; run on a compute node of an HPE Cray system");
    return PAPI_OK;
}

/* The files change together ten times a second. Reading again after a change gives numbers of one moment. */
static int sample(struct table_set *set)
{
    uint64_t before = 0, after = 0;

    source_number(COUNTERS "/freshness", &after);
    for (int attempt = 0; attempt == 0 || (before != after && attempt < MOST_ATTEMPTS); attempt++) {
        before = after;
        sample_files(set);
        source_number(COUNTERS "/freshness", &after);
    }
    return PAPI_OK;
}

static bool claims(const char *name)
{
    return strncmp(name, "PM_ENERGY:", 10) == 0 || strncmp(name, "PM_POWER", 8) == 0;
}

static const struct table_driver driver = {
    .component = "cray_pm", .scope = PAPIX_SCOPE_NODE, .signal_safe = true, .discover = discover, .sample = sample};

const struct component cray_pm_component = {
    .name = "cray_pm",
    .description = "The energy and power of an HPE Cray node",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
