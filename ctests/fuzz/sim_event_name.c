/* Any text as an event's name, on a scripted server. A query and an add must agree, a refusal must have a reason, and
 * a name must come back from its code. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "papi_ext.h"
#include "sim/kernel/sim.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    if (!getenv("SIM_MACHINE"))
        sim_boot("server");
    return 0;
}

static void check_code(int code)
{
    static PAPI_event_info_t info;
    int again;

    if (PAPI_get_event_info(code, &info) == PAPI_OK && PAPI_event_name_to_code(info.symbol, &again) == PAPI_OK)
        assert(again == code);
    PAPI_enum_event(&code, PAPI_ENUM_EVENTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *name = strndup((const char *)data, size);
    int set = PAPI_NULL, code;
    long long value;

    if (!name || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&set) != PAPI_OK)
        abort();
    int queried = PAPI_query_named_event(name), added = PAPI_add_named_event(set, name);
    assert((queried == PAPI_OK) == (added == PAPI_OK));
    assert(added == PAPI_OK || *PAPIX_last_error());
    if (added == PAPI_OK && (PAPI_start(set) != PAPI_OK || PAPI_stop(set, &value) != PAPI_OK))
        abort();
    if (PAPI_event_name_to_code(name, &code) == PAPI_OK)
        check_code(code);
    PAPI_shutdown();
    assert(sim.descriptors == 0);
    free(name);
    return 0;
}
