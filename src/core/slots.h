/* From a handle to its set, without the lock.
 *
 * A set has one owner, the thread that last changed or started it. The owner enters its slot with plain loads and
 * stores on a line that no other thread writes. Any other thread takes the library's lock, and must evict the owner
 * before it frees anything. */
#ifndef CORE_SLOTS_H
#define CORE_SLOTS_H

#include "components/component.h"

/* Handles are small and dense because programs index arrays with them. */
enum { MAX_SETS = 65536 };

struct direct_calls {
    int (*reset)(struct counters *counters);
    int (*stop)(struct counters *counters, long long *values);
    int (*read)(struct counters *counters, long long *values);
    int (*take)(struct counters *counters, long long *values);
};

struct slot {
    _Alignas(64) atomic_uint depth; /* how many calls of the owner's are inside: a signal handler may add one */
    atomic_uintptr_t owner;
    struct eventset *set;
    /* Set while the set runs, if it is direct. */
    struct direct_calls direct;
    struct counters *counters;
};

extern struct slot slots[MAX_SETS];

/* A call of the owner's. slot is NULL if the calling thread is not the owner. */
struct visit {
    struct slot *slot;
    unsigned outer_depth;
};

static ALWAYS_INLINE void slot_leave(struct visit visit)
{
    atomic_store_explicit(&visit.slot->depth, visit.outer_depth, memory_order_release);
}

static ALWAYS_INLINE struct visit slot_enter(int handle)
{
    if (UNLIKELY((unsigned)handle >= MAX_SETS))
        return (struct visit){0};
    struct slot *slot = &slots[(unsigned)handle];
    uintptr_t self = arch_thread();

    KEEP_IN_REGISTER(slot);
    if (UNLIKELY(atomic_load_explicit(&slot->owner, memory_order_relaxed) != self))
        return (struct visit){0};
    struct visit visit = {slot, atomic_load_explicit(&slot->depth, memory_order_relaxed)};
    atomic_store_explicit(&slot->depth, visit.outer_depth + 1, memory_order_relaxed);
    /* slots_fence gives this the force of a real fence. */
    atomic_signal_fence(memory_order_seq_cst);
    if (LIKELY(atomic_load_explicit(&slot->owner, memory_order_relaxed) == self))
        return visit;
    slot_leave(visit);
    return (struct visit){0};
}

/* The rest needs the lock. */

void slots_prepare(void);

/* The lowest free handle. */
int slot_take(struct eventset *set);
void slot_free(int handle);

/* Eviction has three steps, so that one fence serves many slots. The first is true if another thread was the owner.
 * The last is false if that thread is still inside after a long wait: its set must then be left as it is. */
bool slot_disown(int handle);
void slots_fence(void);
bool slot_await(int handle);

#endif
