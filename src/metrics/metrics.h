/* Metrics and groups, as docs/metrics.md describes them. A user of this goes through four steps:
 *
 *   load      metrics_open, then metrics_load_file for each of the user's files
 *   plan      metrics_want for each group or metric asked for; then count metrics_events
 *   bind      metrics_bind with the names of the events that there are counts of
 *   evaluate  metric_evaluate, for each bound metric and each set of counts
 *
 * A stored report has no plan step: metrics_open_stored takes what metrics_store wrote. Nothing here is global or
 * locked, and the library is reached only through its public calls. Failures leave their sentence in error_text().
 * Every pointer that is given out holds until metrics_close. */
#ifndef METRICS_METRICS_H
#define METRICS_METRICS_H

#include <stdbool.h>
#include <stddef.h>

#include "definitions/text_file.h"
#include "values/reading.h"

struct metrics;

/* The built-in definitions for this machine. The library must be initialised. */
int metrics_open(struct metrics **metrics);

/* The same for the machine that made a report. stored is NULL for a report that holds no definitions. */
int metrics_open_stored(const char *stored, struct metrics **metrics);

void metrics_close(struct metrics *metrics);

/* Adds a user's definitions, which replace any of the same name. If lines are faulty it fails, with the first few as
 * "FILE:LINE: why", one a line; the other lines are still loaded. */
int metrics_load_file(struct metrics *metrics, const char *path, enum file_sort sort);
int metrics_load_text(struct metrics *metrics, const char *text, size_t size, const char *name);

/* NULL if the event can be counted, or else why not, which is copied at once. */
typedef const char *event_refusal(void *context, const char *event);

/* What planning asks about an event. Without this call it asks PAPI_query_named_event. */
void metrics_ask_with(struct metrics *metrics, event_refusal *refusal, void *context);

/* Which is meant by a name that both a group and a metric have. */
enum metrics_preference { PREFER_GROUP, PREFER_METRIC };

/* Plans the groups and metrics in a list such as "topdown,ipc". Fails for a name that is neither, after planning the
 * others. A metric that cannot be counted here is no failure: it is bound later with its reason. */
int metrics_want(struct metrics *metrics, const char *names, enum metrics_preference preference);

/* Plans every metric of the user's files: for when the user names no event, group or metric. */
int metrics_want_loaded(struct metrics *metrics);

/* Wants nothing again. Unlike all others, the pointer from metrics_events holds only until the plan changes. */
void metrics_forget_plan(struct metrics *metrics);

struct metric_event {
    const char *name;
    const char *refusal; /* NULL, or why this event, which a group names itself, cannot be counted: leave it out */
};

/* What the plan needs counted, each event once, in the order of asking. Gives their number. */
int metrics_events(const struct metrics *metrics, const struct metric_event **events);

struct metric {
    const char *name;        /* for machines: "cpu_use" */
    const char *label;       /* for people: "CPU use" */
    const char *unit;        /* "%", "GB/s" or "" */
    const char *about;       /* what it means, or "" */
    const char *approximate; /* NULL, or why it is an estimate even over exact counts */
    const char *missing;     /* NULL, or why it was wanted but cannot be worked out: show this, and no value */
    bool wanted;             /* by name or through a group; otherwise its events just happen to be there */
    bool uses_seconds;
    int event_count;
    const int *events; /* indexes into the names that were bound */
    const struct formula *formula;
};

/* The metrics to show for counts of these events: the wanted ones in order, then those of the user's files and the
 * common ones (ipc, cpu_use, ...) that the events allow. A NULL name is passed over. Gives their number, or a failure.
 * To learn which events each planned metric needs at one time, bind the names of metrics_events. */
int metrics_bind(struct metrics *metrics, const char *const *names, int count, const struct metric **bound);

/* The formula of a metric of the last binding that is not missing, over events alone. The caller frees the text. */
int metric_formula(struct metrics *metrics, const struct metric *metric, char **text);

/* A total over whatever is being shown (a run, a region, a rank), already made up for the time that it waited. */
struct metric_input {
    double value;
    enum quality quality;
};

struct metric_result {
    double value;         /* NAN if the quality is QUALITY_NOT_COUNTED */
    enum quality quality; /* exact; an estimate if any input is less than exact or the metric is approximate; or none */
    const char *reason;   /* why there is no value, such as "it divides by zero"; otherwise NULL */
};

/* inputs has one entry for each name that was bound. seconds is the time in which the metric's events were counted. */
struct metric_result metric_evaluate(const struct metric *metric, const struct metric_input *inputs, double seconds);

/* The sentence that goes under a top-down table: the main limit, and the group to look at next. results[i] is that of
 * bound[i]. False if they hold no top-down shares. */
bool metrics_verdict(const struct metric *bound, const struct metric_result *results, int count, char *text,
                     size_t size);

/* For a report to store: the machine, its constants, and the wanted and the user's metrics, in the format of a metric
 * file. Call it after planning, and after metrics_bind if more than the planned events are counted. The text is the
 * caller's to free. */
int metrics_store(struct metrics *metrics, char **text);

struct metric_group {
    const char *name;
    const char *about;
};

/* The groups that are defined for any machine, each once. Gives their number. */
int metrics_groups(struct metrics *metrics, const struct metric_group **groups);

#endif
