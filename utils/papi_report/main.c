/* papi_report: shows what the region calls, papi_stat or papi_record measured. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "definitions/text_file.h"
#include "os/error.h"
#include "utils/papi_report/export.h"
#include "utils/papi_report/folders.h"
#include "utils/papi_report/gate.h"
#include "utils/papi_report/load.h"
#include "utils/papi_report/page.h"
#include "utils/papi_report/papi_style.h"
#include "utils/profile/report.h"
#include "utils/roofline/ceilings.h"

enum { STATUS_REGRESSION = 3 };

static struct {
    bool json, csv, html, trace, raw, diff;
    const char *limit, *least, *sort, *roofline, *papi_style;
    int top;
    struct choice events;
    json_t *metric_files;
} options;

static struct loading loading;
static struct profile_options profile;

static void add_event(const char *name)
{
    options.events.names = with_room(options.events.names, options.events.count, sizeof(char *));
    options.events.names[options.events.count++] = name;
}

/* A list, as papi_stat's -e takes. */
static void take_event(const char *text)
{
    struct span list = span_of(text), name;

    if (!strchr(text, ',')) {
        add_event(text);
        return;
    }
    while (event_list_take(&list, &name) != 0)
        add_event(text_format("%.*s", (int)span_length(name), name.start));
}

static void take_metric_file(const char *path)
{
    if (!options.metric_files)
        loading.metric_files = options.metric_files = json_array();
    add_path(options.metric_files, path);
}

static const struct flag flags[] = {
    JSON_FLAG(&options.json),
    {0, "csv", NULL, "print CSV", .given = &options.csv},
    {0, "raw", NULL, "with --csv: a row for each rank, thread, region and event", .given = &options.raw},
    {0, "html", NULL, "print a web page that needs no other file", .given = &options.html},
    {0, "trace", NULL, "print what PAPI_HL_TRACE=1 kept, for Perfetto", .given = &options.trace},
    {0, "flat", NULL, "one row for each name, wherever it was called", .given = &loading.flat},
    {0, "per-rank", NULL, "one row for each region and rank", .given = &loading.per_rank},
    {0, "sort", "KEY", "sort by time, exclusive, calls, name, an event or a metric", .text = &options.sort},
    {0, "top", "N", "show only the N greatest regions", .number = &options.top, .min = 1, .max = INT_MAX},
    {'e', "event", "EVENT,...", "compare, or show over threads, only these events or 'time'", .take = take_event},
    {0, "metrics", "FILE", "add the metrics of this file; may be repeated", .take = take_metric_file},
    {0, "roofline", "FILE", "with --html: plot the regions under papi_roofline's ceilings", .text = &options.roofline},
    {0, "combine", NULL, "join runs of one program: passes and repeats", .given = &loading.combine},
    {0, "merge", NULL, "add up files even if they are of different runs", .given = &loading.merge},
    {0, "diff", NULL, "compare two runs, A and B", .given = &options.diff},
    {0, "fail-above", "PERCENT", "with --diff: exit with 3 if a region grew by more than this", .text = &options.limit},
    {0, "ignore-below", "PERCENT", "with --fail-above: leave out regions below this share of the run",
     .text = &options.least},
    {0, "papi-style", "FORM", "print as PAPI's script does: summary or detail, then -raw or -derived",
     .text = &options.papi_style},
    PROFILE_FLAGS(profile),
    {0},
};

static const struct command command = {
    .name = "papi_report",
    .operands = "[FOLDER|FILE]...",
    .summary = "Shows the regions of a run as a tree, with their times, counts and metrics; or a profile.",
    .details = "With no operand it reads papi_hl_output, in $PAPI_OUTPUT_DIRECTORY if that is set.\n"
               "--fail-above judges the elapsed time unless --event names events.",
    .flags = flags,
};

static double percentage(const char *flag, const char *text)
{
    char *end;
    double percent = strtod(text, &end);

    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        usage_error("%s needs a percentage such as 5 or 2.5, not '%s'", flag, text);
    return percent;
}

