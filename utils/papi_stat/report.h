/* Where the results go, and their four forms. */
#ifndef UTILS_PAPI_STAT_REPORT_H
#define UTILS_PAPI_STAT_REPORT_H

#include "utils/common/output.h"
#include "utils/papi_stat/results.h"
#include "utils/papi_stat/target.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_OPENMETRICS };
enum { NO_STATUS = -1 };

struct report {
    enum format format;
    bool has_intervals;
    const struct results *results;
    const struct target *target;
    struct launch launch;
    long long origin_nsec; /* the Unix time at which the last run began */
    int status;            /* the command's, or NO_STATUS */
    int signal;            /* that killed it, or 0 */

    char *path;           /* NULL for standard error */
    struct output output; /* open from the start only if intervals stream to it */
    bool has_header, has_failed;
};

/* pattern is the value of -o, or NULL. Exits if the output cannot be written. */
void report_open(struct report *report, const char *pattern);
void report_interval(struct report *report);

/* Writes the summary and closes the output. If that fails it gives false, after a summary on standard error. */
bool report_finish(struct report *report);

/* The forms. */
void text_interval(const struct report *report, FILE *stream);
void text_summary(const struct report *report, FILE *stream);
void csv_header(FILE *stream);
void csv_rows(const struct report *report, FILE *stream, enum period period);
void json_interval(const struct report *report, FILE *stream);
void json_summary(const struct report *report, FILE *stream);
void openmetrics_write(const struct report *report, FILE *stream);

#endif
