/* The C calls alone, for regions.py to time in its own process. */
#include <papi.h>

__attribute__((visibility("default"))) void begin_and_end(int times)
{
    while (times-- > 0) {
        PAPI_hl_region_begin("work");
        PAPI_hl_region_end("work");
    }
}
