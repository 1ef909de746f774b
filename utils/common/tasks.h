/* Running processes and threads, as /proc shows them. */
#ifndef UTILS_COMMON_TASKS_H
#define UTILS_COMMON_TASKS_H

#include <stdbool.h>
#include <sys/types.h>

struct task {
    pid_t id, parent;
    char state; /* R for running, and so on */
    int thread_count;
    bool has_exited;                       /* a zombie, with no thread left */
    char name[64];                         /* may hold any byte */
    unsigned long long birth;              /* tells it from a later one with its id */
    double user, system;                   /* seconds */
    double children_user, children_system; /* of the children that it has collected */
};

struct task_list {
    struct task *items;
    int count;
};

/* A process with the times of all its threads; one thread of it. Each gives false if there is none. */
bool task_read(struct task *task, pid_t pid);
bool task_read_thread(struct task *task, pid_t pid, pid_t tid);

/* The process that has that thread, or 0. */
pid_t task_process_of(pid_t tid);

/* Each replaces the list, which starts as zeros, with one in the order of ids. */
void tasks_list_processes(struct task_list *list);
void tasks_list_threads(struct task_list *list, pid_t pid);
void tasks_list_new_threads(struct task_list *list, pid_t pid, const struct task_list *known);

/* NULL if the list has no such task. */
const struct task *tasks_find(const struct task_list *list, pid_t id);

/* Whether `task` is the process `ancestor` or one of its descendants. */
bool task_descends(const struct task_list *processes, const struct task *task, pid_t ancestor);

void tasks_free(struct task_list *list);

#endif
