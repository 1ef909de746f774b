/* Opens a request: encodes its natives, plans and opens their groups, and chooses the route by which they are read. */
#include <stdlib.h>

#include "components/perf_common/builder.h"
#include "components/perf_common/linger.h"
#include "components/perf_common/pages.h"
#include "components/perf_common/periods.h"

void counters_close(struct counters *counters)
{
    set_free(perf_counters_of(counters));
}

bool counters_read_in_user_space(struct counters *counters)
{
    return pages_are_current(perf_counters_of(counters));
}

/* A page that cannot be mapped, as past the limit on locked memory, only means that the group uses read(). */
static bool map_pages(const struct perf_counters *set, struct group *group)
{
    for (struct leg *leg = group->legs; leg < group->legs + group->leg_count; leg++) {
        if (!leg->page && (leg->needs_ring || kernel_map(leg->fd, 0, &leg->page) != 0))
            return false;
        if (!leg->page->cap_user_rdpmc || !arch_reads_width(leg->page->pmc_width) ||
            ((set->multiplexed || set->has_clock) && !leg->page->cap_user_time))
            return false;
    }
    for (struct tap *tap = group->taps; tap < group->taps + group->tap_count; tap++)
        tap->page = group->legs[tap->leg >= 0 ? tap->leg : 0].page;
    return true;
}

static void choose_route(struct perf_counters *set)
{
    bool all_mapped = true, is_simple = set->tap_count == set->native_count && set->tap_count && !set->has_periods;

    for (struct group *group = set->groups; group < set->groups + set->group_count; group++) {
        group->is_mapped = group->is_mapped && map_pages(set, group);
        all_mapped &= group->is_mapped;
    }
    for (const struct conversion *native = set->conversions; native < set->conversions + set->native_count; native++)
        is_simple &= native->scale == 1 && !native->is_level && !native->unproved;
    bool is_plain = is_simple && set->is_untimed && set->group_count == 1;
    set->head.any_thread = set->head.own_thread = is_plain ? &plain_calls : &general_calls;
    if (all_mapped && is_plain)
        set->head.own_thread = set->has_clock ? &clocked_calls : &mapped_calls;
    else if (all_mapped && is_simple && set->multiplexed)
        set->head.own_thread = &timed_calls;
    set->head.displaces = set->pinned && set->needs_counters;
}

/* Only the request decides on sampling: a period in a name would get the event throttled, for nobody's benefit. */
static int encode(const struct opening *opening, struct native *native)
{
    unsigned mark = files_mark();
    int status = files_confirm(mark, opening->encode(&opening->request->scope, native));

    for (int i = 0; i < native->count; i++) {
        struct perf_event_attr *attr = &native->encodings[i].attr;

        if (attr->sample_period && !native->request->period)
            attr->precise_ip = 0;
        attr->sample_period = periods_bearable(attr, native->request->period);
        attr->freq = 0;
    }
    return status;
}

static int open_planned(struct builder *builder)
{
    const struct opening *opening = builder->opening;
    const struct request *request = opening->request;
    bool is_served = !opening->has_unserved_cpus;

    builder->wants_pages = ARCH_USER_READS && opening->user_reads && counts_calling_thread(builder) &&
                           !request->trial && (!request->scope.multiplex || pages_time_waiting_events());
    struct plan_rules rules = {.multiplex = request->scope.multiplex,
                               .pinned = scope_is_pinned(&request->scope) && is_served,
                               .clock_from_time = builder->wants_pages && is_served};
    int status = plan_groups(builder->natives, request->count, rules, &builder->plan);
    if (status == PAPI_OK)
        status = build_set(builder);
    if (status == PAPI_OK)
        status = confirm_fit(builder);
    if (status == PAPI_OK)
        status = periods_prepare(builder->set, request);
    if (status != PAPI_OK)
        return status;
    watch_prepare(&builder->set->watch, request);
    choose_route(builder->set);
    if (request->fast_start && builder->set->head.any_thread == &plain_calls)
        linger_allow(builder->set, request->signalled);
    return PAPI_OK;
}

int counters_open(const struct opening *opening, struct counters **counters)
{
    const struct request *request = opening->request;
    struct native *natives = calloc((size_t)request->count + 1, sizeof *natives);
    struct builder builder = {.opening = opening, .scope = &request->scope, .natives = natives};
    int status = PAPI_OK;

    if (!natives)
        return fail_no_memory();
    for (int i = 0; i < request->count && status == PAPI_OK; i++) {
        natives[i] = (struct native){.request = &request->natives[i], .unit.scale = 1};
        status = encode(opening, &natives[i]);
    }
    if (status == PAPI_OK)
        status = open_planned(&builder);
    if (status == PAPI_OK)
        *counters = &builder.set->head;
    else if (builder.set)
        set_free(builder.set);
    plan_free(&builder.plan);
    for (int i = 0; i < request->count; i++)
        free(natives[i].encodings);
    free(natives);
    return status;
}
