/* The test that papi_validate makes: each available preset against the workloads made for it. */
#include <stdio.h>
#include <stdlib.h>

#include "papi_ext.h"
#include "validation_tests/validate.h"

static void print_verdict(const struct result *result)
{
    static const char *const words[] = {[PASSED] = "PASS", [FAILED] = "FAIL", [NOT_CHECKED] = "SKIP"};
    char name[PAPI_MAX_STR_LEN] = "";

    PAPI_event_code_to_name(result->preset, name);
    if (result->verdict == FAILED && result->counted)
        printf("    %s read %lld\n", name, result->measured);
    printf("%s presets/%s%s%s%s%s\n", words[result->verdict], name, result->workload ? "_on_" : "",
           result->workload ? result->workload : "", result->reason[0] ? ": " : "", result->reason);
}

int main(void)
{
    struct validation validation = {0};
    bool failed = false;

    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
        printf("FAIL presets/init: %s\n", PAPIX_last_error());
        return EXIT_FAILURE;
    }
    /* Without any, this one's verdict says why. */
    if (want_available_presets(&validation) == 0)
        validation.wanted[PAPI_TOT_INS & PAPI_PRESET_AND_MASK] = true;
    if (!validate(&validation, NULL))
        return EXIT_FAILURE;
    for (int i = 0; i < validation.count; i++) {
        print_verdict(&validation.results[i]);
        failed |= validation.results[i].verdict == FAILED;
    }
    free(validation.results);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
