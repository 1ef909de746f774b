/* What a test may set in the stand-in for VMware's guest library, and what it may observe. */
#ifndef CTESTS_VMWARE_STAND_IN_H
#define CTESTS_VMWARE_STAND_IN_H

#include <stdint.h>

/* Each getter's name after "VMGuestLib_Get". */
struct statistics {
    uint64_t SessionId, CpuLimitMHz, CpuReservationMHz, CpuShares, CpuStolenMs, CpuUsedMs, ElapsedMs, MemActiveMB;
    uint64_t MemBalloonedMB, MemLimitMB, MemMappedMB, MemOverheadMB, MemReservationMB, MemSharedMB, MemShares;
    uint64_t MemShares64, MemSwappedMB, MemTargetSizeMB, MemUsedMB, HostProcessorSpeed;
};

/* A statistic with this value gives GUESTLIB_NOT_AVAILABLE. */
#define WITHHELD UINT64_MAX

/* The library exports one, as "stand_in". */
struct stand_in {
    struct statistics host;
    unsigned open_error;
    unsigned update_error;
    void (*during_update)(void);
    int updates;
    int handles;
};

#endif
