/* The infiniband component: the counters of each active port of an InfiniBand or RoCE adapter. */
#include <string.h>

#include "components/table_common/sources.h"
#include "os/files.h"

#define ADAPTERS "/sys/class/infiniband"

/* The standard counters stick when all their bits are set. Those of data and packets have 64 bits on most adapters. */
static const struct {
    const char *name;
    int bits;
} widths[] = {{"symbol_error", 16},
              {"link_error_recovery", 8},
              {"link_downed", 8},
              {"port_rcv_errors", 16},
              {"port_rcv_remote_physical_errors", 16},
              {"port_rcv_switch_relay_errors", 16},
              {"port_xmit_discards", 16},
              {"port_xmit_constraint_errors", 8},
              {"port_rcv_constraint_errors", 8},
              {"local_link_integrity_errors", 4},
              {"excessive_buffer_overrun_errors", 4},
              {"VL15_dropped", 16}};

static uint64_t greatest_value(const char *file)
{
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        if (strcmp(file, widths[i].name) == 0)
            return (UINT64_C(1) << widths[i].bits) - 1;
    return UINT32_MAX;
}

/* The path is ADAPTERS/DEVICE/ports/PORT/FOLDER/FILE. PAPI writes _ext for the vendors' folders and for three of the
 * standard counters; the other form is taken too. */
static void add_counter(struct table *table, const char *path, const char *file)
{
    const char *device = path + strlen(ADAPTERS "/"), *port = strstr(device, "/ports/") + strlen("/ports/");
    const char *stem = TEXT("%.*s_%.*s", (int)strcspn(device, "/"), device, (int)strcspn(port, "/"), port);
    const char *plain = TEXT("%s:%s", stem, file), *extended = TEXT("%s_ext:%s", stem, file);
    bool is_standard = strstr(port, "/counters/");
    bool is_data = strstr(file, "port_xmit_data") || strstr(file, "port_rcv_data");
    bool takes_ext = !is_standard || is_data || strcmp(file, "port_rcv_packets") == 0;
    uint64_t value;

    if (strcmp(file, "lifespan") == 0 || (takes_ext && table_has(table, extended)) ||
        source_number(path, &value) != PAPI_OK)
        return;
    table_add(table, (struct table_entry){.name = takes_ext ? extended : plain,
                                          .alias = takes_ext ? plain : extended,
                                          .description = TEXT("The counter %s of port %s", file, stem),
                                          .unit = is_data                  ? "4-byte words"
                                                  : strstr(file, "_bytes") ? "bytes"
                                                                           : "",
                                          .number = PAPI_DATATYPE_UINT64,
                                          .saturates_at = is_standard ? greatest_value(file) : 0,
                                          .path = path});
}

static void add_port(struct table *table, const char *path, const char *name)
{
    char state[PAPI_MIN_STR_LEN];

    (void)name;
    if (!file_text(state, sizeof state, "%s/state", path) || state[0] != '4')
        return;
    source_list(table, TEXT("%s/counters", path), "", add_counter);
    source_list(table, TEXT("%s/counters_ext", path), "", add_counter);
    source_list(table, TEXT("%s/hw_counters", path), "", add_counter);
}

static void add_adapter(struct table *table, const char *path, const char *name)
{
    (void)name;
    source_list(table, TEXT("%s/ports", path), "", add_port);
}

static int discover(struct table *table)
{
    source_list(table, ADAPTERS, "", add_adapter);
    if (table->count == 0)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            ADAPTERS " shows no active port; load the adapter's driver, and see ibstat for its link");
    return PAPI_OK;
}

/* DEVICE_PORT:FILE, in lower case, unlike the cores' events. */
static bool claims(const char *name)
{
    size_t stem = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");

    return name[stem] == ':' && name[stem + 1] != ':' && stem > 4 && memchr(name, '_', stem) &&
           (strchr("0123456789", name[stem - 1]) || strncmp(name + stem - 4, "_ext", 4) == 0);
}

static const struct table_driver driver = {
    .component = "infiniband", .scope = PAPIX_SCOPE_DEVICE, .signal_safe = true, .discover = discover};

const struct component infiniband_component = {
    .name = "infiniband",
    .description = "The port counters of InfiniBand and RoCE adapters",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
