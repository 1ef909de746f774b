/* papi_stat: counts a command, running processes or threads, a control group, or CPUs.
 *
 * options.c reads the command line, and selection.c makes a plan of src/measure from it. For each run, runs.c has
 * attach.c or cpus.c cover the target with meters (posts.c), whose readings results.c adds up. report.c writes them. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "os/error.h"
#include "utils/common/command.h"
#include "utils/papi_stat/notes.h"
#include "utils/papi_stat/options.h"
#include "utils/papi_stat/regions.h"
#include "utils/papi_stat/runs.h"
#include "utils/papi_stat/words.h"

static struct selection selection;

static int count_from_outside(struct options *options, const struct launch *launch)
{
    static struct results results;
    static struct report report;
    static struct runs runs;
    struct target *target = &options->target;

    selection.plan.place = runs_place(target, options->split);
    selection_make(&selection, &options->wishes);
    selection_note_missing_pmu(&selection);
    results_create(&results, &selection);
    report = (struct report){options->format, options->interval_ms > 0, &results, target, .launch = *launch};
    report_open(&report, options->output);
    if (options->split == SPLIT_THREAD && target->kind == TARGET_PROCESSES && !target->with_children)
        note("With --per-thread and --no-children, threads that start later are not counted.");

    runs = (struct runs){.posts = {target, &results, .split = options->split},
                         .report = &report,
                         .repeats = options->repeats,
                         .interval_nsec = options->interval_ms * 1000000LL};
    runs_measure(&runs);
    if (results.wall.size) {
        explain_figures(&results, target->command != NULL);
        report.status = target->command && !runs.launcher.child.pid ? runs.launcher.status : NO_STATUS;
        report.signal = runs.launcher.child.signal;
        runs.failed |= !report_finish(&report);
    }
    int status = launcher_status(&runs.launcher);
    return runs.failed ? STATUS_OWN_FAILURE : status;
}

/* What the program would count by itself is what --passes splits, if no flag names anything. */
static void wish_as_regions_would(struct wishes *wishes)
{
    const char *events = getenv("PAPI_EVENTS"), *groups = getenv("PAPI_HL_GROUPS"), *file = getenv("PAPI_METRICS_FILE");

    if (events && event_list_add(&wishes->events, events, strlen(events), (struct origin){0}) != PAPI_OK)
        die("PAPI_EVENTS: %s", error_text());
    if (groups && *groups)
        wishes_add_groups(wishes, allocated(strdup(groups)), PREFER_GROUP);
    if (file && *file)
        wishes_add_metric_file(wishes, allocated(strdup(file)));
}

static int count_in_regions(struct options *options, const struct launch *launch)
{
    static struct region_runs runs;

    if (launch->ranks > 1)
        usage_error("--regions runs the whole job; put it before the launcher: papi_stat --regions -- mpirun ...");
    if (options->passes && wishes_are_empty(&options->wishes))
        wish_as_regions_would(&options->wishes);
    if (options->passes || !wishes_are_empty(&options->wishes))
        selection_make(&selection, &options->wishes);
    runs = (struct region_runs){&selection,
                                options->target.command,
                                options->repeats,
                                options->keep ? output_expand(options->keep, getpid(), launch) : NULL,
                                options->output ? output_expand(options->output, getpid(), launch) : NULL,
                                options->format};
    return regions_run(&runs);
}

int main(int argc, char **argv)
{
    struct options *options = options_parse(argc, argv);
    struct launch launch;
    struct timespec started;

    clock_gettime(CLOCK_REALTIME, &started);
    launch_identify(&launch, getpid(), started);
    library_start();
    selection.plan.fitting = options->passes ? FIT_IN_PASSES : FIT_OR_MULTIPLEX;
    selection.plan.allows_copies = options->passes || !options->regions;
    return options->regions ? count_in_regions(options, &launch) : count_from_outside(options, &launch);
}
