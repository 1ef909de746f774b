/* Energy from the kernel's PMUs `power` and, for AMD's single cores, `power_core`. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "components/rapl/rapl.h"
#include "os/files.h"
#include "os/kernel.h"

#define PMUS "/sys/bus/event_source/devices/"

static const struct {
    const char *pmu, *event;
    enum domain domain;
} events[] = {{"power", "energy-pkg", PACKAGE},   {"power", "energy-ram", DRAM},
              {"power", "energy-cores", CORES},   {"power", "energy-gpu", GRAPHICS},
              {"power", "energy-psys", PLATFORM}, {"power_core", "energy-core", CORES}};

/* The entry's path is the PMU's folder, its device the CPU and its field the event's code. */
int perf_open_cell(struct cell *cell)
{
    struct perf_event_attr attr = {
        .size = sizeof attr, .config = (uint64_t)cell->entry->field, .read_format = PERF_FORMAT_ID};
    uint64_t type = 0;
    int status = source_number(TEXT("%s/type", cell->entry->path), &type);

    if (status != PAPI_OK)
        return status;
    attr.type = (uint32_t)type;
    cell->fd = kernel_open_event(&attr, -1, cell->entry->device, -1, 0);
    if (cell->fd == -EACCES || cell->fd == -EPERM)
        return fail_because(
            PAPIX_CAUSE_PARANOID, PAPI_EPERM,
            "only root may read the energy counters; as root, run: sysctl kernel.perf_event_paranoid=0");
    if (cell->fd < 0)
        return source_failed(cell->entry->path, files_note(cell->fd));
    int error = kernel_ioctl(cell->fd, PERF_EVENT_IOC_ID, &cell->id);
    if (!error)
        return PAPI_OK;
    kernel_close(cell->fd);
    cell->fd = -1;
    return source_failed(cell->entry->path, files_note(error));
}

/* If the program has closed the descriptor, its number may be a file of the program's by now. */
static bool is_ours(const struct cell *cell)
{
    uint64_t id = 0;
    int error = cell->fd < 0 ? -EBADF : kernel_ioctl(cell->fd, PERF_EVENT_IOC_ID, &id);

    return error ? error != -EBADF && error != -ENOTTY : id == cell->id;
}

int perf_read_cell(struct cell *cell)
{
    uint64_t count_and_id[2];

    if (!is_ours(cell) || kernel_read(cell->fd, count_and_id, sizeof count_and_id) != (ssize_t)sizeof count_and_id)
        return fail(PAPI_ESYS, "the program has closed descriptor %d, which held an energy counter; fill the set anew",
                    cell->fd);
    own_read_calls++;
    own_bytes_read += sizeof count_and_id;
    cell->raw = count_and_id[0];
    return PAPI_OK;
}

void perf_close_cell(const struct cell *cell)
{
    if (is_ours(cell))
        kernel_close(cell->fd);
}

int perf_discover(struct table *table)
{
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        struct table_entry entry = {.path = TEXT(PMUS "%s", events[i].pmu), .label = FROM_PERF, .scale = 1e9 * 0x1p-32};
        struct cell trial = {.entry = &entry};
        char terms[PAPI_MIN_STR_LEN];
        struct cpu_list cpus;

        if (!file_text(terms, sizeof terms, "%s/events/%s", entry.path, events[i].event) ||
            strncmp(terms, "event=", 6) != 0 || !file_cpu_list(&cpus, "%s/cpumask", entry.path) ||
            (entry.device = cpu_list_next(&cpus, -1)) < 0)
            continue;
        entry.field = (int)strtol(terms + 6, NULL, 0);
        int status = perf_open_cell(&trial);
        if (status != PAPI_OK)
            return status;
        perf_close_cell(&trial);
        for (; entry.device >= 0; entry.device = cpu_list_next(&cpus, entry.device))
            add_energy(table, events[i].domain, topology_number(entry.device, "physical_package_id"), false, entry);
    }
    return PAPI_OK;
}
