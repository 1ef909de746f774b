/* The test that papi_validate makes: each available preset against its workloads and controls. A count that is only
 * outside its margin is no failure, and no pass either. */
#include <stdio.h>
#include <stdlib.h>

#include "papi_ext.h"
#include "support/abilities.h"
#include "validation_tests/validate.h"

static void print_verdict(const struct result *result)
{
    const char *word = result->verdict == PASSED ? "PASS" : result->verdict == FAILED ? "FAIL" : "SKIP";

    printf("%s presets/%s", word, result->name);
    if (result->check)
        printf("_on_%s", workloads[result->check->workload].name);
    if (result->verdict != PASSED && result->counted)
        printf(": %s%lld, but %s", result->verdict == DOUBTFUL ? "doubtful: it read " : "it read ", result->measured,
               result->reason);
    else if (result->verdict != PASSED)
        printf(": %s", result->reason);
    putchar('\n');
}

int main(void)
{
    const char *obstacle = why_kernel_cannot(CAN_COUNT_HARDWARE);
    struct validation validation = {0};
    bool failed = false;

    if (obstacle) {
        printf("SKIP presets/all: %s\n", obstacle);
        return EXIT_SUCCESS;
    }
    stay_on_this_cpu();
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_query_event(PAPI_TOT_INS) != PAPI_OK) {
        printf("FAIL presets/all: the kernel counts instructions, but: %s\n", PAPIX_last_error());
        return EXIT_FAILURE;
    }
    want_available_presets(&validation);
    if (!validate(&validation, NULL))
        return EXIT_FAILURE;
    for (int i = 0; i < validation.count; i++) {
        print_verdict(&validation.results[i]);
        failed |= validation.results[i].verdict == FAILED;
    }
    free(validation.results);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
