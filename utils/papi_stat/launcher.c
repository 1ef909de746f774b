#include "utils/papi_stat/launcher.h"

#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "utils/common/command.h"
#include "utils/common/tasks.h"
#include "utils/metrics/readable.h"
#include "utils/papi_stat/notes.h"

#define SECOND 1000000000LL

/* A shell that ends with exec hands its background jobs over too, and those are not the command's. */
static struct task_list inherited_children;

static bool has_children(void)
{
    siginfo_t found;

    return waitid(P_ALL, 0, &found, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void launcher_prepare(struct launcher *launcher, char *const *command, long long total)
{
    *launcher = (struct launcher){command, total, .began_ns = clock_nanoseconds(CLOCK_MONOTONIC),
                                  .input_start = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    signals_hold(command != NULL);
}

void launcher_adopt_orphans(void)
{
    if (has_children())
        tasks_list_processes(&inherited_children);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* Whole lines, and few: the command may be writing to the same terminal. */
static void show_progress(const struct launcher *launcher)
{
    static long long shown;
    long long now = clock_nanoseconds(CLOCK_MONOTONIC), done = launcher->done;

    if (launcher->total == 1 || (done && now - shown < SECOND) || !isatty(STDERR_FILENO))
        return;
    shown = now;
    if (done)
        notice(
            "run %lld of %lld, about %s left", done + 1, launcher->total,
            readable_time((double)(now - launcher->began_ns) / (double)done * (double)(launcher->total - done)).text);
    else
        notice("run 1 of %lld", launcher->total);
}

bool launcher_fork(struct launcher *launcher)
{
    launcher->orphans_user = launcher->orphans_system = 0;
    if (!launcher->command)
        return true;
    show_progress(launcher);
    if (launcher->done && launcher->input_start >= 0)
        lseek(STDIN_FILENO, launcher->input_start, SEEK_SET);
    return child_fork(&launcher->child, launcher->command);
}

static void collect_orphans(struct launcher *launcher)
{
    for (;;) {
        siginfo_t found = {0};
        struct rusage usage;

        if (waitid(P_ALL, 0, &found, WEXITED | WNOHANG | WNOWAIT) != 0 || !found.si_pid ||
            found.si_pid == launcher->child.pid || wait4(found.si_pid, NULL, 0, &usage) < 0)
            return;
        if (tasks_find(&inherited_children, found.si_pid))
            continue;
        launcher->orphans_user += timeval_seconds(usage.ru_utime);
        launcher->orphans_system += timeval_seconds(usage.ru_stime);
    }
}

bool launcher_wait(struct launcher *launcher, long long nanoseconds)
{
    int signal = signals_wait(&launcher->child, nanoseconds);

    if (signal)
        launcher->stop_signal = signal;
    if (!launcher->command)
        return signal != 0;
    collect_orphans(launcher);
    return child_is_collectable(&launcher->child);
}

static void note_survivors(void)
{
    struct task_list processes = {0};

    if (has_children())
        tasks_list_processes(&processes);
    for (int i = 0; i < processes.count; i++) {
        const struct task *task = &processes.items[i];
        char name[sizeof task->name + 16];

        if (task->parent != getpid() || task->has_exited || tasks_find(&inherited_children, task->id))
            continue;
        snprintf(name, sizeof name, "%d (%s)", (int)task->id, task->name);
        note_about("Children outlived the command:", name,
                   "what they did after its end is not counted; have the command wait for them");
    }
    tasks_free(&processes);
}

void launcher_end_run(struct launcher *launcher, bool counts_children)
{
    if (!launcher->command || !child_ended(&launcher->child))
        return;
    collect_orphans(launcher);
    if (counts_children)
        note_survivors();
    launcher->statuses_differ |= launcher->done && launcher->child.status != launcher->status;
    if (launcher->child.status)
        launcher->status = launcher->child.status;
    launcher->done++;
}

/* An open pipe that nobody writes to, as under ssh or a batch system, is no cause for a note. */
static bool input_is_pipe_in_use(void)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    struct stat file;

    return fstat(STDIN_FILENO, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) &&
           poll(&input, 1, 0) == 1;
}

void launcher_end(const struct launcher *launcher, long long kept)
{
    const struct child *child = &launcher->child;

    if (child->signal)
        note("The command was killed by signal %d (%s).", child->signal, strsignal(child->signal));
    else if (launcher->statuses_differ)
        note("The runs did not all end with the same status, so their work may differ.");
    else if (launcher->status)
        note("The command ended with status %d.", launcher->status);
    if (kept < launcher->total)
        note("The counts are from %lld of the %lld runs.", kept, launcher->total);
    if (launcher->total > 1 && input_is_pipe_in_use())
        note("Standard input is a pipe, so what one run read the next did not get; a file is given to each run whole.");
}

int launcher_status(struct launcher *launcher)
{
    while (!child_ended(&launcher->child))
        signals_wait(&launcher->child, SECOND);
    return launcher->child.status ? launcher->child.status : launcher->status;
}
