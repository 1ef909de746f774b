/* papi_stat's lists of events: as the value of -e, and as a file of either form. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "os/error.h"
#include "utils/papi_stat/event_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct event_list list, again;

/* A refusal has its reason, and a name that was taken is one name when it is given again. */
static void check_outcome(int status)
{
    if (status != PAPI_OK && !*error_text())
        abort();
    for (int i = 0; i < list.count; i++) {
        const char *name = list.events[i].name;

        if (event_list_add(&again, name, strlen(name), (struct origin){0}) != PAPI_OK || again.count != 1 ||
            strcmp(again.events[0].name, name) != 0)
            abort();
        event_list_clear(&again);
    }
    event_list_clear(&list);
    error_clear();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;

    check_outcome(event_list_add(&list, text, strnlen(text, size), (struct origin){0}));
    check_outcome(config_parse(&list, text, size, "events"));
    return 0;
}
