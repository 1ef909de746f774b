#include "utils/papi_stat/report.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/common/child.h"
#include "utils/common/json.h"
#include "utils/papi_stat/notes.h"

/* Prometheus may read its file at any moment, so that is replaced at each interval. */
static bool streams(const struct report *report)
{
    return !report->path || !strcmp(report->path, "-") ||
           (report->has_intervals && report->format != FORMAT_OPENMETRICS);
}

void report_open(struct report *report, const char *pattern)
{
    report->path = pattern ? output_expand(pattern, getpid(), &report->launch) : NULL;
    if (pattern && strcmp(pattern, "-") != 0 && report->launch.ranks > 1 && report->launch.rank == 1 &&
        !strstr(pattern, "%r") && !strstr(pattern, "%p"))
        notice("ranks that share the file %s overwrite each other; put %%r in its name", report->path);
    if (!(streams(report) ? output_open_stream(&report->output, report->path) : output_check(report->path)))
        exit(STATUS_OWN_FAILURE);
}

static void write_results(struct report *report, enum period period)
{
    FILE *stream = report->output.stream;

    if (report->format == FORMAT_CSV && !report->has_header)
        csv_header(stream);
    report->has_header = true;
    if (report->format == FORMAT_TEXT)
        (period == THIS_INTERVAL ? text_interval : text_summary)(report, stream);
    else if (report->format == FORMAT_CSV)
        csv_rows(report, stream, period);
    else if (report->format == FORMAT_JSON)
        WITH_JSON((period == THIS_INTERVAL ? json_interval : json_summary)(report, stream));
    else
        openmetrics_write(report, stream);
}

static bool replace_file(struct report *report, enum period period)
{
    if (!output_open(&report->output, report->path))
        return false;
    write_results(report, period);
    return output_close(&report->output);
}

void report_interval(struct report *report)
{
    if (streams(report)) {
        write_results(report, THIS_INTERVAL);
        fflush(report->output.stream);
    } else {
        report->has_failed = !replace_file(report, THIS_INTERVAL);
    }
}

bool report_finish(struct report *report)
{
    bool is_due = report->format != FORMAT_OPENMETRICS || !report->has_intervals;

    progress_clear();
    if (streams(report) && is_due)
        write_results(report, MEAN_OF_RUNS);
    if (streams(report))
        report->has_failed = !output_close(&report->output);
    else if (is_due)
        report->has_failed = !replace_file(report, MEAN_OF_RUNS);
    /* Where CSV or JSON goes to standard error, nothing else may. */
    if (report->path && report->has_failed)
        text_summary(report, stderr);
    else if (report->path && report->format != FORMAT_TEXT)
        for (int i = 0; note_at(i); i++)
            notice("%s", note_at(i));
    return !report->has_failed;
}
