/* papi_stat: counts a command, a running process or CPUs. */
#include <limits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "os/error.h"
#include "utils/common/json.h"
#include "utils/papi_stat/groups.h"
#include "utils/papi_stat/runs.h"

static struct event_list wanted;

static struct {
    int pid, repeats, interval_ms, domain;
    const char *cpus, *output;
    bool all_cpus, passes, csv, json;
} options = {.repeats = 1};

static void take_events(const char *names)
{
    int before = wanted.count;

    if (event_list_add(&wanted, names, strlen(names), (struct origin){0}) != PAPI_OK)
        usage_error("%s", error_text());
    if (wanted.count == before)
        usage_error("-e needs the name of an event");
}

static void take_groups(const char *names)
{
    groups_add(&wanted, names);
}

static void take_config(const char *path)
{
    if (config_load(&wanted, path) != PAPI_OK)
        die("%s", error_text());
}

static void take_domain(const char *word)
{
    options.domain = domain_named(word);
    if (!options.domain)
        usage_error("--domain needs user, kernel or all, not '%s'", word);
}

static const struct flag flags[] = {
    {'e', "events", "EVENT,...", "count these events", .take = take_events},
    {'g', "group", "GROUP,...", "count those of a ready set that this machine has", .take = take_groups},
    {0, "config", "FILE", "count the events of a PerfSuite XML file or a plain list", .take = take_config},
    {0, "domain", "MODE", "count in user (the default), kernel or all modes", .take = take_domain},
    {'p', "pid", "PID", "count a running process", .number = &options.pid, .min = 1, .max = INT_MAX},
    {'a', "all-cpus", NULL, "count whatever runs on any CPU", .given = &options.all_cpus},
    {'C', "cpus", "LIST", "count whatever runs on these CPUs, such as 0-3,8", .text = &options.cpus},
    {0, "passes", NULL, "run the command as often as exact counts need", .given = &options.passes},
    {'r', "repeat", "N", "give the mean and spread of N runs", .number = &options.repeats, .min = 1, .max = 1000000},
    {'I', "interval", "MS", "also print the counts of every MS milliseconds", .number = &options.interval_ms, .min = 1,
     .max = INT_MAX},
    {'o', "output", "FILE", "write there; %p, %h and %r are pid, host and rank", .text = &options.output},
    {0, "csv", NULL, "print CSV", .given = &options.csv},
    JSON_FLAG(&options.json),
    {0}};

/* Gives the command, or NULL. */
static char *const *parse_arguments(int argc, char **argv)
{
    char details[PAPI_HUGE_STR_LEN];
    const struct command command = {
        .name = "papi_stat",
        .operands = "[--] [COMMAND [ARGUMENT...]]",
        .summary = "Count the events of a command, with its threads and children. With -p, -a or -C, count\n"
                   "that instead, until the command ends, the process exits or Ctrl-C.",
        .details = details,
        .flags = flags,
        .flags_end_at_operand = true,
        .usage_status = STATUS_OWN_FAILURE,
        .failure_status = STATUS_OWN_FAILURE};

    snprintf(details, sizeof details,
             "The groups are %s.\nThe summary goes to standard error; with -o - to standard output.\n"
             "The status is the command's, or 125 if papi_stat itself fails.",
             group_names());
    int first = command_parse(&command, argc, argv);
    return first < argc ? argv + first : NULL;
}

static void choose_target(struct target *target)
{
    bool cpus = options.all_cpus || options.cpus;

    if (options.pid && cpus)
        usage_error("-p counts a process and %s counts CPUs; choose one", options.cpus ? "-C" : "-a");
    if (!target->command && !options.pid && !cpus)
        usage_error("nothing to count; give a command, -p PID, -a or -C LIST");
    if (!target->command && (options.passes || options.repeats > 1))
        usage_error("%s needs a command to run again, such as 'sleep 5'", options.passes ? "--passes" : "-r");
    if (options.pid)
        target_process(target, options.pid);
    else if (cpus)
        target_cpus(target, options.cpus);
    else
        target_command(target);
}

static enum format choose_format(void)
{
    if (options.csv && options.json)
        usage_error("choose one of --csv and --json");
    if (options.json && options.interval_ms && !options.output)
        usage_error("-I prints to standard error, so --json needs -o FILE; --csv can hold the intervals too");
    if (options.json)
        return FORMAT_JSON;
    return options.csv ? FORMAT_CSV : FORMAT_TEXT;
}

static void explain_coverage(struct results *results, const struct target *target)
{
    bool turns = false, partial = false;

    for (int i = 0; i < results->count; i++) {
        const struct event_result *event = &results->events[i];
        struct reading mean = result_mean(event);

        turns |= took_turns(event, mean);
        partial |= !took_turns(event, mean) && mean.coverage > 0 && mean.coverage < 1;
    }
    if (turns)
        results_note(results,
                     "The events did not fit the counters, and took turns. For exact counts, %s--passes, which runs "
                     "the command once for each set that fits.",
                     target->command ? "add " : "name fewer, or add a command such as 'sleep 5' and ");
    if (partial)
        results_note(results, "A partial count is of an event that is tied to one CPU or kind of core, or else an "
                              "estimate for one whose counter another program held for a time.");
}

int main(int argc, char **argv)
{
    static struct target target;
    static struct results results;
    static struct report report = {.results = &results, .target = &target};
    static struct counters counters = {.results = &results, .target = &target};
    struct runs runs = {.counters = &counters, .report = &report};
    struct timespec started;

    target.command = parse_arguments(argc, argv);
    inheritance_save();
    report.format = choose_format();
    choose_target(&target);
    if (!wanted.count)
        groups_add(&wanted, "default");
    if (options.domain)
        wanted.domain = options.domain;

    library_start();
    counters.split = options.passes;
    counters.in_intervals = options.interval_ms > 0;
    counters_plan(&counters, &wanted);
    clock_gettime(CLOCK_REALTIME, &started);
    launch_identify(&report.launch, getpid(), started);
    report_open(&report, options.output);

    runs.repeats = options.repeats;
    runs.interval_nsec = options.interval_ms * 1000000LL;
    runs_measure(&runs);
    if (results.wall.size) {
        explain_coverage(&results, &target);
        report.status = target.command && !runs.child.pid ? runs.status : NO_STATUS;
        runs.failed |= !report_finish(&report);
    }
    return runs_finish(&runs);
}
