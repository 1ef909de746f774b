/* A library with events, which programs.sh builds against Tally's libsde and against Debian's. */
#include <sde_lib.h>

static long long steps = 77;
static double residual;
static void *calls;

papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *table)
{
    papi_handle_t library = table->init("solver");
    void *recorder;

    table->register_counter(library, "steps", PAPI_SDE_DELTA, PAPI_SDE_long_long, &steps);
    table->describe_counter(library, "steps", "Steps of the solver");
    table->register_counter(library, "residual", PAPI_SDE_INSTANT, PAPI_SDE_double, &residual);
    table->create_counter(library, "calls", PAPI_SDE_DELTA, &calls);
    table->create_recorder(library, "sizes", sizeof(int), NULL, &recorder);
    return library;
}

void solver_init(void)
{
    papi_sde_fptr_struct_t table;

    POPULATE_SDE_FPTR_STRUCT(table);
    papi_sde_hook_list_events(&table);
}

void solve(void)
{
    steps += 1000;
    residual = 0.25;
    papi_sde_inc_counter(calls, 4);
}
