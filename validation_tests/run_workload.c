/* For checking the workloads themselves, without counters.
 *
 *   run_workload         lists them
 *   run_workload NAME    runs one in measured_run, and prints "ran" and each preset with the count that it should read
 *
 * Exits with 77, and the reason, if it cannot run here. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "papi.h"
#include "validation_tests/plans.h"

enum { EXIT_SKIP = 77 };

static void measured_run(loop_function *loop, struct arena *arena)
{
    loop(ROUNDS, arena);
    arena->position = 0; /* so that the call above is no tail call, which would leave this function */
}

static int run(enum workload_id id)
{
    void (*volatile never_inlined)(loop_function *, struct arena *) = measured_run;
    loop_function *loop;
    struct arena arena;
    const char *obstacle = workload_prepare(&workloads[id], &arena, &loop);

    if (obstacle) {
        puts(obstacle);
        return EXIT_SKIP;
    }
    never_inlined(loop, &arena);
    arena_close(&arena);
    puts("ran");
    for (int preset = PAPI_PRESET_MASK; preset < PAPI_PRESET_MASK + PAPI_END_idx; preset++)
        for (const struct check *check = checks_of(preset); check->workload != NO_WORKLOAD; check++) {
            char name[PAPI_MAX_STR_LEN];

            if (check->workload == id && PAPI_event_code_to_name(preset, name) == PAPI_OK)
                printf("%s %lld\n", name, bounds_of(check, 0).expected);
        }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
        return EXIT_FAILURE;
    for (enum workload_id id = EMPTY; id < WORKLOADS; id++) {
        if (argc < 2)
            puts(workloads[id].name);
        else if (strcmp(workloads[id].name, argv[1]) == 0)
            return run(id);
    }
    return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
