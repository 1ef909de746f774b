/* Runs the command again and again, each time with the same input, and keeps track of what it leaves behind. */
#ifndef UTILS_PAPI_STAT_LAUNCHER_H
#define UTILS_PAPI_STAT_LAUNCHER_H

#include "utils/common/child.h"

struct launcher {
    char *const *command;  /* or NULL */
    long long total, done; /* runs */
    long long began_ns;
    off_t input_start;

    struct child child;                  /* may still run at the end, if it outlived the process that was counted */
    double orphans_user, orphans_system; /* seconds of the descendants that ended without their parent, in this run */
    int status;                          /* the last that was not 0 */
    bool statuses_differ;
    int stop_signal;
};

void launcher_prepare(struct launcher *launcher, char *const *command, long long total);

/* From now on the command's orphans become our children, so that we can tell whether any outlives it. */
void launcher_adopt_orphans(void);

/* Forks the command, if there is one; child_release or child_abandon follows. Gives false after a notice. */
bool launcher_fork(struct launcher *launcher);

/* Waits at most that long for a signal or a child's end. Gives whether the run is over: the command has ended, though
 * it is not yet collected; or there is none, and a signal came. */
bool launcher_wait(struct launcher *launcher, long long nanoseconds);

/* After each run, and after the last. The first collects the command; both make notes. */
void launcher_end_run(struct launcher *launcher, bool counts_children);
void launcher_end(const struct launcher *launcher, long long kept);

/* Waits for the command if it still runs, and gives its status. */
int launcher_status(struct launcher *launcher);

#endif
