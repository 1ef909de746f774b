/* papi_report: shows what the region calls or papi_stat measured. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "utils/common/json.h"
#include "utils/papi_report/export.h"
#include "utils/papi_report/load.h"
#include "utils/papi_report/page.h"
#include "utils/papi_report/summary.h"
#include "utils/papi_report/text.h"

enum { STATUS_REGRESSION = 3 };

static struct {
    bool json, csv, html, diff, merge;
    const char *event, *limit;
} options;

static const struct flag flags[] = {
    JSON_FLAG(&options.json),
    {0, "csv", NULL, "print CSV", .given = &options.csv},
    {0, "html", NULL, "print a web page that needs no other file", .given = &options.html},
    {0, "diff", NULL, "compare two runs, A and B", .given = &options.diff},
    {0, "fail-above", "PERCENT", "with --diff: exit with 3 if a region grew by more than this", .text = &options.limit},
    {'e', "event", "EVENT", "compare, or show over threads, only this event or 'time'", .text = &options.event},
    {0, "merge", NULL, "add up files even if they are of different runs", .given = &options.merge},
    {0},
};

static const struct command command = {
    .name = "papi_report",
    .operands = "[FOLDER|FILE]...",
    .summary = "Shows the regions of a run as a tree, with their times, counts and metrics.",
    .details = "With no operand it reads papi_hl_output, in $PAPI_OUTPUT_DIRECTORY if that is set.\n"
               "--fail-above judges the time unless --event names an event.",
    .flags = flags,
};

static double parse_limit(void)
{
    char *end;
    double limit = strtod(options.limit, &end);

    if (end == options.limit || (*end && strcmp(end, "%") != 0) || !isfinite(limit) || limit < 0)
        usage_error("--fail-above needs a percentage such as 5 or 2.5, not '%s'", options.limit);
    return limit;
}

static size_t terminal_width(void)
{
    struct winsize size;

    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : SIZE_MAX;
}

static void show_page(struct page *page)
{
    if (options.html)
        page_write_html(stdout, page);
    else
        page_write_text(stdout, page, terminal_width());
    page_free(page);
}

/* CSV has no place for them. A skipped file has been named already. */
static void show_notes(const struct run *run)
{
    for (size_t i = 0; i < json_array_size(run->notes); i++) {
        char *note = text_visible(json_string_value(json_array_get(run->notes, i)));

        if (strncmp(note, "Skipped ", strlen("Skipped ")) != 0)
            notice("%s", note);
        free(note);
    }
}

static _Noreturn void die_of_unknown_event(const struct run *run)
{
    char *names = text_copy("time");

    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        text_append(&names, ", ", run->quantities[i].name);
    die("the reports have no event '%s'; choose from %s", options.event, text_visible(names));
}

static int show_run(char *const *paths, int count)
{
    bool damaged = false;
    struct run *run = load_run(paths, count, options.merge, &damaged);
    size_t chosen = options.event ? run_quantity(run, options.event) : NO_QUANTITY;
    struct page page;

    if (options.event && chosen == NO_QUANTITY)
        die_of_unknown_event(run);
    if (options.json) {
        run_write_json(stdout, run);
    } else if (options.csv) {
        run_write_csv(stdout, run);
        show_notes(run);
    } else {
        page_of_run(&page, run, chosen);
        show_page(&page);
    }
    run_free(run);
    return damaged ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int show_diff(char *const *paths)
{
    double limit = options.limit ? parse_limit() : 0;
    bool damaged = false;
    struct run *before = load_run(paths, 1, options.merge, &damaged);
    struct run *after = load_run(paths + 1, 1, options.merge, &damaged);
    enum verdict verdict;
    struct diff diff;
    struct page page;

    diff_create(&diff, before, after, options.event);
    if (diff.quantity_count == 0)
        die_of_unknown_event(before);
    if (options.json) {
        diff_write_json(stdout, &diff);
    } else if (options.csv) {
        diff_write_csv(stdout, &diff);
        show_notes(before);
        show_notes(after);
    } else {
        page_of_diff(&page, &diff);
        show_page(&page);
    }
    fflush(stdout);
    verdict = options.limit ? diff_judge(&diff, limit) : WITHIN_LIMIT;
    diff_free(&diff);
    run_free(before);
    run_free(after);
    if (verdict == ABOVE_LIMIT)
        return STATUS_REGRESSION;
    return damaged || verdict == NOT_JUDGED ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int show_latest_run(void)
{
    const char *directory = getenv("PAPI_OUTPUT_DIRECTORY");
    char *path = directory && *directory ? text_format("%s/papi_hl_output", directory) : text_copy("papi_hl_output");
    int status = show_run(&path, 1);

    free(path);
    return status;
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv), count = argc - first;

    json_prepare(NULL);
    if (options.json + options.csv + options.html > 1)
        usage_error("choose one of --json, --csv and --html");
    if (options.diff && count != 2)
        usage_error("--diff needs two runs, each a folder or a file");
    if (options.limit && !options.diff)
        usage_error("--fail-above needs --diff");
    if (options.diff)
        return command_finish(show_diff(argv + first));
    return command_finish(count > 0 ? show_run(argv + first, count) : show_latest_run());
}
