/* The results on standard error, for when no report can be written. Safe in a signal handler. */
#ifndef REGIONS_SUMMARY_H
#define REGIONS_SUMMARY_H

#include "regions/view.h"

/* A line for each call path. Only once. */
void region_summarise(const struct region_view *view);

/* The start of a name, with no control character. */
struct shown_name {
    char text[128];
};
struct shown_name region_shown_name(const char *name);

#endif
