/* The coretemp component: every sensor of the kernel's hwmon drivers. Values are the kernel's own. */
#include <stdio.h>
#include <string.h>

#include "components/table_common/sources.h"
#include "os/files.h"

#define HWMON "/sys/class/hwmon"

static const struct {
    const char *stem, *unit, *what;
} sorts[] = {{"temp", "millidegrees C", "Temperature"},
             {"in", "mV", "Voltage"},
             {"fan", "RPM", "Fan speed"},
             {"curr", "mA", "Current"},
             {"power", "uW", "Power"},
             {"energy", "uJ", "Energy"},
             {"humidity", "milli-percent", "Humidity"},
             {"freq", "Hz", "Frequency"}};

/* hwmonN may be another device after each boot, so DRIVER:LABEL names a sensor too, where that is just one. */
static void drop_ambiguous_aliases(struct table *table)
{
    for (struct table_entry *one = table->entries; one < table->entries + table->count; one++) {
        const char *alias = one->alias;

        for (struct table_entry *other = one + 1; *alias && other < table->entries + table->count; other++)
            if (strcmp(alias, other->alias) == 0)
                one->alias = other->alias = "";
    }
}

static void add_sensor(struct table *table, const char *path, const char *file)
{
    const char *device = path + strlen(HWMON "/"), *item = strchr(file, '_');
    int stem = (int)strcspn(file, "0123456789"), folder = (int)(strlen(path) - strlen(file));
    char driver[PAPI_MIN_STR_LEN] = "", label[PAPI_MIN_STR_LEN], alias[NAME_SIZE];
    uint64_t value;

    if (!item || (strcmp(item, "_input") != 0 && strcmp(item, "_average") != 0))
        return;
    file_text(driver, sizeof driver, "%.*sname", folder, path);
    if (!file_text(label, sizeof label, "%.*s%.*s_label", folder, path, (int)(item - file), file))
        snprintf(label, sizeof label, "%.*s", (int)(item - file), file);
    table_format(alias, "%s:%s%s", driver, label, item[1] == 'a' ? item : "");
    for (char *blank = alias; (blank = strchr(blank, ' '));)
        *blank = '_';
    for (size_t i = 0; i < sizeof sorts / sizeof *sorts; i++)
        if (strcmp(sorts[i].stem, TEXT("%.*s", stem, file)) == 0 && source_number(path, &value) == PAPI_OK)
            table_add(table, (struct table_entry){.name = TEXT("%.*s:%s", (int)strcspn(device, "/"), device, file),
                                                  .alias = alias,
                                                  .description = TEXT("%s: %s, %s", sorts[i].what, driver, label),
                                                  .unit = sorts[i].unit,
                                                  .kind = strcmp(sorts[i].stem, "energy") == 0 ? PAPIX_KIND_TOTAL
                                                                                               : PAPIX_KIND_LEVEL,
                                                  .path = path});
}

/* Old drivers keep their files one folder down. */
static void add_device(struct table *table, const char *path, const char *name)
{
    int before = table->count;

    (void)name;
    source_list(table, path, "", add_sensor);
    if (table->count == before)
        source_list(table, TEXT("%s/device", path), "", add_sensor);
}

static int discover(struct table *table)
{
    source_list(table, HWMON, "hwmon", add_device);
    if (table->count == 0)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            HWMON " has no sensor that this user can read, as is usual in a virtual machine; on a real "
                                  "one, run modprobe coretemp (Intel) or modprobe k10temp (AMD) as root");
    drop_ambiguous_aliases(table);
    return PAPI_OK;
}

static bool claims(const char *name)
{
    return strncmp(name, "hwmon", strlen("hwmon")) == 0;
}

static const struct table_driver driver = {
    .component = "coretemp", .scope = PAPIX_SCOPE_DEVICE, .signal_safe = true, .discover = discover};

const struct component coretemp_component = {
    .name = "coretemp",
    .description = "Temperatures, voltages, fans and other hwmon sensors",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
