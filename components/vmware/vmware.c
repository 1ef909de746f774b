/* The vmware component: what a VMware host says about this virtual machine, through VMware's guest library and its
 * pseudo-counters. Each of the two works without the other. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/table_common/sources.h"
#include "components/vmware/guestlib.h"
#include "components/vmware/pseudo.h"
#include "os/ascii.h"
#include "os/machine.h"
#include "os/settings.h"

#define LEVEL PAPIX_KIND_LEVEL
#define TOTAL PAPIX_KIND_TOTAL

/* The guest library's statistics come first, then the pseudo-counters in the order of their numbers. */
static const struct {
    const char *name, *unit, *description;
    PAPIX_kind_t kind;
    const char *get32, *get64; /* the second is preferred where the library has both */
} events[] = {
    {"CPU_LIMIT", "MHz", "Most CPU that the host lets this machine use", LEVEL, .get32 = "GetCpuLimitMHz"},
    {"CPU_RESERVATION", "MHz", "CPU that the host guarantees this machine", LEVEL, .get32 = "GetCpuReservationMHz"},
    {"CPU_SHARES", "shares", "This machine's weight when CPU is contended", LEVEL, .get32 = "GetCpuShares"},
    {"CPU_STOLEN", "ms", "Total time that this machine has waited for a host CPU", LEVEL, .get64 = "GetCpuStolenMs"},
    {"CPU_USED", "ms", "Host CPU time spent on this machine", TOTAL, .get64 = "GetCpuUsedMs"},
    {"ELAPSED", "ms", "Real time by the host's clock", TOTAL, .get64 = "GetElapsedMs"},
    {"MEM_ACTIVE", "MB", "The host's estimate of this machine's working set", LEVEL, .get32 = "GetMemActiveMB"},
    {"MEM_BALLOONED", "MB", "Memory taken back through the balloon driver", LEVEL, .get32 = "GetMemBalloonedMB"},
    {"MEM_LIMIT", "MB", "Most memory that the host lets this machine use", LEVEL, .get32 = "GetMemLimitMB"},
    {"MEM_MAPPED", "MB", "Guest memory that host memory backs", LEVEL, .get32 = "GetMemMappedMB"},
    {"MEM_OVERHEAD", "MB", "Memory that the host spends to run this machine", LEVEL, .get32 = "GetMemOverheadMB"},
    {"MEM_RESERVATION", "MB", "Memory that the host guarantees this machine", LEVEL, .get32 = "GetMemReservationMB"},
    {"MEM_SHARED", "MB", "Guest memory that the host shares copy-on-write", LEVEL, .get32 = "GetMemSharedMB"},
    {"MEM_SHARES", "shares", "This machine's weight when memory is contended", LEVEL, .get32 = "GetMemShares",
     .get64 = "GetMemShares64"},
    {"MEM_SWAPPED", "MB", "Guest memory that the host has swapped out", LEVEL, .get32 = "GetMemSwappedMB"},
    {"MEM_TARGET_SIZE", "MB", "Memory that the host aims to give this machine", LEVEL, .get64 = "GetMemTargetSizeMB"},
    {"MEM_USED", "MB", "Host memory that this machine's memory takes up", LEVEL, .get32 = "GetMemUsedMB"},
    {"HOST_CPU", "MHz", "Clock rate of the host's CPUs", LEVEL, .get32 = "GetHostProcessorSpeed"},
    {"HOST_TSC", "cycles", "The host's time stamp counter", .kind = TOTAL},
    {"ELAPSED_TIME", "ns", "Real time by the host's clock", .kind = TOTAL},
    {"ELAPSED_APPARENT", "ns", "Time as this machine's own clocks show it", .kind = TOTAL},
};

enum { EVENTS = sizeof events / sizeof *events, STATISTICS = EVENTS - PSEUDO_COUNTERS };

struct guestlib {
    guestlib_opener *open;
    guestlib_action *close, *update;
    guestlib_get64 *get_session;
    guestlib_get32 *get32[STATISTICS];
    guestlib_get64 *get64[STATISTICS];
};

/* A handle holds the snapshot of its last update, which is a costly request to the host. The session changes when the
 * machine migrates, resumes or goes back to a snapshot. */
struct connection {
    guestlib_handle handle;
    uint64_t session;
};

static int translate(unsigned error, const char *what)
{
    switch (error) {
    case GUESTLIB_SUCCESS:
        return PAPI_OK;
    case GUESTLIB_NOT_RUNNING_IN_VM:
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP, "not a VMware guest, says the guest library");
    case GUESTLIB_NOT_ENABLED:
        return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_EPERM,
                            "the host is a product without the guest API, or has it disabled; on ESXi, set "
                            "isolation.tools.guestlibGetInfo.disable = \"FALSE\" in the machine's configuration");
    case GUESTLIB_NOT_AVAILABLE:
        return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ENOEVNT, "this VMware host does not give %s", what);
    case GUESTLIB_MEMORY:
        return fail_no_memory();
    case GUESTLIB_UNSUPPORTED_VERSION:
        return fail_because(PAPIX_CAUSE_HYPERVISOR, PAPI_ENOSUPP, "this VMware host is too old to give %s; update it",
                            what);
    default:
        return fail(PAPI_ECMP,
                    "VMware's guest library could not get %s (error %u); check that open-vm-tools works, with "
                    "vmware-toolbox-cmd stat speed",
                    what, error);
    }
}

