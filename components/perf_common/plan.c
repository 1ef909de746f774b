#include "components/perf_common/plan.h"

#include <stdlib.h>
#include <string.h>

#include "os/array.h"

enum { TOPDOWN_SLOTS = 0x400 };

int native_add(struct native *native, const struct encoding *encoding)
{
    struct encoding *encodings = array_with_room(native->encodings, native->count, sizeof *encodings);

    if (!encodings)
        return fail_no_memory();
    native->encodings = encodings;
    encodings[native->count++] = *encoding;
    return PAPI_OK;
}

static bool may_join(const struct planned_group *group, const struct encoding *encoding, int bundle, bool multiplex)
{
    const struct encoding *leader = &group->legs[0].encoding;

    if (leader->cpu != encoding->cpu || group->leg_count >= MAX_GROUP_SIZE - 1)
        return false;
    if (encoding->family != FAMILY_SOFTWARE)
        return leader->family == encoding->family && leader->pmu == encoding->pmu && group->bundle == bundle;
    /* One group is one system call, but a software event must not wait while its leader does. */
    return leader->family == FAMILY_SOFTWARE || (leader->family == FAMILY_CORE && !leader->kind && !multiplex);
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

static struct planned_group *group_for(struct plan *plan, const struct encoding *encoding, int bundle, bool multiplex)
{
    for (int i = 0; i < plan->count; i++)
        if (may_join(&plan->groups[i], encoding, bundle, multiplex))
            return &plan->groups[i];
    struct planned_group *groups = array_with_room(plan->groups, plan->count, sizeof *groups);
    if (!groups)
        return NULL;
    plan->groups = groups;
    groups[plan->count] = (struct planned_group){.bundle = bundle};
    return &groups[plan->count++];
}

static int place(struct plan *plan, const struct native *natives, int native, const struct encoding *encoding,
                 bool multiplex)
{
    const struct native_request *request = natives[native].request;
    struct planned_group *group = group_for(plan, encoding, multiplex ? request->bundle : 0, multiplex);

    if (!group)
        return fail_no_memory();
    if (encoding->needs_slots && group->leg_count == 0) {
        struct encoding slots = *encoding;

        slots.attr.config = TOPDOWN_SLOTS;
        slots.attr.sample_period = 0;
        if (add_leg(group, &slots, request->name) < 0)
            return PAPI_ENOMEM;
    }
    int leg = add_leg(group, encoding, request->name);
    return leg < 0 ? leg : add_tap(group, native, leg);
}

/* Whatever comes first leads: top-down metrics bring the slots event that must, and hardware must lead software. */
static int turn_of(const struct encoding *encoding)
{
    return encoding->needs_slots ? 0 : encoding->family != FAMILY_SOFTWARE ? 1 : 2;
}

static int tap_other_kinds(struct plan *plan, const struct native *natives, int native, bool multiplex)
{
    const struct encoding *own = &natives[native].encodings[0];
    int status = PAPI_OK;

    for (int i = 0; i < plan->count && status == PAPI_OK; i++) {
        struct planned_group *group = &plan->groups[i];
        const struct encoding *leader = &group->legs[0].encoding;

        if (leader->kind && leader->kind != own->kind && leader->cpu == own->cpu &&
            (!multiplex || group->bundle == natives[native].request->bundle))
            status = add_tap(group, native, -1);
    }
    return status;
}

int plan_groups(const struct native *natives, int count, bool multiplex, struct plan *plan)
{
    int status = PAPI_OK;

    *plan = (struct plan){0};
    for (int turn = 0; turn <= 2; turn++)
        for (int native = 0; native < count; native++)
            for (int i = 0; i < natives[native].count && status == PAPI_OK; i++)
                if (turn_of(&natives[native].encodings[i]) == turn)
                    status = place(plan, natives, native, &natives[native].encodings[i], multiplex);
    for (int native = 0; native < count && status == PAPI_OK; native++)
        if (natives[native].request->complemented && natives[native].count == 1 && natives[native].encodings[0].kind)
            status = tap_other_kinds(plan, natives, native, multiplex);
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
