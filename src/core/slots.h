/* From a handle to its set, without the lock.
 *
 * A slot joins one set to its owner, the thread that last changed or started it. The owner enters the slot with plain
 * loads and stores. Any other thread takes the library's lock, and must evict the owner before it frees anything.
 *
 * An owner may be evicted just as it enters, and write the slot's visitor at any time after that. So a set that changes
 * hands gets another slot, and the old one serves only the same thread again, until that thread exits. */
#ifndef CORE_SLOTS_H
#define CORE_SLOTS_H

#include "components/component.h"

/* Handles are small and dense because programs index arrays with them. */
enum { MAX_SETS = 65536 };

struct slot {
    _Alignas(64) atomic_uintptr_t visitor; /* not 0 while the owner is inside; a signal handler may enter again */
    atomic_uintptr_t owner;                /* 0 once it is evicted or has exited */
    struct eventset *set;
    struct slot *next_spare;

    /* While the set runs, the calls for its counters: as `direct` if their values are the events', or as `computed` if
     * they are the terms of formulas and no more. */
    const struct counter_calls *direct;
    struct counters *counters;
    const struct counter_calls *computed;
};

/* Entries past the last stay NULL: a bound of 2^16 is an instruction cheaper than 2^16 - 1, and the size is whole
 * pages. */
extern struct slot *_Atomic slots[MAX_SETS + 1024] __attribute__((visibility("hidden")));

static inline void slot_close_routes(struct slot *slot)
{
    slot->direct = slot->computed = NULL;
}

/* A call of the owner's. slot is NULL if the calling thread is not the owner. */
struct visit {
    struct slot *slot;
    uintptr_t outer;
};

static ALWAYS_INLINE void slot_leave(struct visit visit)
{
    atomic_store_explicit(&visit.slot->visitor, visit.outer, memory_order_release);
}

static ALWAYS_INLINE struct visit slot_enter(int handle)
{
    if (UNLIKELY((unsigned)handle > MAX_SETS))
        return (struct visit){0};
    struct slot *slot = LOAD_RELAXED(slots[(unsigned)handle]);
    uintptr_t self = arch_thread();

    if (UNLIKELY(!slot || LOAD_RELAXED(slot->owner) != self))
        return (struct visit){0};
    struct visit visit = {slot, LOAD_RELAXED(slot->visitor)};
    STORE_RELAXED(slot->visitor, self);
    /* slot_evict gives this the force of a real fence. */
    atomic_signal_fence(memory_order_seq_cst);
    if (LIKELY(LOAD_RELAXED(slot->owner) == self))
        return visit;
    slot_leave(visit);
    return (struct visit){0};
}

/* The rest needs the lock. `spares` is a thread's list of the slots that only it may use. */

void slots_prepare(void);

/* The lowest handle that has no slot, or a failure. */
int slots_free_handle(void);
void slots_release_handle(int handle);

/* Makes sure that slot_take will find one. */
int slot_reserve(struct slot **spares);
struct slot *slot_take(struct slot **spares);

/* NULL spares is for a slot whose thread has exited. */
void slot_retire(struct slot *slot, struct slot **spares);
void slots_recycle(struct slot **spares);

/* Takes the slot from the thread, and waits until it is outside. After a failure its set must be left as it is. */
int slot_evict(struct slot *slot, pid_t tid);

#endif