static size_t terminal_width(void)
{
    struct winsize size;
    long long columns;

    if (parse_integer(getenv("COLUMNS"), &columns) && columns > 0 && columns < INT_MAX)
        return (size_t)columns;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : SIZE_MAX;
}

static void show_page(struct page *page, const struct ceilings *ceilings)
{
    if (options.html)
        page_write_html(stdout, page, ceilings);
    else
        page_write_text(stdout, page, terminal_width());
    page_free(page);
}

static struct run *loaded(struct run *run)
{
    if (!run)
        die("%s", loading.problem);
    return run;
}

static _Noreturn void die_of_unknown_name(const struct run *run, const char *name)
{
    static char *names; /* not a leak, for a sanitizer */

    names = text_copy("time");
    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        text_append(&names, ", ", run->quantities[i].name);
    die("the reports have no event '%s'; choose from %s", name, names);
}

static bool any_has(const struct run *runs, const char *name)
{
    for (const struct run *run = runs; run; run = run->next)
        if (run_quantity(run, name) != NO_QUANTITY)
            return true;
    return false;
}

/* Each name must be in one of the two lists of runs. */
static void check_events(const struct run *runs, const struct run *others)
{
    for (size_t i = 0; i < options.events.count; i++)
        if (!any_has(runs, options.events.names[i]) && !any_has(others, options.events.names[i]))
            die_of_unknown_name(runs, options.events.names[i]);
}

static void arrange(struct run *run)
{
    const char *key = options.sort ? options.sort : "time";

    if ((options.sort || options.top) && !run_sort(run, key))
        die_of_unknown_name(run, key);
    if (options.top)
        run_keep_top(run, key, (size_t)options.top);
}

static void show_trace(char *const *paths, size_t count)
{
    struct run *run;

    loading.trace = true;
    run = loaded(load_runs(paths, count, &loading));
    if (run->next)
        die("a trace is of one run, and here are %zu; name one, such as %s", run_count(run), run->path);
    if (!run_has_trace(run))
        die("the reports hold no trace; run the program with PAPI_HL_TRACE=1");
    if (run->calls_not_traced > 0)
        run_note(run, "The trace lacks %.0Lf calls, for which there was no room", run->calls_not_traced);
    run_write_trace(stdout, run);
    run_tell_notes(run);
    run_free(run);
}

static void show_raw_rows(char *const *paths, size_t count)
{
    struct run *runs = loaded(load_runs(paths, count, &loading));

    check_events(runs, runs);
    runs_write_raw_csv(stdout, runs, options.events);
    for (const struct run *run = runs; run; run = run->next)
        run_tell_notes(run);
    run_free(runs);
}

static void show_run(char *const *paths, size_t count)
{
    struct run *run = loaded(load_summary(paths, count, &loading));
    struct ceilings ceilings;
    struct page page;

    check_events(run, run);
    arrange(run);
    if (options.roofline && ceilings_load(&ceilings, options.roofline) < 0)
        die("%s", error_text());
    if (options.roofline && !run_has_roofline(run))
        die("a roofline needs the metrics arithmetic_intensity and roofline_rate; run the program with "
            "PAPI_HL_GROUPS=roofline, or define them in a file for --metrics");
    if (options.json) {
        run_write_json(stdout, run);
    } else if (options.csv) {
        run_write_csv(stdout, run);
        run_tell_notes(run);
    } else {
        page_of_run(&page, run, options.events);
        show_page(&page, options.roofline ? &ceilings : NULL);
    }
    run_free(run);
}

