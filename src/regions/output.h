/* Getting the results out when the program exits: to the report's file or, failing that, to standard error. */
#ifndef REGIONS_OUTPUT_H
#define REGIONS_OUTPUT_H

#include "regions/launch.h"
#include "regions/process.h"

/* The records must be closed. */
void region_output(const struct region_thread *threads, const struct launch *launch, bool forked);

#endif
