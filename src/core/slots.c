#include "core/slots.h"

#include <sys/mman.h>
#include <time.h>

#include "os/fence.h"

enum { WIPE_ON_FORK = 18, NAP_NS = 200000, MOST_NAPS = 10000, POOL_SIZE = 2 * MAX_SETS };

_Alignas(4096) struct slot *_Atomic slots[MAX_SETS + 1024];
static int lowest_free;

/* Never freed, since a thread that is no owner may be looking at any of them. */
static _Alignas(4096) struct slot pool[POOL_SIZE];
static int pool_used;
static struct slot *unclaimed;

/* A child of clone or _Fork runs no fork handler. Wiping keeps it from the parent's pages, which it does not have. */
void slots_prepare(void)
{
    madvise(slots, sizeof slots, WIPE_ON_FORK);
    /* Or the first set would bring in two megabytes. */
    madvise(pool, sizeof pool, MADV_NOHUGEPAGE);
}

int slots_free_handle(void)
{
    while (lowest_free < MAX_SETS && slots[lowest_free])
        lowest_free++;
    if (lowest_free == MAX_SETS)
        return fail(PAPI_ECOUNT, "there are %d event sets already; destroy those that are no longer used", MAX_SETS);
    return lowest_free;
}

void slots_release_handle(int handle)
{
    slots[handle] = NULL;
    if (handle < lowest_free)
        lowest_free = handle;
}

struct slot *slot_take(struct slot **spares)
{
    struct slot *slot = *spares;

    *spares = slot->next_spare;
    return slot;
}

void slot_retire(struct slot *slot, struct slot **spares)
{
    slot->owner = 0;
    slot_close_routes(slot);
    if (!spares) {
        slot->visitor = 0;
        spares = &unclaimed;
    }
    slot->next_spare = *spares;
    *spares = slot;
}

int slot_reserve(struct slot **spares)
{
    if (*spares)
        return PAPI_OK;
    if (!unclaimed && pool_used == POOL_SIZE)
        return fail(PAPI_ECOUNT, "too many event sets have moved between threads; let each thread keep its own");
    slot_retire(unclaimed ? slot_take(&unclaimed) : &pool[pool_used++], spares);
    return PAPI_OK;
}

void slots_recycle(struct slot **spares)
{
    while (*spares)
        slot_retire(slot_take(spares), NULL);
}

int slot_evict(struct slot *slot, pid_t tid)
{
    slot->owner = 0;
    if (!fence_thread(tid))
        return fail_because(PAPIX_CAUSE_SANDBOX, PAPI_ESYS,
                            "the set is another thread's, and this system allows neither membarrier nor "
                            "sched_setaffinity to take it over safely; leave the set to its own thread");
    for (int naps = 0; slot->visitor != 0; naps++) {
        if (naps == MOST_NAPS)
            return fail(PAPI_EISRUN, "another thread is in a call on this event set; let it finish");
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
    return PAPI_OK;
}
