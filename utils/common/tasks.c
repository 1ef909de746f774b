#include "utils/common/tasks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/array.h"
#include "os/files.h"
#include "os/kernel.h"
#include "utils/common/command.h"

/* The columns of /proc/PID/stat, numbered as in proc(5). */
enum { STAT_PARENT = 4, STAT_USER = 14, STAT_SYSTEM, STAT_CHILDREN_USER, STAT_CHILDREN_SYSTEM };
enum { STAT_THREADS = 20, STAT_BIRTH = 22 };

enum { STAT_SIZE = 1024, STATUS_SIZE = 512 };

static bool parse_stat(struct task *task, pid_t id, char *text)
{
    unsigned long long column[STAT_BIRTH + 1];
    char *name = strchr(text, '('), *rest = strrchr(text, ')');
    double ticks = (double)sysconf(_SC_CLK_TCK);

    if (!name || !rest || strlen(rest) < strlen(") S "))
        return false;
    *task = (struct task){.id = id, .state = rest[2]};
    snprintf(task->name, sizeof task->name, "%.*s", (int)(rest - name - 1), name + 1);
    rest += strlen(") S");
    for (int i = STAT_PARENT; i <= STAT_BIRTH; i++)
        column[i] = strtoull(rest, &rest, 10);
    task->parent = (pid_t)column[STAT_PARENT];
    task->birth = column[STAT_BIRTH];
    task->thread_count = (int)column[STAT_THREADS];
    task->user = (double)column[STAT_USER] / ticks;
    task->system = (double)column[STAT_SYSTEM] / ticks;
    task->children_user = (double)column[STAT_CHILDREN_USER] / ticks;
    task->children_system = (double)column[STAT_CHILDREN_SYSTEM] / ticks;
    /* The first thread is a zombie from its own exit on, while the others may go on working. */
    task->has_exited = strchr("ZX", task->state) && task->thread_count <= 1;
    return true;
}

bool task_read(struct task *task, pid_t pid)
{
    char text[STAT_SIZE];

    return file_text(text, sizeof text, "/proc/%d/stat", (int)pid) && parse_stat(task, pid, text);
}

bool task_read_thread(struct task *task, pid_t pid, pid_t tid)
{
    char text[STAT_SIZE];

    if (!file_text(text, sizeof text, "/proc/%d/task/%d/stat", (int)pid, (int)tid) || !parse_stat(task, tid, text))
        return false;
    task->has_exited = strchr("ZX", task->state);
    return true;
}

pid_t task_process_of(pid_t tid)
{
    char text[STATUS_SIZE];
    const char *line = file_text(text, sizeof text, "/proc/%d/status", (int)tid) ? strstr(text, "\nTgid:") : NULL;

    return line ? (pid_t)strtol(line + strlen("\nTgid:"), NULL, 10) : 0;
}

struct listing {
    struct task_list *list;
    pid_t process; /* whose threads are listed, or 0 */
    const struct task_list *known;
};

static bool add_task(const char *name, void *context)
{
    const struct listing *listing = context;
    struct task_list *list = listing->list;
    pid_t id = (pid_t)strtol(name, NULL, 10);
    struct task task;

    if (id <= 0 || tasks_find(listing->known, id))
        return true;
    if (listing->process ? task_read_thread(&task, listing->process, id) : task_read(&task, id)) {
        list->items = allocated(array_with_room(list->items, list->count, sizeof task));
        list->items[list->count++] = task;
    }
    return true;
}

static int by_id(const void *one, const void *other)
{
    return ((const struct task *)one)->id - ((const struct task *)other)->id;
}

static void list_folder(struct task_list *list, const char *folder, pid_t process, const struct task_list *known)
{
    tasks_free(list);
    kernel_list_folder(folder, add_task, &(struct listing){list, process, known});
    if (list->count)
        qsort(list->items, (size_t)list->count, sizeof *list->items, by_id);
}

void tasks_list_processes(struct task_list *list)
{
    list_folder(list, "/proc", 0, &(struct task_list){0});
}

void tasks_list_threads(struct task_list *list, pid_t pid)
{
    tasks_list_new_threads(list, pid, &(struct task_list){0});
}

void tasks_list_new_threads(struct task_list *list, pid_t pid, const struct task_list *known)
{
    char folder[64];

    snprintf(folder, sizeof folder, "/proc/%d/task", (int)pid);
    list_folder(list, folder, pid, known);
}

const struct task *tasks_find(const struct task_list *list, pid_t id)
{
    const struct task key = {.id = id};

    return list->count ? bsearch(&key, list->items, (size_t)list->count, sizeof key, by_id) : NULL;
}

bool task_descends(const struct task_list *processes, const struct task *task, pid_t ancestor)
{
    /* The list is not made in one instant, so a reused id could close a circle. */
    for (int steps = 0; task && steps <= processes->count; steps++) {
        if (task->id == ancestor)
            return true;
        task = tasks_find(processes, task->parent);
    }
    return false;
}

void tasks_free(struct task_list *list)
{
    free(list->items);
    *list = (struct task_list){0};
}
