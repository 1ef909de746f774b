#include "utils/common/sde_listing.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sde_lib.h"
#include "utils/common/command.h"

#define HOOK "papi_sde_hook_list_events"

/* The commands do not link libsde, since a build may be without it. */
#define NAME_OF(unused, call) "papi_sde_" #call,
static const char *const calls[] = {PAPI_SDE_EACH_CALL(NAME_OF, unused)};

enum { CALLS = sizeof calls / sizeof *calls };

/* dlsym also looks in an object's dependencies, which get their own turn. */
static bool call_own_hook(const struct link_map *object, void **table)
{
    void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD), *hook = handle ? dlsym(handle, HOOK) : NULL;
    Dl_info home;

    if (!hook || !dladdr(hook, &home) || strcmp(home.dli_fname, object->l_name) != 0)
        return false;
    ((void *(*)(void **))hook)(table);
    return true;
}

void sde_listing_load(const char *file)
{
    static void *table[CALLS]; /* a library may keep it */
    char *path = access(file, F_OK) == 0 ? realpath(file, NULL) : NULL;
    struct link_map *object = NULL;
    bool any = false;

    /* Ours first, for a file that does not link one or cannot find its own. */
    dlopen("libsde.so.1", RTLD_NOW | RTLD_GLOBAL);
    void *library = dlopen(path ? path : file, RTLD_LAZY | RTLD_GLOBAL);
    free(path);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&object) != 0)
        die("cannot load %s: %s", file, dlerror());
    for (int i = 0; i < CALLS; i++)
        if (!(table[i] = dlsym(RTLD_DEFAULT, calls[i])))
            die("cannot find libsde.so.1; add its folder to LD_LIBRARY_PATH");
    for (; object; object = object->l_next)
        any |= call_own_hook(object, table);
    if (!any)
        notice("neither %s nor a library that it needs defines " HOOK ", which registers events for listing", file);
}
