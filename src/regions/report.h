/* The records as JSON; see docs/report-format.md. */
#ifndef REGIONS_REPORT_H
#define REGIONS_REPORT_H

#include <stdio.h>

#include "regions/launch.h"
#include "regions/process.h"

void region_report_write(FILE *stream, const struct region_thread *threads, const struct launch *launch);

#endif
