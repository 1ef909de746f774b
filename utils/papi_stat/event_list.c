#include "utils/papi_stat/event_list.h"

#include <stdlib.h>
#include <string.h>

#include "definitions/text_file.h"
#include "os/error.h"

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
    struct span rest = {text, text + length}, name;
    int status;

    while ((status = event_list_take(&rest, &name)) > 0)
        if ((status = add_name(list, name.start, span_length(name), origin)) != PAPI_OK)
            break;
    return status;
}

void event_list_clear(struct event_list *list)
{
    while (list->count)
        free(list->events[--list->count].name);
    list->domain = 0;
}
