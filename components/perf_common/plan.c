#include "components/perf_common/plan.h"

#include <stdlib.h>
#include <string.h>

#include "os/array.h"

enum { TOPDOWN_SLOTS = 0x400, EVENT_AND_MASK = 0xffff, LAST_TURN = 3 };

int native_add(struct native *native, const struct encoding *encoding)
{
    struct encoding *encodings = array_with_room(native->encodings, native->count, sizeof *encodings);

    if (!encodings)
        return fail_no_memory();
    native->encodings = encodings;
    encodings[native->count++] = *encoding;
    return PAPI_OK;
}

static bool may_join(const struct planned_group *group, const struct encoding *encoding, int bundle,
                     struct plan_rules rules)
{
    const struct encoding *leader = &group->legs[0].encoding;

    if (leader->cpu != encoding->cpu || group->leg_count >= MAX_GROUP_SIZE - 1)
        return false;
    if (encoding->family != FAMILY_SOFTWARE)
        return leader->family == encoding->family && leader->pmu == encoding->pmu && group->bundle == bundle;
    /* One group is one system call, but a software event must not wait while its leader does. */
    return leader->family == FAMILY_SOFTWARE || (leader->family == FAMILY_CORE && !leader->kind && rules.pinned);
}

static int add_leg(struct planned_group *group, const struct encoding *encoding, const char *name)
{
    for (int leg = 0; leg < group->leg_count; leg++)
        if (memcmp(&group->legs[leg].encoding.attr, &encoding->attr, sizeof encoding->attr) == 0)
            return leg;
    struct planned_leg *legs = array_with_room(group->legs, group->leg_count, sizeof *legs);
    if (!legs)
        return fail_no_memory();
    group->legs = legs;
    legs[group->leg_count] = (struct planned_leg){*encoding, name};
    return group->leg_count++;
}

static int add_tap(struct planned_group *group, int native, int leg)
{
    struct planned_tap *taps = array_with_room(group->taps, group->tap_count, sizeof *taps);
    int at = group->tap_count;

    if (!taps)
        return fail_no_memory();
    group->taps = taps;
    for (; at > 0 && taps[at - 1].native > native; at--)
        taps[at] = taps[at - 1];
    taps[at] = (struct planned_tap){native, leg};
    group->tap_count++;
    return PAPI_OK;
}

static struct planned_group *group_for(struct plan *plan, const struct encoding *encoding, int bundle,
                                       struct plan_rules rules)
{
    for (int i = 0; i < plan->count; i++)
        if (may_join(&plan->groups[i], encoding, bundle, rules))
            return &plan->groups[i];
    struct planned_group *groups = array_with_room(plan->groups, plan->count, sizeof *groups);
    if (!groups)
        return NULL;
    plan->groups = groups;
    groups[plan->count] = (struct planned_group){.bundle = bundle};
    return &groups[plan->count++];
}

static bool is_metric(const struct encoding *encoding)
{
    return encoding->needs_slots && (encoding->attr.config & EVENT_AND_MASK) != TOPDOWN_SLOTS;
}

static bool same_levels(const struct perf_event_attr *one, const struct perf_event_attr *other)
{
    return one->exclude_user == other->exclude_user && one->exclude_kernel == other->exclude_kernel;
}

static int place(struct plan *plan, const struct native *natives, int native, const struct encoding *encoding,
                 struct plan_rules rules)
{
    const struct native_request *request = natives[native].request;
    struct planned_group *group = group_for(plan, encoding, rules.multiplex ? request->bundle : 0, rules);

    if (!group)
        return fail_no_memory();
    if (is_metric(encoding) && group->leg_count > 0 && !same_levels(&group->legs[0].encoding.attr, &encoding->attr))
        return fail_because(PAPIX_CAUSE_DOES_NOT_FIT, PAPI_ECNFLCT,
                            "%s and %s differ in their domain, but the top-down metrics and slots share one counter; "
                            "give them the same, or count them in separate runs",
                            request->name, group->legs[0].name);
    if (is_metric(encoding) && group->leg_count == 0) {
        struct encoding slots = *encoding;

        slots.attr.config = TOPDOWN_SLOTS;
        slots.attr.sample_period = 0;
        if (add_leg(group, &slots, request->name) < 0)
            return PAPI_ENOMEM;
    }
    int leg = add_leg(group, encoding, request->name);
    return leg < 0 ? leg : add_tap(group, native, leg);
}

