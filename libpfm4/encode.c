/* From a name in libpfm4's tables to the kernel's attr, or to the reason why not. */
#include <string.h>

#include "os/perf_abi.h" /* before libpfm4's copy of the kernel's header */

#include <perfmon/pfmlib_perf_event.h>

#include "libpfm4/adapter.h"
#include "libpfm4/events.h"
#include "os/ascii.h"
#include "os/nearest.h"

static void append_masks(int event)
{
    pfm_event_attr_info_t mask;
    int listed = 0;

    for (int position = 0; event_mask(event, &position, &mask); position++) {
        if (strlen(error_text()) > ERROR_SIZE * 3 / 4) {
            error_append(" and more, which papi_native_avail -e lists");
            return;
        }
        error_append("%s%s", listed++ ? ", " : "; the unit masks to choose from are ", mask.name);
    }
}

/* Whether the event has this unit mask or modifier; if not, nearest holds those like it. */
static bool has_attribute(int event, const char *token, size_t length, struct nearest *nearest)
{
    const char *equals = memchr(token, '=', length);
    size_t name_length = equals ? (size_t)(equals - token) : length;

    nearest_begin(nearest, token, name_length);
    for (int position = 0;; position++) {
        pfm_event_attr_info_t attribute = {.size = sizeof attribute};

        if (pfm_get_event_attr_info(event, position, PFM_OS_PERF_EVENT_EXT, &attribute) != PFM_SUCCESS)
            return false;
        if (ascii_spells(token, name_length, attribute.name))
            return true;
        nearest_offer(nearest, attribute.name, attribute.name);
    }
}

static int explain(const char *name, int error)
{
    const char *attributes, *token;
    int event = event_index(name, &attributes);
    struct nearest nearest;

    if (error == PFM_ERR_NOMEM)
        return fail_no_memory();
    if (error == PFM_ERR_NOTSUPP || error == PFM_ERR_NOTFOUND)
        return fail_because(
            PAPIX_CAUSE_NO_DEVICE, PAPI_ENOEVNT,
            "libpfm4 knows %s, but the kernel has no PMU for it; papi_native_avail -c shows what can be counted", name);
    for (size_t length; error == PFM_ERR_ATTR && (length = next_attribute(&attributes, &token));) {
        if (has_attribute(event, token, length, &nearest))
            continue;
        error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "%s: the event has no unit mask or modifier '%.*s'", name,
                          (int)length, token);
        if (!nearest_suggest(&nearest))
            append_masks(event);
        return PAPI_ENOEVNT;
    }
    if (error == PFM_ERR_UMASK)
        error_set_because(PAPIX_CAUSE_BAD_USE, "%s needs a unit mask after a colon", name);
    else
        error_set_because(PAPIX_CAUSE_BAD_USE, "%s: %s", name, pfm_strerror(error));
    append_masks(event);
    return PAPI_EATTR;
}

/* libpfm4 4.13 gives these unit masks the event code 0 of TOPDOWN:SLOTS, with which they count something else. */
static void mend_topdown(const char *name, struct perf_event_attr *attr)
{
    enum { TOPDOWN_EVENT = 0xa4, CODE_OR_METRIC = 0x80ff };
    static const char *const masks[] = {"BACKEND_BOUND_SLOTS", "BAD_SPEC_SLOTS", "BR_MISPREDICT_SLOTS",
                                        "MEMORY_BOUND_SLOTS"};
    const char *token;

    for (size_t length; !(attr->config & CODE_OR_METRIC) && (length = next_attribute(&name, &token));)
        for (size_t i = 0; i < sizeof masks / sizeof *masks; i++)
            if (ascii_spells(token, length, masks[i]))
                attr->config |= TOPDOWN_EVENT;
}

int table_encode(const char *name, struct perf_event_attr *attr)
{
    /* A newer libpfm4 may know a longer attr than its header here does. */
    union {
        struct perf_event_attr theirs;
        struct perf_event_attr ours;
    } encoded;
    pfm_perf_encode_arg_t request = {.attr = &encoded.theirs, .size = sizeof request};

    memset(&encoded, 0, sizeof encoded);
    encoded.theirs.size = sizeof encoded.theirs;
    locale_t programs = use_plain_locale();
    int error = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &request);
    uselocale(programs);
    if (error != PFM_SUCCESS)
        return explain(name, error);
    *attr = encoded.ours;
    mend_topdown(name, attr);
    return PAPI_OK;
}
