/* What has been measured, and the arithmetic that joins intervals into a run and runs into a mean. */
#ifndef UTILS_PAPI_STAT_RESULTS_H
#define UTILS_PAPI_STAT_RESULTS_H

#include <stdbool.h>

#include "arch/arch.h"
#include "papi.h"

enum { MAX_NOTES = 16 };

/* As the library gives it: where coverage is below 1, count has been divided by it, unless the event is tied. */
struct reading {
    long long count;
    double coverage;
};

/* The intervals of a run so far, each weighted by the time in which there was something to count. */
struct run_total {
    long long count;
    double unscaled, weight, covered;
};

struct series {
    int size;
    long double mean, squares, min, max;
};

struct event_result {
    const char *name; /* as it was typed */
    const char *component;
    char unit[PAPI_MIN_STR_LEN];
    bool is_level; /* such as memory in use: the last value stands, and none is added up */
    bool is_tied;  /* to one CPU by :cpu=N, and so never scaled */
    bool multiplexed;
    int pass;

    struct reading interval; /* the latest */
    struct run_total run;
    struct series coverage; /* of every run of its pass */
    struct series counts;   /* of those in which it had a counter */
};

struct results {
    struct event_result *events;
    int count;
    int domain;
    int passes;
    struct series wall, user, system; /* nanoseconds, of the runs of all passes */
    struct series ticks;              /* of PAPI_get_real_cyc */
    char *notes[MAX_NOTES];
    int note_count;
};

void series_add(struct series *series, long double value);
double series_deviation(const struct series *series); /* the sample's standard deviation; NAN for fewer than two */

void result_add_interval(struct event_result *event, double weight);
void result_end_run(struct event_result *event, bool keep);
struct reading result_mean(const struct event_result *event);

/* Whether it may be shown as a number. A 0 from part of the time may not: all events could lie in the rest. */
bool reading_has_count(struct reading reading);

/* Whether the event has missed some of the time because it shared its counter with others of the set. */
bool took_turns(const struct event_result *event, struct reading reading);

void results_note(struct results *results, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
