/* Tasks: the test's real threads, and scripted ones whose ids are above any that Linux gives. */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/kernel/state.h"

enum { FIRST_TID = 5000000, MAX_TASKS = 256 };

static struct task {
    pid_t parent, process;
    enum sim_task_kind kind;
    uint64_t birth;
    bool gone;
} tasks[MAX_TASKS];
static int task_count;

static struct task *scripted(pid_t tid)
{
    return tid >= FIRST_TID && tid < FIRST_TID + task_count ? &tasks[tid - FIRST_TID] : NULL;
}

pid_t sim_current_task(void)
{
    return (pid_t)syscall(SYS_gettid);
}

pid_t sim_spawn(pid_t parent, enum sim_task_kind kind)
{
    pid_t tid = FIRST_TID + task_count, process = tid;

    if (task_count == MAX_TASKS)
        sim_panic("too many tasks");
    if (kind == SIM_THREAD)
        process = scripted(parent) ? scripted(parent)->process : getpid();
    tasks[task_count++] = (struct task){parent ? parent : sim_current_task(), process, kind, sim_next_id(), false};
    sim_write("worker", "/proc/%d/task/%d/comm", process, tid);
    sim_write(kind == SIM_OTHER_USERS_PROCESS ? "Uid:\t1001\t1001\t1001\t1001" : "Uid:\t1000\t1000\t1000\t1000",
              "/proc/%d/status", tid);
    return tid;
}

void sim_exit(pid_t tid)
{
    struct task *task = scripted(tid);

    if (!task)
        sim_panic("%d is not a scripted task", tid);
    task->gone = true;
    sim_remove("/proc/%d/task/%d", task->process, tid);
    sim_remove("/proc/%d", tid);
}

void sim_exec(pid_t tid)
{
    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->attr.enable_on_exec && sim_event_follows(event, tid)) {
            event->enabled = true;
            event->attr.enable_on_exec = 0;
        }
}

int sim_check_task(pid_t tid)
{
    const struct task *task = scripted(tid);

    if (!task)
        return syscall(SYS_tgkill, getpid(), tid, 0) == 0 ? 0 : -ESRCH;
    if (task->gone)
        return -ESRCH;
    return task->kind == SIM_OTHER_USERS_PROCESS && !sim_hardware.perfmon ? -EACCES : 0;
}

/* Only a task made after the open inherits an event. */
bool sim_event_follows(const struct sim_event *event, pid_t tid)
{
    while (tid != event->tid) {
        const struct task *task = scripted(tid);

        if (!task || !event->attr.inherit || task->birth < event->id ||
            (event->attr.inherit_thread && task->kind != SIM_THREAD))
            return false;
        tid = task->parent;
    }
    return true;
}
