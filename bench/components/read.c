/* The cost of a read of the first event of each component beyond the cores', in any PAPI that has it. */
#include <dlfcn.h>
#include <papi.h>

#include "bench/measure.h"

/* With the libsde that lies beside this PAPI, if there is one. */
static void register_counter(void)
{
    static long long variable;
    void *sde = dlopen("libsde.so.1", RTLD_NOW | RTLD_GLOBAL);

    if (!sde)
        return;
    void *(*init)(const char *) = dlsym(sde, "papi_sde_init");
    int (*offer)(void *, const char *, int, int, void *) = dlsym(sde, "papi_sde_register_counter");
    MUST(offer(init("bench"), "variable", 0, 0, &variable));
}

int main(void)
{
    register_counter();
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
