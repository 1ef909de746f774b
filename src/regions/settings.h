/* What the environment asks of the region calls. It is read once, at the first of them. */
#ifndef REGIONS_SETTINGS_H
#define REGIONS_SETTINGS_H

#include <stdatomic.h>
#include <stdbool.h>

#include "arch/arch.h"
#include "measure/plan.h"

enum { MAX_REGION_EVENTS = 512 };

struct region_event {
    char *name;
    const char *key; /* in the report */
    char component_name[PAPI_MIN_STR_LEN];
    char units[PAPI_MIN_STR_LEN];
    int component; /* -1 for an event that cannot be counted */
    bool instant;

    /* Any thread may find these out while it opens its sets. */
    atomic_bool multiplexed;
    atomic_bool failed;
    _Atomic(char *) error;
};

struct region_settings {
    struct region_event *events; /* the countable ones first, as the plan's counters */
    struct measure_plan plan;
    int event_count, countable;
    long long calls; /* of each region that get an entry of their own */
    char *directory; /* absolute, so that the program may change its own */
    bool multiplex, print_report, verbose;
};

extern struct region_settings region_settings;

/* Needs an initialised library. It fails only for lack of memory, and may then be called again. */
int region_settings_read(void);

/* Keeps the reason for the report and names the event on standard error, the first time only. */
void region_event_failed(struct region_event *event, const char *reason);

/* A line on standard error, unless PAPI_VERBOSE=0. */
void region_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* A line on standard output, if PAPI_HL_VERBOSE asks. level is "Info", "Warning" or "Error". */
void region_say(const char *level, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
