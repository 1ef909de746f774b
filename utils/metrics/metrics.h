/* The metrics of metrics.txt, each a scaled ratio of two counts. */
#ifndef UTILS_METRICS_METRICS_H
#define UTILS_METRICS_METRICS_H

#include <stdbool.h>

enum { MAX_METRICS = 64, METRIC_WALL_TIME = -1 };

struct metric {
    char key[32];   /* for machines: "cpu_use" */
    char label[32]; /* for people: "CPU use" */
    char unit[16];  /* "%", "MFLOP/s" or "" */
    double scale;
    int numerator, denominator; /* indexes into the events; the denominator may be METRIC_WALL_TIME */
};

/* Finds the metrics that events of these names allow, and gives their number. A NULL name is passed over. */
int metrics_find(const char *const *events, int event_count, struct metric metrics[MAX_METRICS]);

/* counts has one number for each event, NAN where nothing was counted. Gives NAN if the metric has no value. */
double metric_value(const struct metric *metric, const double *counts, double wall_nsec);
double metric_ratio(const struct metric *metric, double numerator, double denominator);

/* Whether the event is one of the kernel's clocks, which count nanoseconds. */
bool event_is_clock(const char *event);

#endif
