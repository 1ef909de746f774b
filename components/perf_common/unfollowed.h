/* Finds work that the counters were not allowed to see. The kernel takes them from a process that runs a set-uid,
 * set-gid or unreadable program, and to a reader that looks like an exit. But it still accounts for the CPU time, so
 * we compare that with the time that the counters were enabled. */
#ifndef PERF_COMMON_UNFOLLOWED_H
#define PERF_COMMON_UNFOLLOWED_H

#include "components/component.h"

struct used_time {
    long long user_ns;
    long long all_ns;
};

struct watch {
    bool is_on;
    atomic_bool has_missed;
    long long seen_ns; /* by the counters, from the restart to the baseline */

    bool is_attached, inherits, is_process, start_on_exec;
    pid_t pid;
    long long tick_ns;
    char process_file[32], thread_file[48], children_file[56];

    /* What the counters follow, as of the restart. */
    bool all_threads, children;
    bool is_only_child;    /* of ours, so that its time is added to our children's when we reap it */
    bool is_dear;          /* to look at, since the kernel adds up many threads */
    atomic_long looked_at; /* the second in which we last did */
    struct used_time before, ours_before;
};

/* Leaves the watch off for a target that cannot exec, or whose time cannot be had. */
void watch_prepare(struct watch *watch, const struct request *request);

/* The rest is safe in a signal handler. */
void watch_restart(struct watch *watch);

/* Whether a read should look now. A stop always does. */
bool watch_is_due(struct watch *watch);

/* Since the restart; 0 if it is not known. */
struct used_time watch_used(const struct watch *watch);

/* Whether work has been missed since the restart, given what the counters have seen since the baseline. */
bool watch_judge(struct watch *watch, struct used_time used, long long seen_ns);

#endif