static int show_diff(char *const *paths)
{
    struct gate gate = {options.limit ? percentage("--fail-above", options.limit) : 0,
                        options.least ? percentage("--ignore-below", options.least) : 0, options.events.count == 0};
    struct run *before = loaded(load_summary(paths, 1, &loading)),
               *after = loaded(load_summary(paths + 1, 1, &loading));
    enum verdict verdict;
    struct diff diff;
    struct page page;

    check_events(before, after);
    arrange(before);
    arrange(after);
    diff_create(&diff, before, after, options.events);
    if (options.json) {
        diff_write_json(stdout, &diff);
    } else if (options.csv) {
        diff_write_csv(stdout, &diff);
        run_tell_notes(before);
        run_tell_notes(after);
    } else {
        page_of_diff(&page, &diff);
        show_page(&page, NULL);
    }
    fflush(stdout);
    verdict = options.limit ? gate_judge(&diff, gate) : WITHIN_LIMIT;
    diff_free(&diff);
    run_free(before);
    run_free(after);
    return verdict == ABOVE_LIMIT ? STATUS_REGRESSION : verdict == NOT_JUDGED ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int show(char *const *paths, size_t count)
{
    int status = EXIT_SUCCESS;

    if (options.papi_style)
        write_papi_style(stdout, options.papi_style, paths, count, &loading);
    else if (options.diff)
        status = show_diff(paths);
    else if (options.trace)
        show_trace(paths, count);
    else if (options.raw)
        show_raw_rows(paths, count);
    else
        show_run(paths, count);
    return loading.damaged ? EXIT_FAILURE : status;
}

/* The folder around papi_hl_output is named, where there is one, so that the runs beside it are mentioned. */
static int show_latest_run(void)
{
    const char *directory = getenv("PAPI_OUTPUT_DIRECTORY");
    static char *path, *parent;
    int status;

    parent = text_copy(directory && *directory ? directory : ".");
    path = directory && *directory ? text_format("%s/papi_hl_output", directory) : text_copy("papi_hl_output");
    status = show(is_folder(path) ? &parent : &path, 1);
    free(path);
    free(parent);
    return status;
}

static void check_usage(size_t count)
{
    bool arranges = options.sort || options.top || loading.per_rank || options.metric_files;

    if (options.json + options.csv + options.html + options.trace + !!options.papi_style > 1)
        usage_error("choose one of --json, --csv, --html, --trace and --papi-style");
    if (options.diff && count != 2)
        usage_error("--diff needs two runs, each a folder or a file");
    if (options.limit && !options.diff)
        usage_error("--fail-above needs --diff");
    if (options.least && !options.limit)
        usage_error("--ignore-below needs --fail-above");
    if (options.raw && !options.csv)
        usage_error("--raw needs --csv");
    if (options.roofline && (!options.html || options.diff))
        usage_error("--roofline needs --html, and one run");
    if (loading.combine && loading.merge)
        usage_error("choose one of --combine and --merge");
    if (loading.per_rank && (options.diff || options.html))
        usage_error("--per-rank does not go with --diff or --html");
    if ((options.raw || options.trace || options.papi_style) && (options.diff || arranges))
        usage_error("--raw, --trace and --papi-style do not go with --diff, --sort, --top, --per-rank or --metrics");
}

static int show_profile(char *const *paths, int count)
{
    if (options.limit || options.trace || options.raw || options.sort || options.top || options.roofline ||
        options.papi_style || options.metric_files || loading.flat || loading.per_rank || loading.combine)
        usage_error(
            "a profile takes only --json, --csv, --html, --diff, --event and the flags that --help marks for it");
    if (options.events.count > 1)
        usage_error("a profile is shown for one event at a time");
    profile.json = options.json;
    profile.csv = options.csv;
    profile.html = options.html;
    profile.diff = options.diff;
    profile.event = options.events.count ? options.events.names[0] : NULL;
    return profile_report(&profile, paths, count);
}

int main(int argc, char **argv)
{
    int first, count;

    json_prepare(NULL);
    first = command_parse(&command, argc, argv);
    count = argc - first;
    check_usage((size_t)count);
    if ((count > 0 && is_profile(argv[first])) || profile_flags_given(&profile))
        return command_finish(show_profile(argv + first, count));
    return command_finish(count > 0 ? show(argv + first, (size_t)count) : show_latest_run());
}
