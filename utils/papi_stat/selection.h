/* What is counted and shown: the user's events, groups and metrics, made into a plan. */
#ifndef UTILS_PAPI_STAT_SELECTION_H
#define UTILS_PAPI_STAT_SELECTION_H

#include "measure/plan.h"
#include "measure/reasons.h"
#include "metrics/metrics.h"
#include "utils/papi_stat/event_list.h"

enum { LEFT_OUT = -1 };

/* A -g or a -M, which stood after that many of the events. */
struct wish {
    const char *names;
    enum metrics_preference preference;
    int position;
};

struct wishes {
    struct event_list events;
    struct wish *groups;
    const char **metric_files;
    int group_count, metric_file_count;
};

struct shown_event {
    const char *name; /* as it was typed */
    int event;        /* the plan's, or LEFT_OUT */
    struct origin origin;
};

struct selection {
    struct measure_plan plan;
    struct shown_event *shown;
    int shown_count;
    int domain;

    struct metrics *definitions;
    const struct metric *metrics; /* whose events are indices into shown */
    int metric_count;
    int **metric_events; /* for each metric, the plan's events that it is worked out from */
    bool metrics_were_asked_for;

    struct without_pmu without_pmu;
    bool a_metric_lacks_pmu;
};

void wishes_add_groups(struct wishes *wishes, const char *names, enum metrics_preference preference);
void wishes_add_metric_file(struct wishes *wishes, const char *path);
bool wishes_are_empty(const struct wishes *wishes);

/* The plan's first fields are the caller's to set. Dies if an event that the user named cannot count. */
void selection_make(struct selection *selection, struct wishes *wishes);
void selection_note_missing_pmu(const struct selection *selection);

#endif
