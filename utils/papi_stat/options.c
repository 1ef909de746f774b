#include "utils/papi_stat/options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "os/error.h"
#include "utils/common/child.h"
#include "utils/common/json.h"

static struct options options = {.repeats = 1};

static struct {
    const char *domain, *cgroup;
    char *processes, *threads, *cpus;
    bool all_cpus, no_children;
    bool formats[FORMAT_OPENMETRICS + 1];
    bool splits[SPLIT_KIND + 1];
} given;

static void take_events(const char *names)
{
    struct event_list *events = &options.wishes.events;
    int before = events->count;

    if (event_list_add(events, names, strlen(names), (struct origin){0}) != PAPI_OK)
        usage_error("%s", error_text());
    if (events->count == before)
        usage_error("-e needs the name of an event");
}

static void take_groups(const char *names)
{
    wishes_add_groups(&options.wishes, names, PREFER_GROUP);
}

static void take_metrics(const char *names)
{
    wishes_add_groups(&options.wishes, names, PREFER_METRIC);
}

static void take_metric_file(const char *path)
{
    wishes_add_metric_file(&options.wishes, path);
}

static void take_config(const char *path)
{
    if (config_load(&options.wishes.events, path) != PAPI_OK)
        die("%s", error_text());
}

static void append(char **list, const char *more)
{
    char *earlier = *list;

    if (asprintf(list, "%s%s%s", earlier ? earlier : "", earlier ? "," : "", more) < 0)
        die("out of memory");
    free(earlier);
}

static void take_processes(const char *ids)
{
    append(&given.processes, ids);
}

static void take_threads(const char *ids)
{
    append(&given.threads, ids);
}

static void take_cpus(const char *list)
{
    append(&given.cpus, list);
}

static const struct flag flags[] = {
    {'e', "events", "EVENT,...", "count these events", .take = take_events},
    {'g', "group", "GROUP,...", "count a ready set, and give its metrics", .take = take_groups},
    {'M', "metric", "METRIC,...", "count what these metrics need", .take = take_metrics},
    {0, "metrics", "FILE", "define metrics and groups of your own", .take = take_metric_file},
    {0, "config", "FILE", "count the events of a PerfSuite XML file or a plain list", .take = take_config},
    {0, "domain", "MODE", "count in user (the default), kernel or all modes", .text = &given.domain},
    {'p', "pid", "PID,...", "count running processes, with their descendants", .take = take_processes},
    {0, "no-children", NULL, "count the command or the processes alone", .given = &given.no_children},
    {'t', "tid", "TID,...", "count just these threads", .take = take_threads},
    {'G', "cgroup", "CGROUP", "count a control group, by its path", .text = &given.cgroup},
    {'a', "all-cpus", NULL, "count whatever runs on any CPU", .given = &given.all_cpus},
    {'C', "cpus", "LIST", "count whatever runs on these CPUs, such as 0-3,8", .take = take_cpus},
    {0, "per-thread", NULL, "with -p or -t: add a row for each thread", .given = &given.splits[SPLIT_THREAD]},
    {0, "per-process", NULL, "with -p or -t: for each process", .given = &given.splits[SPLIT_PROCESS]},
    {0, "per-cpu", NULL, "with -a or -C: for each CPU", .given = &given.splits[SPLIT_CPU]},
    {0, "per-core", NULL, "with -a or -C: for each core", .given = &given.splits[SPLIT_CORE]},
    {0, "per-socket", NULL, "with -a or -C: for each socket", .given = &given.splits[SPLIT_SOCKET]},
    {0, "per-kind", NULL, "with -a or -C: for each kind of core", .given = &given.splits[SPLIT_KIND]},
    {0, "passes", NULL, "run the command as often as exact counts need", .given = &options.passes},
    {'r', "repeat", "N", "give the mean and spread of N runs", .number = &options.repeats, .min = 1, .max = 1000000},
    {0, "regions", NULL, "have the program's own regions count, and join the runs", .given = &options.regions},
    {0, "keep", "FOLDER", "with --regions: keep the runs there (papi_runs)", .text = &options.keep},
    {'I', "interval", "MS", "also print the counts of every MS milliseconds", .number = &options.interval_ms, .min = 1,
     .max = INT_MAX},
    {'o', "output", "FILE", "write there; %p, %h and %r are pid, host and rank", .text = &options.output},
    {0, "csv", NULL, "print CSV", .given = &given.formats[FORMAT_CSV]},
    JSON_FLAG(&given.formats[FORMAT_JSON]),
    {0, "openmetrics", NULL, "print for Prometheus; each interval replaces the file of -o",
     .given = &given.formats[FORMAT_OPENMETRICS]},
    {0}};

