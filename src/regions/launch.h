/* Which rank of which run a process is, from the variables that launchers set. It needs only libc. */
#ifndef REGIONS_LAUNCH_H
#define REGIONS_LAUNCH_H

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

enum { RUN_SIZE = 128 };
#define RUN_CHARACTERS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-._"

/* The keys of the same names in docs/report-format.md. */
struct launch {
    int rank;           /* 0 without a launcher */
    int ranks;          /* 0 if the launcher does not say */
    char run[RUN_SIZE]; /* fit for a file's name; "" if the launcher gives its jobs no name */
    char host[72];
    char started[40];
    char process[112]; /* this one, and no other that has had its pid */
    pid_t pid, program_pid;
    bool is_forked; /* or has joined the run of another process */
    bool is_copy;   /* another copy of the library in this process has a report already */
};

/* pid and start (CLOCK_REALTIME) are those of the program; they name the run if no launcher does. */
void launch_identify(struct launch *launch, pid_t pid, struct timespec start);

struct process_status {
    char state; /* of its first thread, as ps shows it */
    long threads;
    unsigned long long start; /* in clock ticks since the boot */
};

/* From /proc. Safe in a signal handler. */
bool launch_read_status(pid_t pid, struct process_status *status);

#endif
