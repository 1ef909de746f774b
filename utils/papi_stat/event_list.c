#include "utils/papi_stat/event_list.h"

#include <stdlib.h>
#include <string.h>

#include "os/error.h"

static bool is_separator(char character)
{
    return strchr(",; \t\r\n\"'", character) != NULL;
}

static int add_name(struct event_list *list, const char *text, size_t length, struct origin origin)
{
    if (length >= PAPI_HUGE_STR_LEN)
        return fail(PAPI_EINVAL, "the name '%.20s...' is longer than %d bytes", text, PAPI_HUGE_STR_LEN - 1);
    if (list->count == MAX_EVENTS)
        return fail(PAPI_EINVAL, "more than %d events; count them in several runs", MAX_EVENTS);
    char *name = strndup(text, length);
    if (!name)
        return fail_no_memory();
    list->events[list->count++] = (struct wanted_event){name, origin};
    return PAPI_OK;
}

int event_list_add(struct event_list *list, const char *text, size_t length, struct origin origin)
{
    for (size_t start = 0, end; start < length; start = end + 1) {
        bool in_terms = false;

        for (end = start; end < length && (in_terms || !is_separator(text[end])); end++)
            in_terms ^= text[end] == '/';
        if (in_terms)
            return fail(PAPI_EINVAL, "a closing '/' is missing in '%.*s'", (int)(end - start), text + start);
        int status = end > start ? add_name(list, text + start, end - start, origin) : PAPI_OK;
        if (status != PAPI_OK)
            return status;
    }
    return PAPI_OK;
}

void event_list_clear(struct event_list *list)
{
    while (list->count)
        free(list->events[--list->count].name);
    list->domain = 0;
}
