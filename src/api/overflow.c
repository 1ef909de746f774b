/* Asking for overflow and for profiles. */
#include <stdlib.h>

#include "api/sets.h"
#include "core/overflow.h"
#include "core/profile.h"
#include "core/registry.h"

struct wish {
    int code;
    int threshold;
    bool force_software;
    bool force_hardware;
    PAPI_overflow_handler_t handler;
    struct profile *profile;
};

/* A set's signal comes from its counters or from its timer, not from both. */
static int check_one_source(const struct contents *draft, const struct member *member)
{
    for (const struct member *other = draft->members; other < draft->members + draft->count; other++)
        if (other->trigger.threshold && other->trigger.by_timer != member->trigger.by_timer)
            return fail(PAPI_ECNFLCT, "a set cannot mix hardware and software overflow, which derived events need; "
                                      "give all its events PAPI_OVERFLOW_FORCE_SW");
    return PAPI_OK;
}

static int set_trigger(struct contents *draft, const void *argument)
{
    const struct wish *wish = argument;
    int index = eventset_member(draft, wish->code);

    if (index < 0)
        return fail(PAPI_ENOEVNT, "that event is not in the set; add it first");
    struct member *member = &draft->members[index];
    if (wish->threshold < 0 || (wish->threshold == 0 && !member->trigger.threshold))
        return fail(PAPI_EINVAL, "the threshold is a positive number, or 0 to end an overflow that the event has");
    if (wish->threshold && !wish->profile && (!wish->handler || index >= VECTOR_BITS))
        return wish->handler
                   ? fail(PAPI_EINVAL, "the overflow vector has bits for a set's first %d events; add this one earlier",
                          VECTOR_BITS)
                   : fail_null("handler");
    if (wish->threshold && !component_info(draft->component)->posix1b_timers)
        return fail(PAPI_ECMP, "the %s component cannot be read in a signal handler; read it from a thread of your own",
                    component_at(draft->component)->name);
    bool can_interrupt = member->recipe->sums_terms && component_info(draft->component)->hardware_intr;
    if (wish->threshold && wish->force_hardware && !can_interrupt && !component_at(draft->component)->nudges)
        return fail(PAPI_ENOSUPP, "%s is derived, or its counter cannot interrupt; use PAPI_OVERFLOW_FORCE_SW",
                    catalog_name(wish->code));
    member->trigger = (struct trigger){
        .threshold = wish->threshold, .by_timer = wish->force_software || !can_interrupt, .profile = wish->profile};
    if (wish->threshold && wish->handler)
        draft->handler = wish->handler;
    return wish->threshold ? check_one_source(draft, member) : PAPI_OK;
}

int PAPI_overflow(int handle, int code, int threshold, int flags, PAPI_overflow_handler_t handler)
{
    bool software = flags & PAPI_OVERFLOW_FORCE_SW;
    const struct wish wish = {code, threshold, software, !software && (flags & PAPI_OVERFLOW_HARDWARE), handler, NULL};

    return api_change_set(handle, set_trigger, &wish);
}

int PAPI_sprofil(PAPI_sprofil_t *ranges, int count, int handle, int code, int threshold, int flags)
{
    struct wish wish = {.code = code, .threshold = threshold, .force_software = flags & PAPI_PROFIL_FORCE_SW};
    struct eventset *set;
    int status = api_enter_set(handle, &set);

    if (status == PAPI_OK && threshold > 0)
        status = profile_create(ranges, count, flags, &wish.profile);
    if (status == PAPI_OK)
        status = set_apply(set, set_trigger, &wish);
    if (status != PAPI_OK)
        free(wish.profile);
    return api_leave(status);
}

int PAPI_profil(void *buckets, unsigned size, vptr_t offset, unsigned scale, int handle, int code, int threshold,
                int flags)
{
    return PAPI_sprofil(&(PAPI_sprofil_t){buckets, size, offset, scale}, 1, handle, code, threshold, flags);
}
