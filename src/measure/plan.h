/* A plan says how a list of events is to be counted; a meter (meter.h) then counts it on one target.
 *
 * Each event that the user names rests on counters: a total or a level on one of its own, a ratio on one for each of
 * its terms. The counters are shared out among batches. A batch is what one event set holds: counters of one
 * component that are counted in the same pass.
 *
 * This layer uses only the library's public calls, and neither prints nor exits. A call that fails gives a PAPI code
 * and leaves its sentence and cause in error_text() and error_cause(). */
#ifndef MEASURE_PLAN_H
#define MEASURE_PLAN_H

#include <stdbool.h>
#include <sys/types.h>

#include "values/reading.h"

enum place_kind {
    PLACE_THREAD,  /* the thread `id`, or with 0 the one that starts the meter */
    PLACE_PROCESS, /* all threads of the process `id`, present and future; 0 is this one */
    PLACE_COMMAND, /* the process `id` from its next exec */
    PLACE_CPU,     /* whatever runs on the CPU `id` */
    PLACE_MACHINE, /* whatever runs on any CPU */
    PLACE_CGROUP   /* the control group whose folder is open as descriptor `id` */
};

/* What is counted. All zeros is the calling thread. A source that is wider than the place is counted whole. */
struct place_to_count {
    enum place_kind kind;
    int id;
    bool with_children; /* the threads and processes that it starts from now on */
};

enum fitting {
    FIT_OR_MULTIPLEX, /* exact if the counters suffice, else in turns */
    FIT_MULTIPLEX,    /* the cores' events in turns even so */
    FIT_IN_PASSES     /* what does not fit goes to a later pass */
};

/* As PAPIX_description_t, in a copy that outlives PAPI_shutdown. */
struct event_type {
    PAPIX_kind_t kind;
    PAPIX_scope_t scope;
    int number;
    int component;
    int cpu;
    bool is_tied;
    char unit[PAPI_MIN_STR_LEN];
    char component_name[PAPI_MIN_STR_LEN];
};

struct plan_counter {
    char *name;
    int code;               /* holds only while planning */
    struct event_type type; /* a total or a level */
    int batch;
};

struct plan_event {
    char *name; /* as it was given */
    struct event_type type;
    int pass;     /* after which all its counters have been counted */
    bool is_copy; /* of an earlier event, counted again beside the others of a metric */
    int counter_count;
    int *counters;      /* indices into the plan's; just one unless it is a ratio */
    char *formula_text; /* a ratio's, over those as N0, N1 and so on; else NULL */
    struct formula *formula;
};

/* How near a batch's source comes to a place. */
enum reach {
    REACH_PLACE,   /* the cores' counters, which follow any place */
    REACH_PROCESS, /* the place's process */
    REACH_CPU,     /* what the place's CPU belongs to, such as its socket */
    REACH_WHOLE    /* the same from every place */
};

struct plan_batch {
    int pass, component;
    int size;
    enum reach reach;
    bool multiplexed;
    bool has_team; /* events that belong together, so that the batch takes its turns as one */
    int trial;     /* the set in which events are tried, until plan_finish */
};

/* Start with zeros and the first three. After plan_finish nothing changes it, so threads may share it. */
struct measure_plan {
    enum fitting fitting;
    struct place_to_count place; /* one like those that meters will count */
    bool allows_copies;          /* see plan_add_together */

    struct plan_event *events;
    struct plan_counter *counters;
    struct plan_batch *batches;
    int event_count, counter_count, batch_count;
    int passes;
    long long read_every_ns; /* sample at least this often, or a wrap may be missed; 0: no limit */
};

/* Gives the event's index. One that cannot count here fails, and leaves the plan as it was. An event that is named
 * again, by any name, shares the first one's counters; by the same name it also has its index. */
int plan_add(struct measure_plan *plan, const char *name);

/* Adds the events of one metric, all or none, so that they count at the same time if they fit, and writes their
 * indices. With allows_copies an event that an earlier batch has is counted again where that takes it. */
int plan_add_together(struct measure_plan *plan, const char *const *names, int count, int *events);

/* Closes the trial sets. Call it before the first meter starts. */
void plan_finish(struct measure_plan *plan);
void plan_destroy(struct measure_plan *plan);

/* What may be shown for an event. */
struct event_value {
    long long bits; /* of the type's number; 0 if it was not counted */
    enum quality quality;
    double coverage;
};

/* From a reading of each counter, summed over whatever the value is to stand for. A ratio is as good as its worst
 * term, but never a lower bound, and is not counted where it would divide by zero. Safe in a signal handler. */
struct event_value plan_value(const struct measure_plan *plan, int event, const struct reading *readings);

/* Its two steps, for a caller that averages in between. terms has a value for each of the event's counters. */
struct event_value plan_counter_value(const struct event_type *type, struct reading reading);
struct event_value plan_combine(const struct measure_plan *plan, int event, const struct event_value *terms);

#endif
