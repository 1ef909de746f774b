/* The stealtime component: how long a hypervisor has kept this machine's CPUs waiting. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "components/table_common/sources.h"

#define FILE_OF_TIMES "/proc/stat"

enum { STEAL_FIELD = 7 };

/* PAPI numbers the CPUs from 1. An offline one has no line, so the number comes from the label. */
static void add_cpu(struct table *table, const char *line)
{
    if (strncmp(line, "cpu", 3) != 0)
        return;
    bool is_total = line[3] == ' ';
    long cpu = strtol(line + 3, NULL, 10);

    table_add(table, (struct table_entry){.name = is_total ? "TOTAL" : TEXT("CPU%ld", cpu + 1),
                                          .description = is_total ? "Time stolen from all CPUs"
                                                                  : TEXT("Time stolen from CPU %ld", cpu),
                                          .unit = "us",
                                          .scale = 1e6 / (double)sysconf(_SC_CLK_TCK),
                                          .path = FILE_OF_TIMES,
                                          .label = TEXT("%.*s", (int)strcspn(line, " "), line),
                                          .field = STEAL_FIELD});
}

static int discover(struct table *table)
{
    return source_lines(table, FILE_OF_TIMES, add_cpu);
}

static bool claims(const char *name)
{
    return strcmp(name, "TOTAL") == 0 ||
           (strncmp(name, "CPU", 3) == 0 && name[3] && !name[3 + strspn(name + 3, "0123456789")]);
}

static const struct table_driver driver = {.component = "stealtime",
                                           .scope = PAPIX_SCOPE_NODE,
                                           .signal_safe = true,
                                           .discover = discover,
                                           .open = open_lines,
                                           .sample = sample_lines,
                                           .close = close_lines};

const struct component stealtime_component = {
    .name = "stealtime",
    .description = "Time that a hypervisor has given to other machines",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
