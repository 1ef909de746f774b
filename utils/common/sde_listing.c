#include "utils/common/sde_listing.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/common/command.h"

#define HOOK "papi_sde_hook_list_events"

/* In the order of papi_sde_fptr_struct_t. The commands do not link libsde, since a build may be without it. */
static const char *const calls[] = {"init",
                                    "shutdown",
                                    "register_counter",
                                    "register_counter_cb",
                                    "unregister_counter",
                                    "describe_counter",
                                    "add_counter_to_group",
                                    "create_counter",
                                    "inc_counter",
                                    "create_recorder",
                                    "create_counting_set",
                                    "counting_set_insert",
                                    "counting_set_remove",
                                    "record",
                                    "reset_recorder",
                                    "reset_counter",
                                    "get_counter_handle"};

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
    char name[64], *path = access(file, F_OK) == 0 ? realpath(file, NULL) : NULL;
    struct link_map *object = NULL;
    bool any = false;

    /* Ours first, for a file that does not link one or cannot find its own. */
    dlopen("libsde.so.1", RTLD_NOW | RTLD_GLOBAL);
    void *library = dlopen(path ? path : file, RTLD_LAZY | RTLD_GLOBAL);
    free(path);
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&object) != 0)
        die("cannot load %s: %s", file, dlerror());
    for (int i = 0; i < CALLS; i++) {
        snprintf(name, sizeof name, "papi_sde_%s", calls[i]);
        if (!(table[i] = dlsym(RTLD_DEFAULT, name)))
            die("cannot find libsde.so.1; add its folder to LD_LIBRARY_PATH");
    }
    for (; object; object = object->l_next)
        any |= call_own_hook(object, table);
    if (!any)
        notice("neither %s nor a library that it needs defines " HOOK ", which registers events for listing", file);
}