/* Whatever comes first leads. Slots must lead the top-down metrics, and hardware must lead software. */
static int turn_of(const struct encoding *encoding)
{
    if (encoding->needs_slots || encoding->opens_first)
        return is_metric(encoding);
    return encoding->family != FAMILY_SOFTWARE ? 2 : LAST_TURN;
}

static bool is_task_clock(const struct native *native)
{
    const struct encoding *encoding = &native->encodings[0];

    return encoding->attr.type == PERF_TYPE_SOFTWARE && encoding->attr.config == PERF_COUNT_SW_TASK_CLOCK &&
           !encoding->attr.sample_period && encoding->cpu < 0 && !encoding->attr.exclude_user;
}

/* A native whose groups' time is the thread's, and that needs no less permission than the clock; or -1. */
static int host_for_clock(const struct native *natives, int count, const struct native *clock, struct plan_rules rules)
{
    for (int i = 0; i < count && rules.clock_from_time && is_task_clock(clock); i++) {
        const struct encoding *encoding = &natives[i].encodings[0];

        if (encoding->family == FAMILY_CORE && !natives[i].partial && !(rules.multiplex && encoding->kind) &&
            clock->encodings[0].attr.exclude_kernel >= encoding->attr.exclude_kernel)
            return i;
    }
    return -1;
}

static int tap_clock(struct plan *plan, int native, int host)
{
    int status = PAPI_OK;

    for (struct planned_group *group = plan->groups; group < plan->groups + plan->count; group++) {
        int tap = 0;

        while (tap < group->tap_count && group->taps[tap].native != host)
            tap++;
        if (tap < group->tap_count && status == PAPI_OK)
            status = add_tap(group, native, TAP_CLOCK);
    }
    return status;
}

static int tap_other_kinds(struct plan *plan, const struct native *natives, int native, struct plan_rules rules)
{
    const struct encoding *own = &natives[native].encodings[0];
    int status = PAPI_OK;

    for (int i = 0; i < plan->count && status == PAPI_OK; i++) {
        struct planned_group *group = &plan->groups[i];
        const struct encoding *leader = &group->legs[0].encoding;

        if (leader->kind && leader->kind != own->kind && leader->cpu == own->cpu &&
            (!rules.multiplex || group->bundle == natives[native].request->bundle))
            status = add_tap(group, native, TAP_TIMES);
    }
    return status;
}

int plan_groups(const struct native *natives, int count, struct plan_rules rules, struct plan *plan)
{
    int status = PAPI_OK;

    *plan = (struct plan){0};
    for (int turn = 0; turn <= LAST_TURN; turn++)
        for (int native = 0; native < count; native++)
            for (int i = 0; i < natives[native].count && status == PAPI_OK; i++)
                if (turn_of(&natives[native].encodings[i]) == turn &&
                    host_for_clock(natives, count, &natives[native], rules) < 0)
                    status = place(plan, natives, native, &natives[native].encodings[i], rules);
    for (int native = 0; native < count && status == PAPI_OK; native++)
        if (natives[native].request->complemented && natives[native].count == 1 && natives[native].encodings[0].kind)
            status = tap_other_kinds(plan, natives, native, rules);
    for (int native = 0; native < count && status == PAPI_OK; native++) {
        int host = host_for_clock(natives, count, &natives[native], rules);

        status = host >= 0 ? tap_clock(plan, native, host) : status;
    }
    if (status != PAPI_OK)
        plan_free(plan);
    return status;
}

void plan_free(struct plan *plan)
{
    for (int i = 0; i < plan->count; i++) {
        free(plan->groups[i].legs);
        free(plan->groups[i].taps);
    }
    free(plan->groups);
    *plan = (struct plan){0};
}