static bool find(void *file, void *function, const char *name)
{
    return library_find(file, function, name ? TEXT("VMGuestLib_%s", name) : NULL);
}

static int load_guestlib(struct guestlib *library, const char *path)
{
    void *file =
        library_open((const char *[]){path ? path : "libvmGuestLib.so", path ? NULL : "libguestlib.so.0", NULL});
    guestlib_handle handle;

    if (!file || !find(file, &library->open, "OpenHandle") || !find(file, &library->close, "CloseHandle") ||
        !find(file, &library->update, "UpdateInfo") || !find(file, &library->get_session, "GetSessionId"))
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "cannot load VMware's guest library (%s); install the package open-vm-tools, or set "
                            "PAPI_VMWARE_LIB to the library's path",
                            dlerror());
    for (int event = 0; event < STATISTICS; event++) {
        find(file, &library->get32[event], events[event].get32);
        find(file, &library->get64[event], events[event].get64);
    }
    /* Opening only checks for a virtual machine: it takes an update to learn whether the host answers. */
    unsigned error = library->open(&handle);
    if (error == GUESTLIB_SUCCESS) {
        error = library->update(handle);
        library->close(handle);
    }
    return translate(error, "statistics");
}

static void add_events(struct table *table, int first, int end)
{
    for (int i = first; i < end; i++)
        table_add(table, (struct table_entry){.name = events[i].name,
                                              .description = events[i].description,
                                              .unit = events[i].unit,
                                              .kind = events[i].kind,
                                              .field = i});
}

static int discover(struct table *table)
{
    const char *path = setting_of_path("PAPI_VMWARE_LIB");
    char hypervisor[PAPI_MAX_STR_LEN];

    /* Elsewhere the library's own check for VMware may swap the program's signal handlers. */
    if (!path && machine_hypervisor(hypervisor) != HYPERVISOR_VMWARE)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP, "not a VMware guest");
    table->library = calloc(1, sizeof(struct guestlib));
    if (!table->library)
        return fail_no_memory();
    int status = load_guestlib(table->library, path);
    if (status == PAPI_OK)
        add_events(table, 0, STATISTICS);
    else
        snprintf(table->lacking, sizeof table->lacking, "%s", error_text());
    if (!setting_is_on("PAPI_VMWARE_PSEUDOPERFORMANCE") || !setting_of_path("PAPI_VMWARE_PSEUDOPERFORMANCE"))
        table->hint = "papi_native_avail lists them, and PAPI_VMWARE_PSEUDOPERFORMANCE=1 adds the pseudo-counters";
    else if (pseudo_counters_work())
        add_events(table, STATISTICS, EVENTS);
    else
        strcpy(table->lacking, "the host has the pseudo-counters off; set monitor_control.pseudo_perfctr = \"TRUE\" in "
                               "the virtual machine's configuration");
    return table->count ? PAPI_OK : status;
}

static int open_set(struct table_set *set)
{
    const struct guestlib *library = set->table->library;
    struct connection *connection = set->handle = calloc(1, sizeof *connection);

    if (!connection)
        return fail_no_memory();
    for (int i = 0; i < set->count; i++)
        if (set->cells[i].entry->field < STATISTICS)
            return translate(library->open(&connection->handle), "statistics");
    return PAPI_OK;
}

static void close_set(struct table_set *set)
{
    const struct guestlib *library = set->table->library;
    struct connection *connection = set->handle;

    if (connection && connection->handle)
        library->close(connection->handle);
    free(connection);
}

static int get_statistic(const struct guestlib *library, guestlib_handle handle, int event, uint64_t *value)
{
    unsigned error = GUESTLIB_NOT_AVAILABLE;
    uint32_t narrow = 0;

    if (!library->get64[event] && !library->get32[event])
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOEVNT,
                            "this version of VMware's guest library lacks %s; update open-vm-tools",
                            events[event].name);
    if (library->get64[event])
        error = library->get64[event](handle, value);
    if (error != GUESTLIB_SUCCESS && library->get32[event]) {
        error = library->get32[event](handle, &narrow);
        *value = narrow;
    }
    return translate(error, events[event].name);
}

static int sample(struct table_set *set)
{
    const struct guestlib *library = set->table->library;
    struct connection *connection = set->handle;
    uint64_t before = connection->session;
    int status = connection->handle ? translate(library->update(connection->handle), "statistics") : PAPI_OK;

    if (status == PAPI_OK && connection->handle)
        status = translate(library->get_session(connection->handle, &connection->session), "a session id");
    for (struct cell *cell = set->cells; cell < set->cells + set->count && status == PAPI_OK; cell++) {
        int event = cell->entry->field;

        cell->restarted = connection->session != before;
        if (event < STATISTICS)
            cell->status = get_statistic(library, connection->handle, event, &cell->raw);
        else
            cell->raw = pseudo_counter(event - STATISTICS);
    }
    return status;
}

static bool claims(const char *name)
{
    for (int event = 0; event < EVENTS; event++)
        if (ascii_equal(name, events[event].name))
            return true;
    return false;
}

static const struct table_driver driver = {.component = "vmware",
                                           .scope = PAPIX_SCOPE_NODE,
                                           .discover = discover,
                                           .open = open_set,
                                           .sample = sample,
                                           .close = close_set};

const struct component vmware_component = {
    .name = "vmware",
    .description = "A VMware host's statistics for this virtual machine",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
