#include "utils/common/events.h"

#include <string.h>

#include "papi_ext.h"
#include "utils/common/command.h"
#include "values/reading.h"

static bool stepped(int status)
{
    if (status == PAPI_ENOMEM)
        library_die(status, "cannot list the events");
    return status == PAPI_OK;
}

bool next_defined(int *code)
{
    if (*code == 0) {
        *code = PAPI_PRESET_MASK;
        return stepped(PAPI_enum_event(code, PAPI_ENUM_FIRST));
    }
    if (stepped(PAPI_enum_event(code, PAPI_ENUM_EVENTS)))
        return true;
    if (IS_USER_DEFINED(*code))
        return false;
    *code = PAPI_UE_MASK;
    return stepped(PAPI_enum_event(code, PAPI_ENUM_FIRST));
}

bool next_native(int *code, int component)
{
    if (*code != 0)
        return stepped(PAPI_enum_cmp_event(code, PAPI_ENUM_EVENTS, component));
    *code = PAPI_NATIVE_MASK;
    return stepped(PAPI_enum_cmp_event(code, PAPI_ENUM_FIRST, component));
}

bool next_mask(int *code)
{
    return stepped(PAPI_enum_cmp_event(code, PAPI_NTV_ENUM_UMASKS, PAPI_get_event_component(*code)));
}

int event_named(const char *name)
{
    int code;
    int status = PAPI_event_name_to_code(name, &code);

    if (status != PAPI_OK)
        die("%s", library_reason(status));
    return code;
}

void describe_event(int code, PAPI_event_info_t *info)
{
    library_check(PAPI_get_event_info(code, info), "describe an event");
}

const PAPI_component_info_t *describe_component(int component)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(component);

    if (!info)
        library_die(PAPI_ENOCMP, "cannot describe component %d", component);
    if (info->disabled != PAPI_EDELAY_INIT)
        return info;
    next_native(&(int){0}, component);
    return PAPI_get_component_info(component);
}

int set_of_events(char *const *names, int count)
{
    int set = PAPI_NULL;

    library_check(PAPI_create_eventset(&set), "create an event set");
    for (int i = 0; i < count; i++) {
        int status = PAPI_add_named_event(set, names[i]);

        if (status != PAPI_OK)
            library_die(status, "cannot count %s", names[i]);
    }
    return set;
}

bool event_fits(int set, int code)
{
    if (set == PAPI_NULL)
        return PAPI_query_event(code) == PAPI_OK;
    if (PAPI_add_event(set, code) != PAPI_OK)
        return false;
    library_check(PAPI_remove_event(set, code), "remove an event");
    return true;
}

bool native_fits(int set, int code)
{
    do {
        if (event_fits(set, code))
            return true;
    } while (next_mask(&code));
    return false;
}

const char *mask_name(const PAPI_event_info_t *event, const PAPI_event_info_t *mask)
{
    size_t length = strlen(event->symbol);

    return strncmp(mask->symbol, event->symbol, length) == 0 ? mask->symbol + length : mask->symbol;
}

const char *mask_description(const PAPI_event_info_t *mask)
{
    const char *own = strstr(mask->long_descr, "masks:");

    return own ? own + strlen("masks:") : mask->long_descr;
}

bool is_derived(const PAPI_event_info_t *info)
{
    return info->count > 0 && strcmp(info->derived, "NOT_DERIVED") != 0;
}

int term_count(const PAPI_event_info_t *info)
{
    return info->count < PAPI_MAX_INFO_TERMS ? (int)info->count : PAPI_MAX_INFO_TERMS;
}

#ifdef HAVE_JANSSON
json_t *with_event_type(json_t *event, const PAPI_event_info_t *info)
{
    PAPIX_description_t type = {.size = sizeof type};
    int code = (int)info->event_code;
    bool known = (IS_NATIVE(code) || info->count > 0) && PAPIX_describe_event(code, &type) == PAPI_OK;

    json_put(event, "kind", json_text(known ? kind_name(type.kind) : NULL));
    json_put(event, "scope", json_text(known ? scope_name(type.scope) : NULL));
    json_put(event, "units", json_text(info->units));
    return event;
}
#endif

void print_preset_heading(bool with_availability)
{
    printf("    Name        Code    %sDeriv Description (Note)\n", with_availability ? "Avail " : "");
}

void print_preset_row(const PAPI_event_info_t *info, bool with_availability)
{
    printf("%-12s %#x  ", info->symbol, info->event_code);
    if (with_availability)
        printf("%-6s", info->count ? "Yes" : "No");
    printf("%-5s%s", is_derived(info) ? "Yes" : "No", info->long_descr);
    if (*info->note)
        printf(" (%s)", info->note);
    putchar('\n');
}
