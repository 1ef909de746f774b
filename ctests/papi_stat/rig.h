/* papi_stat's parts, put together on a scripted machine, with the test in the place of the command. */
#ifndef CTESTS_PAPI_STAT_RIG_H
#define CTESTS_PAPI_STAT_RIG_H

#include "sim/kernel/sim.h"
#include "support/fixtures.h"
#include "utils/papi_stat/posts.h"

/* A test may set the plan's fitting, the wishes and the split before rig_plan. */
extern struct rig {
    struct wishes wishes;
    struct selection selection;
    struct target target;
    struct results results;
    struct posts posts;
} rig;

/* For those CPUs; NULL is all, and "" the calling thread. */
void rig_plan(const char *machine, const char *cpus, const char *events);
void rig_begin(int pass);
void rig_end(void);

void rig_work_on(int cpu, long long instructions);

/* Of the event that was named in that place. Sheet 0 is the total. */
struct figure rig_figure(int sheet, int shown, enum period period);
long long rig_exact_count(int sheet, int shown);

#endif
