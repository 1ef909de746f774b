/* A program that uses solver.c: linked, or as the plug-in that SOLVER names. Each argument is a step. */
#include <dlfcn.h>
#include <papi.h>
#include <papi_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void solver_init(void) __attribute__((weak)), solve(void) __attribute__((weak));

static void *plugin;
static int set = PAPI_NULL;

static int call(void (*linked)(void), const char *name)
{
    if (!linked && !plugin && !(plugin = dlopen(getenv("SOLVER"), RTLD_NOW | RTLD_LOCAL)))
        abort();
    (linked ? linked : (void (*)(void))dlsym(plugin, name))();
    return PAPI_OK;
}

static int start(int *handle)
{
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_create_eventset(handle);
    int status = PAPI_add_named_event(*handle, "sde:::solver::steps");
    if (status == PAPI_OK)
        status = PAPI_add_named_event(*handle, "sde:::solver::calls");
    return status == PAPI_OK ? PAPI_start(*handle) : status;
}

static int show(int (*get)(int, long long *))
{
    long long values[2] = {0};
    int status = get(set, values);

    if (status == PAPI_OK)
        printf("%lld %lld\n", values[0], values[1]);
    return status;
}

static int look_around(void)
{
    PAPI_library_init(PAPI_VER_CURRENT);
    for (int i = 0; i < PAPI_num_components(); i++)
        PAPI_get_component_info(i);
    PAPI_query_named_event("mistyped::name");
    puts(dlsym(RTLD_DEFAULT, "papi_sde_init") ? "libsde" : "no libsde");
    return PAPI_OK;
}

static int take_step(const char *step)
{
#define IS(name) (strcmp(step, name) == 0)
    return IS("init")      ? call(solver_init, "solver_init")
           : IS("solve")   ? call(solve, "solve")
           : IS("unload")  ? dlclose(plugin)
           : IS("start")   ? start(&set)
           : IS("another") ? start(&(int){PAPI_NULL})
           : IS("read")    ? show(PAPI_read)
           : IS("accum")   ? show(PAPI_accum)
           : IS("begin")   ? PAPI_hl_region_begin("work")
           : IS("end")     ? PAPI_hl_region_end("work")
                           : look_around();
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (take_step(argv[i]) != PAPI_OK) {
            fprintf(stderr, "%s: %s\n", argv[i], PAPIX_last_error());
            return 1;
        }
    return 0;
}
