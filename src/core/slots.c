#include "core/slots.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { WIPE_ON_FORK = 18, BARRIER_PRIVATE = 8, BARRIER_REGISTER = 16, NAP_NS = 200000, MOST_NAPS = 10000 };

_Alignas(4096) struct slot slots[MAX_SETS];
static int lowest_free;

/* A child of clone or _Fork runs no fork handler. Wiping keeps it from the parent's pages, which it does not have. */
void slots_prepare(void)
{
    madvise(slots, sizeof slots, WIPE_ON_FORK);
    /* Or the first set would bring in two megabytes. */
    madvise(slots, sizeof slots, MADV_NOHUGEPAGE);
}

int slot_take(struct eventset *set)
{
    while (lowest_free < MAX_SETS && slots[lowest_free].set)
        lowest_free++;
    if (lowest_free == MAX_SETS)
        return fail(PAPI_ECOUNT, "there are %d event sets already; destroy those that are no longer used", MAX_SETS);
    slots[lowest_free].set = set;
    return lowest_free;
}

void slot_free(int handle)
{
    struct slot *slot = &slots[handle];

    slot->owner = 0;
    slot->direct = (struct direct_calls){0};
    slot->set = NULL;
    if (handle < lowest_free)
        lowest_free = handle;
}

bool slot_disown(int handle)
{
    uintptr_t owner = atomic_exchange(&slots[handle].owner, 0);

    return owner && owner != arch_thread();
}

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
}

void slots_fence(void)
{
#ifdef SYS_membarrier
    if (syscall(SYS_membarrier, BARRIER_REGISTER, 0, 0) == 0 && syscall(SYS_membarrier, BARRIER_PRIVATE, 0, 0) == 0)
        return;
#endif
    /* Before Linux 4.14: no CPU holds a store back for this long. */
    nap();
}

bool slot_await(int handle)
{
    for (int naps = 0; slots[handle].depth != 0; naps++) {
        if (naps == MOST_NAPS)
            return false;
        nap();
    }
    return true;
}
