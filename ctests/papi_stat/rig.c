#include "papi_stat/rig.h"

#include <string.h>

#include "utils/papi_stat/cpus.h"

struct rig rig;

void rig_plan(const char *machine, const char *cpus, const char *events)
{
    if (machine)
        sim_boot(machine);
    sim_grant_perfmon();
    init_library();
    if (!cpus || *cpus) {
        target_cpus(&rig.target, cpus);
        rig.selection.plan.place = cpus_place(&rig.target, rig.posts.split);
    }
    CHECK_OK(event_list_add(&rig.wishes.events, events, strlen(events), (struct origin){0}));
    rig.selection.plan.allows_copies = true;
    selection_make(&rig.selection, &rig.wishes);
    results_create(&rig.results, &rig.selection);
    rig.posts.target = &rig.target;
    rig.posts.results = &rig.results;
}

void rig_begin(int pass)
{
    results_begin_run(&rig.results, pass);
    CHECK_OK(target_is_cpus(&rig.target) ? cpus_cover(&rig.posts)
                                         : posts_add(&rig.posts, &(struct post_order){.takes = TAKES_ALL}));
    posts_begin(&rig.posts);
}

void rig_end(void)
{
    posts_read(&rig.posts);
    results_keep_run(&rig.results);
    series_add(&rig.results.pass_wall[rig.results.pass], 1e9);
    posts_close(&rig.posts);
}

void rig_work_on(int cpu, long long instructions)
{
    sim.cpu = cpu;
    sim_work(instructions);
}

struct figure rig_figure(int sheet, int shown, enum period period)
{
    struct figure figure;

    CHECK(sheet < rig.results.sheet_count);
    CHECK(event_figure(&rig.results, rig.results.sheets[sheet], rig.selection.shown[shown].event, period, &figure));
    return figure;
}

long long rig_exact_count(int sheet, int shown)
{
    struct figure figure = rig_figure(sheet, shown, MEAN_OF_RUNS);

    CHECK_EQ(figure.quality, QUALITY_EXACT);
    return (long long)figure.number;
}
