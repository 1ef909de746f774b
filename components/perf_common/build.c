/* From a plan to an open set: its groups at each place, and how each native is to be converted. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "components/perf_common/builder.h"
#include "components/perf_common/descriptor.h"
#include "components/perf_common/linger.h"
#include "components/perf_common/refusal.h"

/* Software events are throttled only where a timer samples them. */
static bool may_be_throttled(const struct encoding *encoding)
{
    return encoding->attr.sample_period &&
           (encoding->attr.type != PERF_TYPE_SOFTWARE || encoding->attr.config <= PERF_COUNT_SW_TASK_CLOCK);
}

static void add_group(const struct builder *builder, const struct planned_group *planned, struct group *group,
                      bool *timed)
{
    struct perf_counters *set = builder->set;
    bool is_one_kind = planned->legs[0].encoding.kind;

    for (int i = 0; i < planned->tap_count; i++) {
        const struct planned_tap *tap = &planned->taps[i];

        group->taps[i] =
            (struct tap){.native = tap->native, .leg = tap->leg, .adds_enabled = !is_one_kind || !timed[tap->native]};
        timed[tap->native] = true;
        set->has_clock |= tap->leg == TAP_CLOCK;
    }
    for (int i = 0; i < planned->leg_count; i++) {
        group->legs[i].period = planned->legs[i].encoding.attr.sample_period;
        set->has_periods |= group->legs[i].period != 0;
        if (may_be_throttled(&planned->legs[i].encoding))
            group->legs[i].needs_ring = group->legs[0].needs_ring = true;
    }
    group->leg_count = planned->leg_count;
    group->tap_count = planned->tap_count;
    set->group_count++;
    set->leg_count += group->leg_count;
    set->tap_count += group->tap_count;
    set->taps_end = set->taps + set->tap_count;
}

/* A page is not written while its thread is on another CPU or kind of core, so its times would then be wrong. */
static bool suits_pages(const struct builder *builder, const struct planned_group *planned)
{
    const struct encoding *leader = &planned->legs[0].encoding;
    bool suits = builder->wants_pages && leader->cpu < 0 &&
                 (builder->set->multiplexed ? !leader->kind : builder->set->is_untimed);

    for (int i = 0; i < planned->leg_count; i++)
        suits &= planned->legs[i].encoding.family == FAMILY_CORE && !planned->legs[i].encoding.needs_read;
    return suits;
}

static int open_group(const struct builder *builder, const struct planned_group *planned, struct place place,
                      bool *timed, int *error)
{
    struct perf_counters *set = builder->set;
    struct group *group = &set->groups[set->group_count];

    group->legs = set->legs + set->leg_count;
    group->taps = set->taps + set->tap_count;
    group->cpu = place.tid == -1 && !place.has_cgroup ? place.cpu : -1;
    group->is_mapped = suits_pages(builder, planned);
    int status = legs_open(builder, planned, place, group->is_mapped, group->legs, error);
    if (status == PAPI_OK)
        add_group(builder, planned, group, timed);
    return status;
}

/* Whether the group belongs at this place, and on which CPU. */
static bool locate(const struct encoding *leader, bool is_first_place, struct place *place)
{
    if (leader->cpu >= 0) {
        if (place->tid == -1 && !is_first_place)
            return false;
        place->cpu = leader->cpu;
    }
    return !leader->kind || place->cpu < 0 || cpu_list_has(leader->kind, place->cpu);
}

static int open_exec_witness(const struct builder *builder, struct place place, int *error)
{
    struct planned_leg faults = {.encoding = descriptor_probe(PAPI_DOM_USER), .name = "perf::PAGE-FAULTS"};

    faults.encoding.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
    return open_group(builder, &(struct planned_group){.legs = &faults, .leg_count = 1}, place, NULL, error);
}

static int open_place(const struct builder *builder, int index, int *error)
{
    bool timed[MAX_NATIVES] = {false};

    for (int i = 0; i < builder->plan.count; i++) {
        const struct planned_group *planned = &builder->plan.groups[i];
        struct place place = builder->opening->places[index];
        int status = locate(&planned->legs[0].encoding, index == 0, &place)
                         ? open_group(builder, planned, place, timed, error)
                         : PAPI_OK;

        if (status != PAPI_OK)
            return status;
    }
    return builder->set->start_on_exec ? open_exec_witness(builder, builder->opening->places[index], error) : PAPI_OK;
}

