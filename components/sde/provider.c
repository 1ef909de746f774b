#include "components/sde/provider.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "components/sde/foreign.h"
#include "os/error.h"

#define SONAME "libsde.so.1"

/* A library that is loaded later then binds to this libsde, whichever it names. */
enum { FOR_ALL = RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE };

/* The linker fills this in for a program that holds libsde.a, whose names dlsym does not see. */
extern const struct sde_tool_table SDE_TOOL_TABLE __attribute__((weak, visibility("default")));

/* The libsde that the program's calls reach is the first, also where there are two. */
static const struct sde_tool_table *table_in(void *library)
{
    void *init = dlsym(library, "papi_sde_init"), *ours = dlsym(library, SDE_TOOL_TABLE_NAME);
    Dl_info calls, table;

    if (!init)
        return NULL;
    if (ours && dladdr(init, &calls) && dladdr(ours, &table) && calls.dli_fbase == table.dli_fbase)
        return ours;
    const struct sde_tool_table *foreign = sde_foreign_table(library);
    return foreign ? foreign : ours;
}

static const struct sde_tool_table *table_in_file(const char *file, int flags)
{
    void *library = dlopen(file, FOR_ALL | flags);

    return library ? table_in(library) : NULL;
}

static const struct sde_tool_table *table_beside_libpapi(void)
{
    static const char here = 0;
    char path[PATH_MAX];
    Dl_info self;
    const char *slash = dladdr(&here, &self) && self.dli_fname ? strrchr(self.dli_fname, '/') : NULL;

    if (!slash || strncmp(slash, "/libpapi.so", strlen("/libpapi.so")) != 0)
        return NULL;
    snprintf(path, sizeof path, "%.*s/" SONAME, (int)(slash - self.dli_fname), self.dli_fname);
    return table_in_file(path, 0);
}

/* A process that has no libsde yet gets ours, because a set that is running cannot ask the loader for one later. */
int sde_provider_find(const struct sde_tool_table **table)
{
    if ((*table = table_in(RTLD_DEFAULT)) || (*table = &SDE_TOOL_TABLE) ||
        (*table = table_in_file(SONAME, RTLD_NOLOAD)) || (*table = table_in_file("libsde.so", RTLD_NOLOAD)) ||
        (*table = table_beside_libpapi()) || (*table = table_in_file(SONAME, 0))) {
        dlerror();
        return PAPI_OK;
    }
    dlerror();
    return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                        "this program has no libsde, and " SONAME " cannot be loaded; link with -lsde, or add its "
                        "folder to LD_LIBRARY_PATH");
}
