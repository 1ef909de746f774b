/* The cost of a read of the first event of each component beyond the cores', in any PAPI that has it. */
#include <papi.h>

#include "bench/measure.h"

int main(void)
{
    MUST(PAPI_library_init(PAPI_VER_CURRENT));
    for (int component = 1; component < PAPI_num_components(); component++) {
        int code = PAPI_NATIVE_MASK, set = PAPI_NULL;
        long long value;

        MUST(PAPI_create_eventset(&set));
        if (PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component) != PAPI_OK || PAPI_add_event(set, code) != PAPI_OK)
            continue;
        MUST(PAPI_start(set));
        MEASURE(PAPI_get_component_info(component)->name, MUST(PAPI_read(set, &value)));
        MUST(PAPI_stop(set, &value));
    }
    return 0;
}
