#include "components/perf_common/tracepoints.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "components/perf_common/pmu.h"
#include "os/ascii.h"
#include "os/kernel.h"
#include "os/nearest.h"

#define PREFIX "perf::"

static bool stop_at_once(const char *name, void *context)
{
    (void)name, (void)context;
    return false;
}

/* Gives NULL if none can be read, and then whether that is for want of permission. */
static const char *find_tracefs(bool *forbidden)
{
    static const char *const roots[] = {"/sys/kernel/tracing/events", "/sys/kernel/debug/tracing/events"};

    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        long error = files_note(kernel_list_folder(roots[i], stop_at_once, NULL));

        if (!error)
            return roots[i];
        *forbidden |= error == -EACCES;
    }
    return NULL;
}

/* Subsystems are in lower case, unlike libpfm4's events. */
static int explain_no_tracefs(const char *name, const char *subsystem, size_t length, bool forbidden)
{
    if (subsystem[length] != ':' || subsystem[length + 1] == ':' ||
        strspn(subsystem, "abcdefghijklmnopqrstuvwxyz0123456789_") != length)
        return fail_unknown_name();
    if (forbidden)
        return fail_because(PAPIX_CAUSE_FORBIDDEN, PAPI_ENOEVNT,
                            "there is no event %s, unless it is a tracepoint, which this user may not list; count as "
                            "root, or join the group that tracefs is mounted for",
                            name);
    return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                        "there is no event %s; if it is a tracepoint, run 'sudo mount -t tracefs none "
                        "/sys/kernel/tracing'",
                        name);
}

/* Adds to the path the entry of that folder which spells the word in any case. If none does, nearest may hold one. */
static int descend(char path[NAME_SIZE], const char *word, size_t length, struct nearest *nearest)
{
    struct names entries;
    int status = names_list(path, &entries), found = names_find(&entries, word, length);

    nearest_begin(nearest, word, length);
    for (int i = 0; i < entries.count && found < 0; i++)
        nearest_offer(nearest, entries.items[i], entries.items[i]);
    if (found >= 0)
        snprintf(path + strlen(path), NAME_SIZE - strlen(path), "/%s", entries.items[found]);
    names_free(&entries);
    return status == PAPI_OK && found < 0 ? fail_unknown_name() : status;
}

int tracepoint_encode(const char *name, struct perf_event_attr *attr)
{
    const char *subsystem = ascii_spells(name, strlen(PREFIX), PREFIX) ? name + strlen(PREFIX) : name;
    size_t length = strcspn(subsystem, ":.");
    const char *tracepoint = subsystem + length + (subsystem[length] != '\0'), *root;
    char path[NAME_SIZE];
    struct nearest nearest;
    bool forbidden = false;
    long long id;

    if (!*tracepoint)
        return fail_unknown_name();
    if (!(root = find_tracefs(&forbidden)))
        return explain_no_tracefs(name, subsystem, length, forbidden);
    snprintf(path, sizeof path, "%s", root);
    int status = descend(path, subsystem, length, &nearest);
    if (status != PAPI_OK)
        return status;
    status = descend(path, tracepoint, strlen(tracepoint), &nearest);
    if (status == PAPI_ENOEVNT) {
        error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "%s: the subsystem has no tracepoint '%s'", name, tracepoint);
        if (!nearest_suggest(&nearest))
            error_append("; %s lists those that it has", path);
    }
    if (status != PAPI_OK)
        return status;
    if (!file_number(&id, "%s/id", path))
        return fail_because(PAPIX_CAUSE_FORBIDDEN, PAPI_EPERM,
                            "cannot read %s/id; count as root, or join the group that tracefs is mounted for", path);
    *attr = (struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT, .config = (uint64_t)id};
    return PAPI_OK;
}
