/* The sysdetect component has no events. Programs look for it before they use the device calls, which always work. */
#include "components/table_common/table.h"

static int discover(struct table *table)
{
    table->hint = "it has none, and only stands for PAPI_enum_dev_type and the other device calls";
    return PAPI_OK;
}

static const struct table_driver driver = {.component = "sysdetect", .scope = PAPIX_SCOPE_NODE, .discover = discover};

const struct component sysdetect_component = {
    .name = "sysdetect",
    .description = "The machine's devices, as papi_hardware_avail shows them",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims_nothing,
};
