/* What is counted: the command, running processes or threads, a control group, or CPUs. */
#ifndef UTILS_PAPI_STAT_TARGET_H
#define UTILS_PAPI_STAT_TARGET_H

#include "os/files.h"
#include "utils/common/tasks.h"

enum target_kind { TARGET_COMMAND, TARGET_PROCESSES, TARGET_THREADS, TARGET_CGROUP, TARGET_SOME_CPUS, TARGET_ALL_CPUS };

/* A process or thread that the user named. */
struct named_task {
    struct task task; /* as it was last seen */
    pid_t process;
    bool is_gone; /* from /proc */
    bool has_old_times;
};

struct target {
    enum target_kind kind;
    char *const *command; /* NULL if there is none; for other targets it only sets how long to count */
    char *label;          /* for people: the command line, "process 12 (sshd)" or "CPUs 0-3" */
    bool with_children;

    struct named_task *tasks;
    int task_count;
    bool had_children;
    int cgroup; /* its folder */
    struct cpu_list cpus;
    char cpus_text[256];
};

struct cpu_times {
    bool are_known;
    double user, system; /* seconds */
};

/* Each dies if there is no such target. */
void target_command(struct target *target);
void target_tasks(struct target *target, enum target_kind kind, const char *ids);
void target_cgroup(struct target *target, const char *path);
void target_cpus(struct target *target, const char *list); /* NULL stands for all */

static inline bool target_is_cpus(const struct target *target)
{
    return target->kind == TARGET_SOME_CPUS || target->kind == TARGET_ALL_CPUS;
}

bool target_names(const struct target *target, const struct task *task);

/* Whether all the named processes or threads have exited, or the control group has been removed. */
bool target_has_ended(struct target *target);

/* What any target but the command has used so far. */
struct cpu_times target_times(struct target *target);

#endif
