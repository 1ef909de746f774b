/* Where a report goes. papi_hl_output holds one run, the latest; the one before is renamed to papi_hl_output-RUN.
 *
 * A process claims its file once, with its first report, and from then on finds that file by what it says and replaces
 * it, wherever a newer run has moved it. Ranks on many hosts may do this at once, on file systems that have no locks.
 * It rests on two facts: a folder cannot be renamed onto one that holds files, and a link cannot be made over a name
 * that exists. */
#ifndef REGIONS_FOLDER_H
#define REGIONS_FOLDER_H

#include <limits.h>

#include "regions/launch.h"

#define LATEST_FOLDER "papi_hl_output"

struct report_file {
    char folder[NAME_MAX + 1], name[64];
    bool is_claimed;
    bool is_displaced; /* the latest folder is another user's */
};

struct report_contents {
    int (*write)(int file, const void *context); /* gives 0 or an errno */
    const void *context;
    bool in_handler; /* folder_save then moves no other run's folder, and is safe there */
};

/* If this process has a report already, from another copy of the library or from before an exec, joins its run. */
void folder_join_own_run(const char *directory, struct launch *launch);

/* Fills a temporary file, which then gets its name. Gives 0 or an errno. One call at a time. */
int folder_save(const char *directory, const struct launch *launch, struct report_file *file,
                const struct report_contents *contents);

#endif
