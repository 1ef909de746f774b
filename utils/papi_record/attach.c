#include "utils/papi_record/attach.h"

#include <stdlib.h>
#include <unistd.h>

#include "utils/common/command.h"
#include "utils/common/tasks.h"
#include "utils/papi_record/processes.h"
#include "utils/papi_record/rings.h"
#include "utils/profile/notes.h"

char *attach_name(pid_t pid)
{
    pid_t process = task_process_of(pid);
    struct task task;

    if (process && process != pid)
        die("%d is a thread; its process is %d", (int)pid, (int)process);
    if (!task_read(&task, pid) || task.has_exited)
        die("there is no process %d", (int)pid);
    return formatted("%s (process %d)", task.name, (int)pid);
}

/* All threads are listed before any is followed: one that starts later inherits the events, and would count twice. */
void attach(pid_t pid)
{
    struct task_list processes = {0};

    tasks_list_processes(&processes);

    struct task_list *threads = allocated(calloc((size_t)processes.count + 1, sizeof *threads));

    for (int i = 0; i < processes.count; i++)
        if (task_descends(&processes, &processes.items[i], pid) &&
            !task_descends(&processes, &processes.items[i], getpid()))
            tasks_list_threads(&threads[i], processes.items[i].id);
    for (int i = 0; i < processes.count; i++) {
        for (int j = 0; j < threads[i].count; j++)
            if (rings_follow(threads[i].items[j].id, false))
                process_adopt_thread((uint32_t)processes.items[i].id, (uint32_t)threads[i].items[j].id);
        tasks_free(&threads[i]);
    }
    free(threads);
    tasks_free(&processes);
}
