/* The command's process. It gets the signal mask, dispositions, limits and descriptors that its parent was given. */
#ifndef UTILS_COMMON_CHILD_H
#define UTILS_COMMON_CHILD_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

enum { STATUS_OWN_FAILURE = 125, STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128 };

struct child {
    pid_t pid; /* 0 when there is none */
    int gate;
    int status; /* once it has ended, as a shell gives it */
    int signal; /* that killed it, or 0 */
    struct rusage usage;
};

static inline double timeval_seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Call it before opening any file: fills closed standard descriptors, and raises the limit on descriptors. */
void inheritance_save(void);

/* Forks a process that waits. These two give false after a notice, with the status set. */
bool child_fork(struct child *child, char *const *command);
bool child_release(struct child *child, const char *name); /* returns once the command has been executed */
void child_abandon(struct child *child);                   /* in place of child_release */

/* Whether the child has ended, which also collects it. */
bool child_ended(struct child *child);
bool child_is_collectable(const struct child *child); /* the same, but /proc keeps its figures */

/* From here on, the signals that would end this process wait for signals_wait. */
void signals_hold(bool has_command);

/* Waits at most that long for a signal or the child's end, and passes a signal on to the child
 * unless that has it already. Gives the signal if it asks this process to stop, else 0. */
int signals_wait(const struct child *child, long long nanoseconds);

#endif
