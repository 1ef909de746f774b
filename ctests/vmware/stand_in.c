/* Behaves as VMware's guest library is documented to: a getter answers from the handle's last update. */
#include "stand_in.h"

#include <stdbool.h>
#include <stdlib.h>

#include "components/vmware/guestlib.h"

struct _VMGuestLibHandle {
    bool updated;
    struct statistics snapshot;
};

struct stand_in stand_in;

unsigned VMGuestLib_OpenHandle(guestlib_handle *handle)
{
    if (stand_in.open_error)
        return stand_in.open_error;
    *handle = calloc(1, sizeof **handle);
    stand_in.handles++;
    return GUESTLIB_SUCCESS;
}

unsigned VMGuestLib_CloseHandle(guestlib_handle handle)
{
    free(handle);
    stand_in.handles--;
    return GUESTLIB_SUCCESS;
}

unsigned VMGuestLib_UpdateInfo(guestlib_handle handle)
{
    stand_in.updates++;
    if (stand_in.during_update)
        stand_in.during_update();
    if (!stand_in.update_error)
        *handle = (struct _VMGuestLibHandle){true, stand_in.host};
    return stand_in.update_error;
}

#define GETTER(bits, name)                                                                                             \
    unsigned VMGuestLib_Get##name(guestlib_handle handle, uint##bits##_t *value)                                       \
    {                                                                                                                  \
        if (!handle->updated)                                                                                          \
            return GUESTLIB_NO_INFO;                                                                                   \
        if (handle->snapshot.name == WITHHELD)                                                                         \
            return GUESTLIB_NOT_AVAILABLE;                                                                             \
        *value = (uint##bits##_t)handle->snapshot.name;                                                                \
        return GUESTLIB_SUCCESS;                                                                                       \
    }

GETTER(64, SessionId)
GETTER(64, CpuUsedMs)
GETTER(64, ElapsedMs)
GETTER(32, CpuLimitMHz)
GETTER(32, CpuReservationMHz)
GETTER(32, CpuShares)
GETTER(32, MemActiveMB)
GETTER(32, MemBalloonedMB)
GETTER(32, MemLimitMB)
GETTER(32, MemMappedMB)
GETTER(32, MemOverheadMB)
GETTER(32, MemReservationMB)
GETTER(32, MemSharedMB)
GETTER(32, MemShares)
GETTER(32, MemSwappedMB)
GETTER(32, MemUsedMB)
GETTER(32, HostProcessorSpeed)
#ifndef OLD_SDK
GETTER(64, CpuStolenMs)
GETTER(64, MemShares64)
GETTER(64, MemTargetSizeMB)
#endif
