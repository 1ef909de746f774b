#include "components/vmware/guestlib.h"

#include <dlfcn.h>
#include <string.h>

#include "components/vmware/events.h"
#include "os/error.h"

static struct {
    void *file;
    guestlib_opener *open;
    guestlib_action *close;
    guestlib_action *update;
    guestlib_get64 *get_session;
    guestlib_get32 *get32[VMWARE_STATISTICS];
    guestlib_get64 *get64[VMWARE_STATISTICS];
} library;

static int translate(unsigned error, const char *what)
{
    switch (error) {
    case GUESTLIB_SUCCESS:
        return PAPI_OK;
    case GUESTLIB_NOT_RUNNING_IN_VM:
        return fail(PAPI_ENOSUPP, "not a VMware guest, says the guest library");
    case GUESTLIB_NOT_ENABLED:
        return fail(PAPI_EPERM, "the host has the guest API disabled; set isolation.tools.guestlibGetInfo.disable "
                                "= \"FALSE\" in the virtual machine's configuration");
    case GUESTLIB_NOT_AVAILABLE:
        return fail(PAPI_ENOEVNT, "this VMware host does not give %s", what);
    case GUESTLIB_MEMORY:
        return fail_no_memory();
    case GUESTLIB_UNSUPPORTED_VERSION:
        return fail(PAPI_ENOSUPP, "this VMware host is too old to give %s; update it", what);
    default:
        return fail(PAPI_ECMP,
                    "VMware's guest library could not get %s (error %u); check that open-vm-tools works, "
                    "with vmware-toolbox-cmd stat speed",
                    what, error);
    }
}

/* ISO C has no conversion from dlsym's result to a function pointer. */
static bool find(void *function, const char *name)
{
    void *address = name ? dlsym(library.file, name) : NULL;

    memcpy(function, &address, sizeof address);
    return address;
}

/* It brings GLib along, which cannot be unloaded. */
static bool open_file(const char *name)
{
    library.file = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    return library.file;
}

static int load(const char *path)
{
    if (path && !open_file(path))
        return fail(PAPI_ENOSUPP, "cannot load the library that PAPI_VMWARE_LIB names: %s", dlerror());
    if (!path && !open_file("libvmGuestLib.so") && !open_file("libguestlib.so.0"))
        return fail(PAPI_ENOSUPP,
                    "VMware's guest library is not installed (%s); install the package open-vm-tools, or "
                    "set PAPI_VMWARE_LIB to the library's path",
                    dlerror());
    if (!find(&library.open, "VMGuestLib_OpenHandle") || !find(&library.close, "VMGuestLib_CloseHandle") ||
        !find(&library.update, "VMGuestLib_UpdateInfo") || !find(&library.get_session, "VMGuestLib_GetSessionId"))
        return fail(PAPI_ENOSUPP, "that is not VMware's guest library (%s); use the one of open-vm-tools", dlerror());
    for (int event = 0; event < VMWARE_STATISTICS; event++) {
        find(&library.get32[event], vmware_events[event].get32);
        find(&library.get64[event], vmware_events[event].get64);
    }
    return PAPI_OK;
}

int guestlib_load(const char *path)
{
    guestlib_handle handle;
    uint64_t session;
    int status = load(path);

    /* Opening only checks for a virtual machine: it takes an update to learn whether the host answers. */
    if (status == PAPI_OK && (status = guestlib_open(&handle)) == PAPI_OK) {
        status = guestlib_update(handle, &session);
        guestlib_close(handle);
    }
    if (status != PAPI_OK)
        guestlib_unload();
    return status;
}

void guestlib_unload(void)
{
    if (library.file)
        dlclose(library.file);
    library.file = NULL;
}

int guestlib_open(guestlib_handle *handle)
{
    return translate(library.open(handle), "statistics");
}

void guestlib_close(guestlib_handle handle)
{
    library.close(handle);
}

int guestlib_update(guestlib_handle handle, uint64_t *session)
{
    int status = translate(library.update(handle), "statistics");

    return status == PAPI_OK ? translate(library.get_session(handle, session), "a session id") : status;
}

int guestlib_get(guestlib_handle handle, int event, uint64_t *value)
{
    const char *name = vmware_events[event].name;
    unsigned error = GUESTLIB_NOT_AVAILABLE;
    uint32_t narrow = 0;

    if (!library.get64[event] && !library.get32[event])
        return fail(PAPI_ENOEVNT, "this version of VMware's guest library lacks %s; update open-vm-tools", name);
    if (library.get64[event])
        error = library.get64[event](handle, value);
    if (error != GUESTLIB_SUCCESS && library.get32[event]) {
        error = library.get32[event](handle, &narrow);
        *value = narrow;
    }
    return translate(error, name);
}
