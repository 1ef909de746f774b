/* VMware's guest library, loaded at run time. ctests/vmware/declarations.sh checks these types against its header. */
#ifndef COMPONENTS_VMWARE_GUESTLIB_H
#define COMPONENTS_VMWARE_GUESTLIB_H

#include <stdint.h>

enum {
    GUESTLIB_SUCCESS,
    GUESTLIB_OTHER,
    GUESTLIB_NOT_RUNNING_IN_VM,
    GUESTLIB_NOT_ENABLED,
    GUESTLIB_NOT_AVAILABLE,
    GUESTLIB_NO_INFO,
    GUESTLIB_MEMORY,
    GUESTLIB_BUFFER_TOO_SMALL,
    GUESTLIB_INVALID_HANDLE,
    GUESTLIB_INVALID_ARG,
    GUESTLIB_UNSUPPORTED_VERSION
};

typedef struct _VMGuestLibHandle *guestlib_handle;
typedef unsigned guestlib_opener(guestlib_handle *handle);
typedef unsigned guestlib_action(guestlib_handle handle);
typedef unsigned guestlib_get32(guestlib_handle handle, uint32_t *value);
typedef unsigned guestlib_get64(guestlib_handle handle, uint64_t *value);

#endif
