/* The vmware component: what a VMware host says about this virtual machine. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/component.h"
#include "components/vmware/counters.h"
#include "components/vmware/events.h"
#include "components/vmware/guestlib.h"
#include "components/vmware/pseudo.h"
#include "os/ascii.h"
#include "os/files.h"
#include "os/machine.h"

/* The statistics and the pseudo-counters each work without the other. */
static struct {
    int library_status;
    char library_reason[ERROR_SIZE];
    bool pseudo_wanted;
    bool pseudo_work;
} sources;

static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);

    return value && *value && strcmp(value, "0") != 0 ? value : NULL;
}

static int check_source(int event)
{
    if (event < VMWARE_STATISTICS)
        return sources.library_status == PAPI_OK ? PAPI_OK : fail(sources.library_status, "%s", sources.library_reason);
    if (!sources.pseudo_wanted)
        return fail(PAPI_ENOEVNT, "VMware's pseudo-counters are off by default; set PAPI_VMWARE_PSEUDOPERFORMANCE=1");
    if (!sources.pseudo_work)
        return fail(PAPI_ENOEVNT, "the host has the pseudo-counters off; set monitor_control.pseudo_perfctr = \"TRUE\" "
                                  "in the virtual machine's configuration");
    return PAPI_OK;
}

static int listed_events(void)
{
    return sources.pseudo_wanted ? VMWARE_EVENTS : VMWARE_STATISTICS;
}

static int init(PAPI_component_info_t *info)
{
    const char *path = setting("PAPI_VMWARE_LIB");
    char hypervisor[PAPI_MAX_STR_LEN];
    unsigned mark = files_mark();

    /* Elsewhere the library's own check for VMware may swap the program's signal handlers. */
    if (!path && machine_hypervisor(hypervisor) != HYPERVISOR_VMWARE)
        return files_confirm(mark, fail(PAPI_ENOSUPP, "not a VMware guest"));
    sources.pseudo_wanted = setting("PAPI_VMWARE_PSEUDOPERFORMANCE");
    sources.pseudo_work = sources.pseudo_wanted && pseudo_counters_work();
    sources.library_status = guestlib_load(path);
    if (sources.library_status != PAPI_OK && !sources.pseudo_work)
        return sources.library_status;
    snprintf(sources.library_reason, sizeof sources.library_reason, "%s", error_text());
    if (check_source(0) != PAPI_OK || check_source(listed_events() - 1) != PAPI_OK) {
        info->partially_disabled = 1;
        snprintf(info->partially_disabled_reason, sizeof info->partially_disabled_reason, "%s", error_text());
    }
    info->num_native_events = info->num_cntrs = info->num_mpx_cntrs = listed_events();
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = info->available_granularities = PAPI_GRN_SYS_CPU;
    return PAPI_OK;
}

static int next(struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    int event = step == WALK_FIRST ? 0 : cursor->event + 1;

    if (step == WALK_NEXT_MASK || event >= listed_events())
        return PAPI_ENOEVNT;
    cursor->event = event;
    snprintf(name, NAME_SIZE, "vmware:::%s", vmware_events[event].name);
    return PAPI_OK;
}

static int find_event(const char *name)
{
    for (int event = 0; event < VMWARE_EVENTS; event++)
        if (ascii_equal(name, vmware_events[event].name))
            return event;
    return fail(PAPI_ENOEVNT, "the vmware component has no event '%s'; papi_native_avail lists them", name);
}

static bool claims(const char *name)
{
    return find_event(name) >= 0;
}

static int lookup(const char *name, struct cursor *cursor)
{
    *cursor = (struct cursor){.event = find_event(name)};
    return cursor->event < 0 ? PAPI_ENOEVNT : PAPI_OK;
}

static int describe(const char *name, PAPI_event_info_t *info)
{
    int index = find_event(name);

    if (index < 0)
        return index;
    const struct vmware_event *event = &vmware_events[index];
    snprintf(info->short_descr, sizeof info->short_descr, "%s", event->description);
    snprintf(info->long_descr, sizeof info->long_descr, "%s", event->description);
    snprintf(info->units, sizeof info->units, "%s", event->units);
    info->value_type = event->difference ? PAPI_VALUETYPE_RUNNING_SUM : PAPI_VALUETYPE_ABSOLUTE;
    info->timescope = event->difference ? PAPI_TIMESCOPE_SINCE_START : PAPI_TIMESCOPE_POINT;
    return PAPI_OK;
}

static int open_request(const struct request *request, struct counters **counters)
{
    int events[MAX_NATIVES];

    if (request->scope.domain_chosen && request->scope.domain != PAPI_DOM_ALL)
        return fail(PAPI_ENOSUPP, "vmware events describe the whole virtual machine; leave the domain at PAPI_DOM_ALL");
    for (int i = 0; i < request->count; i++) {
        events[i] = find_event(request->natives[i].name);
        int status = events[i] < 0 ? events[i] : check_source(events[i]);
        if (status != PAPI_OK)
            return status;
    }
    return vmware_open(events, request->count, counters);
}

const struct component vmware_component = {
    .name = "vmware",
    .short_name = "vmware",
    .description = "A VMware host's statistics for this virtual machine",
    .init = init,
    .shutdown = guestlib_unload,
    .next = next,
    .claims = claims,
    .lookup = lookup,
    .describe = describe,
    .open = open_request,
    .close = vmware_close,
    .coverage = vmware_coverage,
};
