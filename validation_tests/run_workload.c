/* For checking the workloads themselves, without counters.
 *
 *   run_workload         lists them
 *   run_workload NAME    runs one in measured_run, and prints each preset with the count that it should read
 *
 * Exits with 77, and the reason, if it cannot run here. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "papi.h"
#include "validation_tests/workloads.h"

enum { EXIT_SKIP = 77 };

static void measured_run(loop_function *loop, struct arena *arena)
{
    loop(ROUNDS, arena);
    arena->position = 0; /* so that the call above is no tail call, which would leave this function */
}

static int run(const struct workload *workload)
{
    void (*volatile never_inlined)(loop_function *, struct arena *) = measured_run;
    loop_function *loop;
    struct arena arena;
    const char *obstacle = workload_prepare(workload, &arena, &loop);

    if (obstacle) {
        puts(obstacle);
        return EXIT_SKIP;
    }
    never_inlined(loop, &arena);
    arena_close(&arena);
    for (const struct expectation *expectation = workload->expectations; expectation->preset; expectation++) {
        char name[PAPI_MAX_STR_LEN];

        if (PAPI_event_code_to_name(expectation->preset, name) != PAPI_OK)
            return EXIT_FAILURE;
        printf("%s %lld\n", name, bounds_of(expectation, 0).expected);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
        return EXIT_FAILURE;
    for (const struct workload *workload = workloads; workload->name; workload++) {
        if (argc < 2)
            puts(workload->name);
        else if (strcmp(workload->name, argv[1]) == 0)
            return run(workload);
    }
    return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
