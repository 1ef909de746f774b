/* What is counted: the command, a running process, or CPUs. */
#ifndef UTILS_PAPI_STAT_TARGET_H
#define UTILS_PAPI_STAT_TARGET_H

#include <stdbool.h>
#include <sys/types.h>

#include "os/files.h"

enum target_kind { TARGET_COMMAND, TARGET_PROCESS, TARGET_SOME_CPUS, TARGET_ALL_CPUS };

struct target {
    enum target_kind kind;
    char *const *command; /* NULL if there is none; for other targets it only sets how long to count */
    char *label;          /* for people: the command line, "process 12 (sshd)" or "CPUs 0-3" */
    pid_t pid;
    unsigned long long birth; /* tells the process from a later one with its pid */
    struct cpu_list cpus;
};

struct cpu_times {
    double user, system; /* seconds */
};

/* Each dies if there is no such target. A NULL list stands for all CPUs. */
void target_command(struct target *target);
void target_process(struct target *target, pid_t pid);
void target_cpus(struct target *target, const char *list);

/* The time that a process or the CPUs have used so far. Gives false once the process has exited. */
bool target_sample(const struct target *target, struct cpu_times *times);

/* Whether no lower CPU of the target is on the same socket. */
bool target_first_of_socket(const struct target *target, int cpu);

#endif