static const struct command command = {
    .name = "papi_stat",
    .operands = "[--] [COMMAND [ARGUMENT...]]",
    .summary = "Count the events of a command, with its threads and children. With -p, -t, -G, -a or -C,\n"
               "count that instead, until it ends, the command ends or Ctrl-C.",
    .details = "papi_avail --groups lists the groups and their metrics.\n"
               "The summary goes to standard error; with -o - to standard output.\n"
               "The status is the command's, or 125 if papi_stat itself fails.",
    .flags = flags,
    .flags_end_at_operand = true,
    .usage_status = STATUS_OWN_FAILURE,
    .failure_status = STATUS_OWN_FAILURE};

/* The index of the one that is set, or 0. */
static int only_one(const bool *chosen, int count, const char *names)
{
    int found = 0;

    for (int i = 1; i < count; i++) {
        if (chosen[i] && found)
            usage_error("choose one of %s", names);
        found = chosen[i] ? i : found;
    }
    return found;
}

static void choose_target(struct target *target)
{
    const bool kinds[] = {[TARGET_PROCESSES] = given.processes,
                          [TARGET_THREADS] = given.threads,
                          [TARGET_CGROUP] = given.cgroup,
                          [TARGET_SOME_CPUS] = given.cpus || given.all_cpus};
    enum target_kind kind = (enum target_kind)only_one(kinds, sizeof kinds / sizeof *kinds, "-p, -t, -G, and -a or -C");

    if (kind == TARGET_COMMAND && !target->command)
        usage_error("nothing to count; give a command, -p PID, -t TID, -G CGROUP, -a or -C LIST");
    if (!target->command && (options.passes || options.repeats > 1))
        usage_error("%s needs a command to run again, such as 'sleep 5'", options.passes ? "--passes" : "-r");
    if (given.no_children && kind > TARGET_THREADS)
        usage_error("--no-children needs a command or -p");
    target->with_children = !given.no_children && kind != TARGET_THREADS;
    if (kind == TARGET_COMMAND)
        target_command(target);
    else if (kind == TARGET_CGROUP)
        target_cgroup(target, given.cgroup);
    else if (kind == TARGET_SOME_CPUS)
        target_cpus(target, given.cpus);
    else
        target_tasks(target, kind, kind == TARGET_THREADS ? given.threads : given.processes);
}

static void check_combination(const struct target *target)
{
    bool splits_tasks = options.split == SPLIT_THREAD || options.split == SPLIT_PROCESS;

    if (splits_tasks && !target->task_count)
        usage_error("--per-thread and --per-process split a running target; give -p or -t");
    if (options.split != SPLIT_NONE && !splits_tasks && !target_is_cpus(target))
        usage_error("--per-cpu, --per-core, --per-socket and --per-kind split CPUs; give -a or -C");
    if (options.format == FORMAT_OPENMETRICS && (options.passes || options.repeats > 1 || options.regions))
        usage_error("--openmetrics follows one run, so it cannot have --passes, -r or --regions");
    if (options.keep && !options.regions)
        usage_error("--keep needs --regions");
    if (options.regions && (target->kind != TARGET_COMMAND || options.interval_ms || given.no_children))
        usage_error("with --regions the command counts itself, so there is no -p, -t, -G, -a, -C, -I or --no-children");
    if (options.regions && options.wishes.events.domain && options.wishes.events.domain != PAPI_DOM_USER)
        usage_error("regions count user mode; add :k, or :u:k, to an event to count the kernel");
}

struct options *options_parse(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv);

    inheritance_save();
    options.target.command = first < argc ? argv + first : NULL;
    options.format = (enum format)only_one(given.formats, FORMAT_OPENMETRICS + 1, "--csv, --json and --openmetrics");
    options.split = (enum split)only_one(given.splits, SPLIT_KIND + 1, "the options that begin with --per");
    if (given.domain && !domain_named(given.domain))
        usage_error("--domain needs user, kernel or all, not '%s'", given.domain);
    if (given.domain)
        options.wishes.events.domain = domain_named(given.domain);
    choose_target(&options.target);
    check_combination(&options.target);
    return &options;
}
