/* The net component: the traffic of each interface in the process's network namespace. /sys/class/net may show another
 * namespace, so the numbers come from /proc. */
#include <string.h>

#include "components/table_common/sources.h"

#define FILE_OF_INTERFACES "/proc/net/dev"

/* In the order of the file's columns. */
static const char *const columns[][2] = {
    {"rx:bytes", "Bytes received"},
    {"rx:packets", "Packets received"},
    {"rx:errors", "Bad packets received"},
    {"rx:dropped", "Packets received but dropped"},
    {"rx:fifo", "Overruns of the receive queue"},
    {"rx:frame", "Packets received with a framing error"},
    {"rx:compressed", "Compressed packets received"},
    {"rx:multicast", "Multicast packets received"},
    {"tx:bytes", "Bytes sent"},
    {"tx:packets", "Packets sent"},
    {"tx:errors", "Packets that could not be sent"},
    {"tx:dropped", "Packets dropped before they were sent"},
    {"tx:fifo", "Underruns of the send queue"},
    {"tx:colls", "Collisions while sending"},
    {"tx:carrier", "Losses of the carrier while sending"},
    {"tx:compressed", "Compressed packets sent"},
};

static void add_interface(struct table *table, const char *line)
{
    int length = (int)strcspn(line, ":\n");

    for (int i = 0; line[length] == ':' && i < (int)(sizeof columns / sizeof *columns); i++) {
        const char *name = TEXT("%.*s:%s", length, line, columns[i][0]);

        /* PAPI 7.1 and 7.2 drop each name's last letter, and settings have followed them. */
        table_add(table, (struct table_entry){.name = name,
                                              .alias = TEXT("%.*s", (int)strlen(name) - 1, name),
                                              .description = TEXT("%s on %.*s", columns[i][1], length, line),
                                              .unit = strstr(columns[i][0], "bytes") ? "bytes" : "",
                                              .path = FILE_OF_INTERFACES,
                                              .label = TEXT("%.*s", length, line),
                                              .field = i});
    }
}

static int discover(struct table *table)
{
    return source_lines(table, FILE_OF_INTERFACES, add_interface);
}

static bool claims(const char *name)
{
    return strstr(name, ":rx:") || strstr(name, ":tx:");
}

static const struct table_driver driver = {.component = "net",
                                           .scope = PAPIX_SCOPE_NODE,
                                           .signal_safe = true,
                                           .discover = discover,
                                           .open = open_lines,
                                           .sample = sample_lines,
                                           .close = close_lines};

const struct component net_component = {
    .name = "net",
    .description = "The traffic of network interfaces",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
