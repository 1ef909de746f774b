/* A set while it is being opened. */
#ifndef PERF_COMMON_BUILDER_H
#define PERF_COMMON_BUILDER_H

#include "components/perf_common/set.h"

struct builder {
    const struct opening *opening;
    const struct scope *scope;
    const struct native *natives;
    struct plan plan;
    struct perf_counters *set;
    bool wants_pages;
};

static inline bool counts_calling_thread(const struct builder *builder)
{
    return builder->scope->granularity == PAPI_GRN_THR && builder->opening->places[0].tid == 0 &&
           !builder->scope->inherit;
}

static inline bool scope_is_inherited(const struct scope *scope)
{
    return scope->inherit || scope->granularity == PAPI_GRN_PROC;
}

/* A child's failure to get its counters would not show in the parent's read, but its times do. A control group comes
 * and goes on each CPU, and should not be lost for good at one bad moment. */
static inline bool scope_is_pinned(const struct scope *scope)
{
    return !scope->multiplex && !scope_is_inherited(scope) && !scope->in_cgroup;
}

/* build.c: opens the plan's groups at each place. builder->set is to be freed, even after a failure. */
int build_set(struct builder *builder);
void set_free(struct perf_counters *set);

/* fit.c: the kernel can accept a group that it will never schedule, as when the NMI watchdog holds a counter. */
int confirm_fit(const struct builder *builder);

/* legs.c: opens a group's legs, or closes them again and leaves *error as the kernel's. */
int legs_open(const struct builder *builder, const struct planned_group *planned, struct place place, bool for_pages,
              struct leg *legs, int *error);
void legs_close(struct leg *legs, int count, bool own_process);

#endif