static int open_places(const struct builder *builder)
{
    for (int i = 0; i < builder->opening->place_count; i++) {
        int error = 0, status = open_place(builder, i, &error);

        /* One thread of a process may exit at any time. */
        if (status != PAPI_OK && !(error == -ESRCH && builder->scope->granularity == PAPI_GRN_PROC))
            return status;
    }
    return PAPI_OK;
}

static int check_all_placed(const struct builder *builder)
{
    const struct perf_counters *set = builder->set;
    bool placed[MAX_NATIVES] = {false};

    for (int i = 0; i < set->tap_count; i++)
        placed[set->taps[i].native] = true;
    for (int native = 0; native < set->native_count; native++) {
        const struct encoding *encoding = &builder->natives[native].encodings[0];
        struct place place = builder->opening->places[0];

        if (placed[native])
            continue;
        if (builder->scope->granularity == PAPI_GRN_PROC && encoding->cpu < 0)
            return explain_refusal(set->conversions[native].name, encoding, place, -ESRCH);
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                            "%s cannot count on CPU %d, which is offline or another kind of core; choose a CPU from "
                            "its PMU's 'cpus' in " PMU_FOLDER,
                            set->conversions[native].name, encoding->cpu >= 0 ? encoding->cpu : place.cpu);
    }
    return PAPI_OK;
}

static int allocate(struct builder *builder)
{
    const struct request *request = builder->opening->request;
    size_t places = (size_t)builder->opening->place_count, witnesses = request->start_on_exec;
    size_t groups = (size_t)builder->plan.count + witnesses, legs = witnesses, taps = 0;

    for (int i = 0; i < builder->plan.count; i++) {
        legs += (size_t)builder->plan.groups[i].leg_count;
        taps += (size_t)builder->plan.groups[i].tap_count;
    }
    struct perf_counters *set = builder->set = calloc(1, sizeof *set + places * taps * sizeof *set->taps);
    if (!set)
        return fail_no_memory();
    set->process = getpid();
    set->conversions = calloc((size_t)request->count + 1, sizeof *set->conversions);
    set->groups = calloc(places * groups + 1, sizeof *set->groups);
    set->legs = calloc(places * legs + 1, sizeof *set->legs);
    return set->conversions && set->groups && set->legs ? PAPI_OK : fail_no_memory();
}

/* On a CPU that no PMU serves, the kernel passes over even a pinned group, and says nothing. */
static void describe_set(const struct builder *builder)
{
    const struct request *request = builder->opening->request;
    struct perf_counters *set = builder->set;

    set->thread = counts_calling_thread(builder) ? arch_thread() : 0;
    set->multiplexed = builder->scope->multiplex;
    set->reads_singly = scope_is_inherited(builder->scope);
    set->pinned = scope_is_pinned(builder->scope);
    set->is_untimed = set->pinned && set->thread;
    set->start_on_exec = request->start_on_exec;
    set->native_count = request->count;
    for (int i = 0; i < set->native_count; i++) {
        const struct native *native = &builder->natives[i];
        enum family family = native->encodings[0].family;
        bool is_served = family != FAMILY_CORE || !builder->opening->has_unserved_cpus;

        set->conversions[i] = (struct conversion){
            .name = native->request->name,
            .scale = native->unit.scale,
            .is_level = native->unit.is_level,
            .is_tied = native->partial,
            .never_waits = !native->partial && (family == FAMILY_SOFTWARE || (set->pinned && is_served)),
            .spans_kinds = native->encodings[0].kind && !native->partial,
            .unproved = native->unproved,
        };
        set->is_untimed &= set->conversions[i].never_waits;
        set->needs_counters |=
            family == FAMILY_CORE || (family == FAMILY_OTHER && builder->opening->places[0].tid >= 0);
    }
    /* A trial of the fit runs the groups, unless another set stands in for them. */
    set->is_at_rest = !set->needs_counters || set->reads_singly;
}

int build_set(struct builder *builder)
{
    int status = allocate(builder);

    if (status != PAPI_OK)
        return status;
    describe_set(builder);
    if (!builder->opening->request->trial)
        linger_make_room(builder->set);
    status = open_places(builder);
    return status == PAPI_OK ? check_all_placed(builder) : status;
}

void set_free(struct perf_counters *set)
{
    legs_close(set->legs, set->leg_count, set->process == getpid());
    linger_withdraw(set);
    free(set->conversions);
    free(set->groups);
    free(set->legs);
    free(set);
}
