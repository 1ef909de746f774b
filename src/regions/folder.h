/* Where a report goes. papi_hl_output holds one run, the latest; the one before is renamed to papi_hl_output-RUN.
 *
 * Ranks on many hosts may do this at once, on file systems that have no locks. It rests on two facts: a folder cannot
 * be renamed onto one that holds files, and a link cannot be made over a name that exists. */
#ifndef REGIONS_FOLDER_H
#define REGIONS_FOLDER_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "regions/launch.h"

/* Renames papi_hl_output if it holds another run, so that a run that dies leaves no stale report in its place. */
void folder_set_aside_old(const char *directory, const struct launch *launch, bool forked);

struct saved_report {
    char folder[NAME_MAX + 1], file[64];
};

typedef void report_writer(FILE *stream, const void *context);

/* Has write_report fill a temporary file, which then gets its name. Gives 0 or an errno. */
int folder_save(const char *directory, const struct launch *launch, bool forked, report_writer *write_report,
                const void *context, struct saved_report *saved);

#endif
