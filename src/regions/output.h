/* Getting the results out: to the report's file or, failing that, to standard error. Each call needs the lock, and the
 * process paused. */
#ifndef REGIONS_OUTPUT_H
#define REGIONS_OUTPUT_H

#include "regions/report.h"

/* A report with no regions yet, which holds the file's name and is what a process leaves that is killed early. */
void region_output_claim(void);

/* Each of these also writes the reports of relatives that have ended without one. */
void region_output_checkpoint(void);
void region_output_at_exit(int exit_status);
void region_output_at_signal(const char *name); /* safe in its handler. With NULL, it is not cut short */

/* Whether this process is to look for such relatives. */
void region_output_note_fork(bool is_parent);

#endif
