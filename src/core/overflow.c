#include "core/overflow.h"

#include "core/counting.h"
#include "core/profile.h"
#include "core/registry.h"
#include "core/signals.h"
#include "core/triggers.h"

/* One signal, as one set sees it. */
struct sample {
    int fd; /* that the signal names, or -1 */
    void *context;
    unsigned long long vector; /* the members whose handler is due */
    bool any_ended;
};

static long long periods_of(struct member *member, const long long *counts, int index)
{
    struct trigger *trigger = &member->trigger;
    long long ended = 0;

    if (!trigger->by_timer) {
        for (int k = 0; k < member->recipe->count; k++)
            ended += counts[member->positions[k]];
        return ended;
    }
    long long value = value_as_integer(member, counts[index]);
    if (value >= trigger->due) {
        ended = 1 + (value - trigger->due) / trigger->threshold;
        trigger->due += ended * trigger->threshold;
    }
    return ended;
}

/* Profiles take their sample here. Counters that have periods are left paused. */
static OUT_OF_LINE void collect(struct eventset *set, struct sample *sample)
{
    /* The members' values for a timer, else the natives' periods. */
    long long counts[set->timer >= 0 ? set->contents.count : set->opened.native_count];
    int status = set->timer >= 0 ? counting_peek(set, counts)
                                 : component_at(set->contents.component)
                                       ->cores->overflowed(set->opened.counters, sample->fd, sample->context, counts);

    for (int i = 0; i < set->contents.count && status == PAPI_OK; i++) {
        struct member *member = &set->contents.members[i];
        long long ended = member->trigger.threshold ? periods_of(member, counts, i) : 0;

        if (ended && member->trigger.profile)
            profile_add(member->trigger.profile, arch_program_counter(sample->context), ended);
        else if (ended)
            sample->vector |= 1ULL << i;
        sample->any_ended |= ended != 0;
    }
}

/* The program's handler runs outside the slot: it may take long, stop the set, or never return. */
static bool deliver(const atomic_int *armed, int fd, void *context)
{
    int handle = *armed - 1;
    struct sample sample = {.fd = fd, .context = context};
    struct visit visit = slot_enter(handle);
    volatile uintptr_t mark = (uintptr_t)&mark;

    if (!visit.slot)
        return false;
    struct eventset *set = visit.slot->set;
    PAPI_overflow_handler_t handler = set->contents.handler;
    bool by_timer = set->timer >= 0;
    if (*armed == handle + 1) {
        if (set->in_handler.mark)
            triggers_note_abandoned(set);
        collect(set, &sample);
        set->in_handler = (struct handler_call){&mark, (uintptr_t)__builtin_frame_address(0)};
    }
    slot_leave(visit);
    if (sample.vector)
        handler(handle, arch_program_counter(context), (long long)sample.vector, context);
    if ((visit = slot_enter(handle)).slot) {
        set = visit.slot->set;
        set->in_handler.mark = NULL;
        if (*armed == handle + 1 && set->timer < 0)
            component_at(set->contents.component)->cores->resume(set->opened.counters);
        slot_leave(visit);
    }
    return fd < 0 ? by_timer : sample.any_ended;
}

/* Signals merge, so even one of the program's may stand for an overflow too. */
static bool take_signal(const siginfo_t *details, void *context)
{
    const struct thread *thread = thread_current();
    int fd = details->si_code >= POLL_IN && details->si_code <= POLL_HUP ? details->si_fd : -1;
    bool ours = false;

    for (int i = 0; thread && i < MAX_ARMED_SETS; i++)
        if (thread->armed[i])
            ours |= deliver(&thread->armed[i], fd, context);
    if (details->si_code == SI_QUEUE && details->si_value.sival_int == OVERFLOW_NUDGE)
        return true;
    return ours && (fd >= 0 || (details->si_code == SI_TIMER && details->si_value.sival_ptr == thread));
}

int overflow_listen(void)
{
    int status = signal_acquire(take_signal);

    for (int i = 0; i < components_count() && status == PAPI_OK; i++)
        component_info(i)->hardware_intr_sig = signal_in_use();
    return status;
}
