/* Where the results go, and their three forms. */
#ifndef UTILS_PAPI_STAT_REPORT_H
#define UTILS_PAPI_STAT_REPORT_H

#include <stdio.h>

#include "regions/launch.h"
#include "utils/metrics/metrics.h"
#include "utils/papi_stat/results.h"
#include "utils/papi_stat/target.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };
enum { NO_STATUS = -1 };

struct report {
    enum format format;
    const struct results *results;
    const struct target *target;
    struct launch launch;
    int status; /* the command's, or NO_STATUS */

    FILE *stream;
    char *path; /* NULL for standard error */
    bool has_header;
};

/* pattern is the value of -o, or NULL. Dies if the output cannot be written. */
void report_open(struct report *report, const char *pattern);
void report_interval(struct report *report, int pass, double seconds);

/* Writes the summary and closes the output. If that fails it gives false, after a summary on standard error. */
bool report_finish(struct report *report);

/* The metrics that the counted events allow, and their values. */
int report_metrics(const struct results *results, struct metric metrics[MAX_METRICS], double values[MAX_METRICS]);
/* "" for an exact count, else "estimate", "partial", "none seen" or "not counted". */
const char *verdict_on(const struct event_result *event, struct reading reading);
const char *domain_word(int domain);

/* The nearest value that does not round to 0 or 1 in steps of that size, unless it is exactly that. */
double coverage_for_print(double coverage, double step);

void text_interval(const struct report *report, FILE *stream, int pass, double seconds);
void text_summary(const struct report *report, FILE *stream);
void csv_header(FILE *stream);
void csv_interval(const struct report *report, int pass, double seconds);
void csv_summary(const struct report *report);
void json_summary(const struct report *report);

#endif
