/* The events that the user asked for. A call that fails leaves its sentence in error_text(). */
#ifndef UTILS_PAPI_STAT_EVENT_LIST_H
#define UTILS_PAPI_STAT_EVENT_LIST_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_EVENTS = 2048, MAX_CONFIG_SIZE = 1024 * 1024 };

struct origin {
    const char *file; /* NULL on the command line */
    int line;
    bool may_be_title; /* it is on the first line of a plain list that holds anything */
    bool group;        /* the events of a group are left out where they cannot count */
};

struct wanted_event {
    char *name;
    struct origin origin;
};

struct event_list {
    struct wanted_event events[MAX_EVENTS];
    int count;
    int domain; /* 0 unless a file names one */
};

/* Adds the names on one line. */
int event_list_add(struct event_list *list, const char *text, size_t length, struct origin origin);
void event_list_clear(struct event_list *list);

/* Adds the events of a file, or of its contents: PerfSuite's XML or a plain list. */
int config_load(struct event_list *list, const char *path);
int config_parse(struct event_list *list, const char *text, size_t size, const char *path);

/* PAPI_DOM_USER, PAPI_DOM_KERNEL or PAPI_DOM_ALL; 0 for any other word. */
int domain_named(const char *word);

#endif
