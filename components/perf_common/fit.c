/* Finds out, when an event is added, whether the set's groups will really get their counters. */
#include <errno.h>

#include "components/perf_common/builder.h"
#include "components/perf_common/descriptor.h"
#include "components/perf_common/groups.h"
#include "components/perf_common/refusal.h"

static int run_groups(const struct builder *builder, const struct planned_leg *newest)
{
    const struct perf_counters *set = builder->set;
    bool must_have_run = set->is_untimed && set->group_count == 1;
    struct sample sample;
    int status = groups_switch(set, PERF_EVENT_IOC_ENABLE);

    for (int i = 0; i < set->group_count && status == PAPI_OK; i++) {
        status = group_sample(set, &set->groups[i], &sample);
        if (status == PAPI_OK && must_have_run && sample.enabled > 0 && sample.running == 0)
            status = PAPI_ECLOST;
    }
    int disabled = groups_switch(set, PERF_EVENT_IOC_DISABLE);
    if (status == PAPI_ECLOST)
        return explain_taken(newest->name, &newest->encoding, builder->opening->places[0]);
    return status == PAPI_OK ? disabled : status;
}

/* A run shows only the kind of core that the thread is on. The kernel tries a new member against an empty PMU of any
 * kind, so one more for cycles stands in for the watchdog. The set's groups are those of the plan. */
static int allow_for_watchdog(const struct builder *builder)
{
    const struct place *here = builder->opening->places;

    for (int i = 0; i < builder->plan.count && builder->plan.count == builder->set->group_count; i++) {
        const struct planned_group *planned = &builder->plan.groups[i];
        const struct planned_leg *last = &planned->legs[planned->leg_count - 1];

        if (!last->encoding.kind || last->encoding.cpu >= 0 || planned->leg_count == 1)
            continue;
        struct encoding cycles = last->encoding;
        cycles.attr = (struct perf_event_attr){
            .config = (uint64_t)cycles.pmu << PERF_PMU_TYPE_SHIFT | PERF_COUNT_HW_CPU_CYCLES, .exclude_kernel = 1};
        int fd = descriptor_open(&cycles, *here, builder->set->groups[i].legs->fd);
        if (fd >= 0)
            kernel_close(fd);
        if (fd == -EINVAL && watchdog_holds_counter())
            return fail_because(PAPIX_CAUSE_COUNTERS_TAKEN, PAPI_ECNFLCT,
                                "no counter is free for %s on one of the kinds of core, since the NMI watchdog holds "
                                "one ('sudo sysctl kernel.nmi_watchdog=0' frees it); remove an event, or multiplex "
                                "them with PAPI_set_multiplex",
                                last->name);
    }
    return PAPI_OK;
}

static int confirm_here(const struct builder *builder, const struct planned_leg *newest)
{
    int status = run_groups(builder, newest);

    return status == PAPI_OK ? allow_for_watchdog(builder) : status;
}

int confirm_fit(const struct builder *builder)
{
    static const struct place here = {.tid = 0, .cpu = -1};
    const struct planned_leg *newest = NULL;

    for (int i = 0; i < builder->plan.count; i++)
        for (int leg = 0; leg < builder->plan.groups[i].leg_count; leg++)
            if (builder->plan.groups[i].legs[leg].encoding.family == FAMILY_CORE)
                newest = &builder->plan.groups[i].legs[leg];
    if (!newest || builder->scope->multiplex || builder->opening->request->trial)
        return PAPI_OK;
    if (counts_calling_thread(builder))
        return confirm_here(builder, newest);
    if (builder->opening->places[0].tid == -1 && !builder->scope->in_cgroup)
        return run_groups(builder, newest);

    /* Another thread may be asleep, so this one stands in for it. */
    struct request request = *builder->opening->request;
    struct opening opening = {.request = &request,
                              .places = &here,
                              .place_count = 1,
                              .has_unserved_cpus = builder->opening->has_unserved_cpus};
    struct builder stand_in = {
        .opening = &opening, .scope = &request.scope, .natives = builder->natives, .plan = builder->plan};

    request.scope = (struct scope){.granularity = PAPI_GRN_THR, .cpu = -1};
    request.start_on_exec = false;
    int status = build_set(&stand_in);
    if (status == PAPI_OK)
        status = confirm_here(&stand_in, newest);
    if (stand_in.set)
        set_free(stand_in.set);
    return status;
}
