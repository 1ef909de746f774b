/* What has been measured: a sheet for the whole target, and one for each row that it is split into. Readings are added
 * raw into an interval and a run, and each run's value into a mean. Ratios and metrics are worked out last. */
#ifndef UTILS_PAPI_STAT_RESULTS_H
#define UTILS_PAPI_STAT_RESULTS_H

#include "utils/papi_stat/selection.h"

/* The times of an inherited event can differ a little although it always had its counter. */
#define NEARLY_ALWAYS 0.99

enum split { SPLIT_NONE, SPLIT_THREAD, SPLIT_PROCESS, SPLIT_CPU, SPLIT_CORE, SPLIT_SOCKET, SPLIT_KIND };

/* Which of a sheet's values is meant. */
enum period { THIS_INTERVAL, THIS_RUN, MEAN_OF_RUNS };

struct series {
    int size;
    long double mean, squares, min, max;
};

/* One of the plan's counters on one sheet. */
struct tally {
    int sources;    /* the meters that add to it in this run */
    bool is_spoilt; /* for this run */
    struct reading interval, run;
    struct series samples; /* of a level */

    bool was_watched, took_turns;
    struct series values;   /* of the runs in which it was counted */
    struct series coverage; /* of every run of its pass */
    enum quality worst;
    unsigned flags;
};

struct row {
    enum split split;
    int id;        /* of the thread, process, CPU or socket; a core's or a kind's lowest CPU */
    int parent;    /* a thread's process, or the socket of a CPU or core; else -1 */
    char name[64]; /* of a thread, process or kind of core */
};

struct sheet {
    struct row row;
    struct tally *tallies;
    struct series *spreads; /* for each of the plan's events, its value in each run */
    long double *highest;   /* and the most that has been exported for it */
};

struct results {
    const struct selection *selection;
    struct sheet **sheets; /* the total, and then the rows */
    int sheet_count;

    int pass;                         /* that is being counted */
    double interval_seconds, seconds; /* the length of this interval, and of this run so far */
    struct series *pass_wall;         /* nanoseconds, of the runs of each pass */
    struct series wall, user, system; /* nanoseconds, of the runs of all passes */
    struct series ticks;              /* of PAPI_get_real_cyc */
};

/* An event's or a counter's value on a sheet, with all that is said beside it. */
struct figure {
    const struct event_type *type;
    bool has_count;
    long double number;
    enum quality quality;
    double coverage;
    unsigned flags;
    bool took_turns;
    const struct series *runs;    /* empty unless this is a mean */
    const struct series *samples; /* empty unless it is also a level */
};

void series_add(struct series *series, long double value);
double series_deviation(const struct series *series); /* the sample's standard deviation; NAN for fewer than two */

void results_create(struct results *results, const struct selection *selection);
struct sheet *results_sheet(struct results *results, const struct row *row); /* made on first use */

void results_begin_run(struct results *results, int pass);
void results_add(const struct results *results, struct sheet *sheet, int counter, struct reading reading);
void results_end_interval(struct results *results);
void results_keep_run(struct results *results);
int results_runs(const struct results *results); /* of the first pass */

/* Each gives false if the sheet has no place for it: in an interval of another pass, or in a row that is narrower than
 * its source. */
bool event_figure(const struct results *results, const struct sheet *sheet, int event, enum period period,
                  struct figure *figure);
bool metric_figure(const struct results *results, const struct sheet *sheet, int metric, enum period period,
                   struct metric_result *result);

struct figure counter_figure(const struct results *results, const struct sheet *sheet, int counter, enum period period);

#endif
