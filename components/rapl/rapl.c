/* The rapl component: the energy of each package and its parts, on Intel and AMD. It takes the first source that this
 * user may read: the kernel's PMU, which does not wrap, then powercap's files, then the registers. */
#include "components/rapl/rapl.h"

#include <stdio.h>
#include <string.h>

static const char *const zone_names[DOMAINS] = {"package", "dram", "core", "uncore", "psys"};

static void add_zone_energy(struct table *table, const char *path, const char *folder)
{
    struct table_entry entry = {.scale = 1000};
    char energy_path[NAME_SIZE];
    struct zone zone;

    (void)folder;
    if (!zone_read(path, &zone))
        return;
    for (enum domain domain = PACKAGE; domain < DOMAINS; domain++) {
        /* AMD's zone "core" is one core, not all of them. */
        if (strncmp(zone.name, zone_names[domain], strlen(zone_names[domain])) != 0 || (domain == CORES && is_amd()))
            continue;
        int status = zone_energy(&zone, energy_path, &entry);
        if (status == PAPI_OK)
            add_energy(table, domain, zone.package < 0 ? 0 : zone.package, false, entry);
        else if (status == PAPI_EPERM)
            snprintf(table->lacking, sizeof table->lacking, "%s", error_text());
    }
}

static void add_zone_levels(struct table *table, const char *path, const char *folder)
{
    static const char *const levels[][2] = {{"THERMAL_SPEC", "The package's design power"},
                                            {"MAXIMUM_POWER", "The greatest power limit of the package"}};
    struct zone zone;
    uint64_t value;

    (void)folder;
    for (int i = 0; i < 2 && zone_read(path, &zone) && zone.package >= 0 && zone.subzone < 0; i++) {
        const char *file = TEXT("%s/constraint_%d_max_power_uw", path, i);

        if (source_number(file, &value) == PAPI_OK && value > 0)
            add_level(table, levels[i][0], zone.package,
                      (struct table_entry){.description = levels[i][1], .unit = "W", .scale = 1e-6, .path = file});
    }
}

static int discover(struct table *table)
{
    struct failure refusal;
    int by_perf = perf_discover(table);

    error_save(&refusal);
    if (table->count == 0)
        zones_list(table, add_zone_energy);
    registers_discover(table, table->count == 0);
    /* The files' mode gives away less than the sysctl does. */
    if (table->count == 0 && table->lacking[0])
        return fail(PAPI_EPERM, "%s", table->lacking);
    error_restore(&refusal);
    if (table->count == 0)
        return by_perf == PAPI_OK ? zones_missing() : by_perf;
    table->lacking[0] = '\0';
    table->hint = "papi_native_avail lists those that it has, and the _CNT events need /dev/cpu/N/msr or msr_safe";
    zones_list(table, add_zone_levels);
    return PAPI_OK;
}

static bool is_from(const struct cell *cell, const char *source)
{
    return strcmp(cell->entry->label, source) == 0;
}

static int open_set(struct table_set *set)
{
    int status = PAPI_OK;

    for (struct cell *cell = set->cells; cell < set->cells + set->count && status == PAPI_OK; cell++)
        if (is_from(cell, FROM_PERF))
            status = perf_open_cell(cell);
    return status;
}

static int sample(struct table_set *set)
{
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++)
        cell->status = is_from(cell, FROM_PERF)       ? perf_read_cell(cell)
                       : is_from(cell, FROM_REGISTER) ? registers_read_cell(cell)
                                                      : source_number(cell->entry->path, &cell->raw);
    return PAPI_OK;
}

static void close_set(struct table_set *set)
{
    for (int i = 0; i < set->count; i++)
        perf_close_cell(&set->cells[i]);
}

static bool claims(const char *name)
{
    return strstr(name, ":PACKAGE");
}

static const struct table_driver driver = {.component = "rapl",
                                           .scope = PAPIX_SCOPE_DEVICE,
                                           .signal_safe = true,
                                           .discover = discover,
                                           .open = open_set,
                                           .sample = sample,
                                           .close = close_set};

const struct component rapl_component = {
    .name = "rapl",
    .description = "The energy of packages, cores and memory, on Intel and AMD",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
