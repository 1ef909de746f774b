/* A view as JSON; see docs/report-format.md. Safe in a signal handler. */
#ifndef REGIONS_REPORT_H
#define REGIONS_REPORT_H

#include "regions/view.h"

enum { NO_EXIT_STATUS = -1 };

struct region_report {
    const struct region_view *view;
    const char *cut_short; /* NULL if the program has ended */
    int exit_status;
    const char *note; /* or NULL */
};

/* Gives 0 or an errno. One call at a time. */
int region_report_write(int file, const void *report);

/* Why a column has no count in the report; NULL if it has, or if there is nothing that it could have counted. */
const char *region_report_why_uncounted(const struct region_view *view, int column);

#endif
