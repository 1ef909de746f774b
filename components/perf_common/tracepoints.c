#include "components/perf_common/tracepoints.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "components/perf_common/pmu.h"
#include "libpfm4/adapter.h"
#include "os/ascii.h"
#include "os/kernel.h"
#include "os/nearest.h"

#define PREFIX "perf::"

static const char *const roots[] = {"/sys/kernel/tracing/events", "/sys/kernel/debug/tracing/events"};

static struct {
    const char *root; /* NULL until one can be read */
    bool forbidden;
    struct names subsystems;
    int listed; /* one more than the subsystem whose tracepoints follow */
    struct names tracepoints;
} tracefs;

void tracepoints_forget(void)
{
    names_free(&tracefs.subsystems);
    names_free(&tracefs.tracepoints);
    memset(&tracefs, 0, sizeof tracefs);
}

/* These files stand among the folders. */
static bool is_folder(const char *name)
{
    return strcmp(name, "enable") != 0 && strcmp(name, "filter") != 0 && strncmp(name, "header_", 7) != 0;
}

static bool stop_at_once(const char *name, void *context)
{
    (void)name, (void)context;
    return false;
}

static bool find_tracefs(void)
{
    for (size_t i = 0; i < sizeof roots / sizeof *roots && !tracefs.root; i++) {
        long error = files_note(kernel_list_folder(roots[i], stop_at_once, NULL));

        tracefs.forbidden |= error == -EACCES;
        if (!error && names_list_some(roots[i], is_folder, &tracefs.subsystems) == PAPI_OK)
            tracefs.root = roots[i];
    }
    return tracefs.root;
}

static const struct names *tracepoints_of(int subsystem)
{
    char folder[NAME_SIZE];

    if (tracefs.listed != subsystem + 1) {
        snprintf(folder, sizeof folder, "%s/%s", tracefs.root, tracefs.subsystems.items[subsystem]);
        names_free(&tracefs.tracepoints);
        tracefs.listed = names_list_some(folder, is_folder, &tracefs.tracepoints) == PAPI_OK ? subsystem + 1 : 0;
    }
    return &tracefs.tracepoints;
}

static const char *without_prefix(const char *name)
{
    return ascii_spells(name, strlen(PREFIX), PREFIX) ? name + strlen(PREFIX) : name;
}

/* Subsystems are in lower case, unlike libpfm4's events. */
static int explain_no_tracefs(const char *name, const char *subsystem, size_t length)
{
    if (subsystem[length] != ':' || subsystem[length + 1] == ':' ||
        strspn(subsystem, "abcdefghijklmnopqrstuvwxyz0123456789_") != length)
        return fail_unknown_name();
    if (tracefs.forbidden)
        return fail_because(PAPIX_CAUSE_FORBIDDEN, PAPI_ENOEVNT,
                            "there is no event %s, unless it is a tracepoint, which this user may not list; run 'sudo "
                            "mount -o remount,mode=755 /sys/kernel/tracing', or count as root",
                            name);
    return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                        "there is no event %s; if it is a tracepoint, run 'sudo mount -t tracefs none "
                        "/sys/kernel/tracing'",
                        name);
}

static int refuse_tracepoint(const char *name, const char *wanted, const struct names *tracepoints)
{
    struct nearest nearest;

    nearest_begin(&nearest, wanted, strlen(wanted));
    for (int i = 0; i < tracepoints->count; i++)
        nearest_offer(&nearest, tracepoints->items[i], tracepoints->items[i]);
    error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "%s: the subsystem has no tracepoint '%s'", name, wanted);
    if (!nearest_suggest(&nearest))
        error_append("; papi_native_avail lists those that it has");
    return PAPI_ENOEVNT;
}

int tracepoint_encode(const char *name, struct perf_event_attr *attr, struct cursor *cursor)
{
    const char *subsystem = without_prefix(name);
    size_t length = strcspn(subsystem, ":.");
    const char *wanted = subsystem + length + (subsystem[length] != '\0');
    long long id;

    if (!*wanted)
        return fail_unknown_name();
    if (!find_tracefs())
        return explain_no_tracefs(name, subsystem, length);
    cursor->event = names_find(&tracefs.subsystems, subsystem, length);
    if (cursor->event < 0)
        return fail_unknown_name();
    const struct names *tracepoints = tracepoints_of(cursor->event);
    cursor->mask = names_find(tracepoints, wanted, strlen(wanted));
    if (cursor->mask < 0)
        return refuse_tracepoint(name, wanted, tracepoints);
    if (!file_number(&id, "%s/%s/%s/id", tracefs.root, tracefs.subsystems.items[cursor->event],
                     tracepoints->items[cursor->mask]))
        return fail_because(PAPIX_CAUSE_FORBIDDEN, PAPI_EPERM,
                            "cannot read the id of the tracepoint %s in %s; count as root, or join the group that "
                            "tracefs is mounted for",
                            name, tracefs.root);
    *attr = (struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT, .config = (uint64_t)id};
    return PAPI_OK;
}

bool tracepoint_next_subsystem(struct cursor *cursor)
{
    char name[NAME_SIZE];
    struct cursor in_tables;
    enum table_role role;

    cursor->mask = -1;
    while (find_tracefs() && ++cursor->event < tracefs.subsystems.count) {
        tracepoint_name(cursor, name);
        if (!table_find(name, &role, &in_tables))
            return true;
    }
    return false;
}

bool tracepoint_next(struct cursor *cursor)
{
    return ++cursor->mask < tracepoints_of(cursor->event)->count;
}

void tracepoint_name(const struct cursor *cursor, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, PREFIX "%s%s%s", tracefs.subsystems.items[cursor->event], cursor->mask < 0 ? "" : ":",
             cursor->mask < 0 ? "" : tracepoints_of(cursor->event)->items[cursor->mask]);
}

bool tracepoint_describe(const char *name, PAPI_event_info_t *info)
{
    const char *subsystem = without_prefix(name);
    size_t length = strcspn(subsystem, ":.");

    if (names_find(&tracefs.subsystems, subsystem, length) < 0)
        return false;
    snprintf(info->long_descr, sizeof info->long_descr, "tracepoint%s%s", subsystem[length] ? ", masks" : "",
             subsystem + length);
    return true;
}
