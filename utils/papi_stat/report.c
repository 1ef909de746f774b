#include "utils/papi_stat/report.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/common/command.h"
#include "utils/papi_stat/event_list.h"

static char *expand(const char *pattern, const struct launch *launch)
{
    char *path;
    size_t size;
    FILE *stream = allocated(open_memstream(&path, &size));

    for (const char *next = pattern; *next; next++) {
        if (*next != '%' || *++next == '%')
            fputc(*next, stream);
        else if (*next == 'p')
            fprintf(stream, "%d", (int)getpid());
        else if (*next == 'h')
            fputs(launch->host, stream);
        else if (*next == 'r')
            fprintf(stream, "%d", launch->rank);
        else
            usage_error("in -o %s, a %% must begin %%p (pid), %%h (host), %%r (rank) or %%%%", pattern);
    }
    fclose(stream);
    return path;
}

/* A stream of its own has a buffer, so that a summary is not mixed with those of other ranks. */
static FILE *open_copy(int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

    if (copy >= 0 && (fcntl(copy, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return NULL;
    }
    return copy < 0 ? NULL : fdopen(copy, "w");
}

static const char *output_name(const struct report *report)
{
    if (!report->path)
        return "standard error";
    return strcmp(report->path, "-") ? report->path : "standard output";
}

void report_open(struct report *report, const char *pattern)
{
    report->path = pattern ? expand(pattern, &report->launch) : NULL;
    if (pattern && strcmp(pattern, "-") != 0) {
        if (report->launch.ranks > 1 && report->launch.rank == 1 && !strstr(pattern, "%r") && !strstr(pattern, "%p"))
            notice("ranks that share the file %s overwrite each other; put %%r in its name", report->path);
        report->stream = fopen(report->path, "we");
    } else {
        report->stream = open_copy(pattern ? STDOUT_FILENO : STDERR_FILENO);
    }
    if (!report->stream)
        die("cannot write %s: %s", output_name(report), strerror(errno));
}

static void begin_csv(struct report *report)
{
    if (!report->has_header)
        csv_header(report->stream);
    report->has_header = true;
}

void report_interval(struct report *report, int pass, double seconds)
{
    if (report->format == FORMAT_CSV) {
        begin_csv(report);
        csv_interval(report, pass, seconds);
    } else {
        text_interval(report, report->format == FORMAT_TEXT ? report->stream : stderr, pass, seconds);
    }
    fflush(report->stream);
}

static void write_summary(struct report *report)
{
    if (report->format == FORMAT_TEXT)
        text_summary(report, report->stream);
    if (report->format == FORMAT_CSV) {
        begin_csv(report);
        csv_summary(report);
    }
#ifdef HAVE_JANSSON
    if (report->format == FORMAT_JSON)
        json_summary(report);
#endif
}

bool report_finish(struct report *report)
{
    progress_clear();
    write_summary(report);

    bool written = output_complete(report->stream, output_name(report));
    if (fclose(report->stream) != 0 && written && errno != EPIPE) {
        notice("cannot write %s: %s", output_name(report), strerror(errno));
        written = false;
    }
    /* Where CSV or JSON goes to standard error, nothing else may. */
    if (report->path && !written)
        text_summary(report, stderr);
    else if (report->path && report->format != FORMAT_TEXT)
        for (int i = 0; i < report->results->note_count; i++)
            notice("%s", report->results->notes[i]);
    return written;
}

int report_metrics(const struct results *results, struct metric metrics[MAX_METRICS], double values[MAX_METRICS])
{
    const char *names[MAX_EVENTS] = {0};
    double counts[MAX_EVENTS] = {0};
    int kept = 0;

    for (int i = 0; i < results->count; i++) {
        names[i] = reading_has_count(result_mean(&results->events[i])) ? results->events[i].name : NULL;
        counts[i] = (double)results->events[i].counts.mean;
    }
    int found = metrics_find(names, results->count, metrics);
    for (int i = 0; i < found; i++) {
        metrics[kept] = metrics[i];
        values[kept] = metric_value(&metrics[i], counts, (double)results->wall.mean);
        kept += !isnan(values[kept]);
    }
    return kept;
}

const char *verdict_on(const struct event_result *event, struct reading reading)
{
    if (!reading_has_count(reading))
        return reading.coverage > 0 ? "none seen" : "not counted";
    if (reading.coverage >= 1)
        return "";
    return took_turns(event, reading) ? "estimate" : "partial";
}

const char *domain_word(int domain)
{
    if (!(domain & PAPI_DOM_KERNEL))
        return "user";
    return domain & PAPI_DOM_USER ? "all" : "kernel";
}

double coverage_for_print(double coverage, double step)
{
    return coverage > 0 && coverage < 1 ? fmin(fmax(coverage, step), 1 - step) : coverage;
}
