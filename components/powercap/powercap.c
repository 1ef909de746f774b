/* The powercap component: the energy and the power limits of each RAPL zone, as the kernel's files give them. */
#include <stdio.h>
#include <string.h>

#include "components/power_common/zones.h"

static const struct {
    const char *name, *file, *unit, *description;
    bool is_limit;
} levels[] = {
    {"MAX_ENERGY_RANGE_UJ", "max_energy_range_uj", "uJ", "Range of the energy counter", false},
    {"MAX_POWER_A_UW", "constraint_0_max_power_uw", "uW", "Greatest long-term power limit", false},
    {"POWER_LIMIT_A_UW", "constraint_0_power_limit_uw", "uW", "Long-term power limit", true},
    {"TIME_WINDOW_A_US", "constraint_0_time_window_us", "us", "Window of the long-term limit", false},
    {"MAX_POWER_B_UW", "constraint_1_max_power_uw", "uW", "Greatest short-term power limit", false},
    {"POWER_LIMIT_B_UW", "constraint_1_power_limit_uw", "uW", "Short-term power limit", true},
    {"TIME_WINDOW_B", "constraint_1_time_window_us", "us", "Window of the short-term limit", false},
    {"ENABLED", "enabled", "", "Whether the limits apply", false},
};

/* A package of several dies has a zone for each. Their energy adds up, and the first one's settings stand for all. */
static void add_zone(struct table *table, const char *path, const char *folder)
{
    char energy_path[NAME_SIZE], suffix[NAME_SIZE] = "PSYS";
    struct zone zone;
    uint64_t value;

    (void)folder;
    if (!zone_read(path, &zone))
        return;
    if (zone.package >= 0)
        table_format(suffix, "ZONE%d%s", zone.package, zone.subzone < 0 ? "" : TEXT("_SUBZONE%d", zone.subzone));
    bool is_part = table_has(table, TEXT("NAME:%s", suffix));
    struct table_entry energy = {.name = TEXT("ENERGY_UJ:%s", suffix),
                                 .description = TEXT("Energy of %s", zone.name),
                                 .unit = "uJ",
                                 .number = PAPI_DATATYPE_UINT64,
                                 .is_part = is_part};
    if (zone_energy(&zone, energy_path, &energy) == PAPI_OK)
        table_add(table, energy);
    else
        snprintf(table->lacking, sizeof table->lacking, "%s", error_text());
    for (size_t i = 0; i < sizeof levels / sizeof *levels && !is_part; i++)
        if (source_number(TEXT("%s/%s", path, levels[i].file), &value) == PAPI_OK)
            table_add(table, (struct table_entry){.name = TEXT("%s:%s", levels[i].name, suffix),
                                                  .description = TEXT("%s, of %s", levels[i].description, zone.name),
                                                  .unit = levels[i].unit,
                                                  .kind = PAPIX_KIND_LEVEL,
                                                  .is_limit = levels[i].is_limit,
                                                  .path = TEXT("%s/%s", path, levels[i].file)});
    /* As in PAPI, this event is only there for its description. */
    if (!is_part)
        table_add(table, (struct table_entry){
                             .name = TEXT("NAME:%s", suffix), .description = zone.name, .kind = PAPIX_KIND_LEVEL});
}

static int discover(struct table *table)
{
    zones_list(table, add_zone);
    return table->count ? PAPI_OK : zones_missing();
}

static int sample(struct table_set *set)
{
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++)
        if (*cell->entry->path)
            cell->status = source_number(cell->entry->path, &cell->raw);
    return PAPI_OK;
}

static bool claims(const char *name)
{
    return strstr(name, ":ZONE");
}

static const struct table_driver driver = {
    .component = "powercap", .scope = PAPIX_SCOPE_DEVICE, .signal_safe = true, .discover = discover, .sample = sample};

const struct component powercap_component = {
    .name = "powercap",
    .description = "The energy and power limits of RAPL zones",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
