#include "utils/papi_stat/target.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "os/array.h"
#include "utils/common/command.h"

/* The columns of a CPU's line in /proc/stat. */
enum { CPU_USER = 1, CPU_NICE = 2, CPU_SYSTEM = 3, CPU_IRQ = 6, CPU_SOFTIRQ = 7 };

enum { CGROUP_V1_MAGIC = 0x27e0eb, CGROUP_V2_MAGIC = 0x63677270 };
enum { MOST_TASKS_IN_A_LABEL = 4, MANY_THREADS = 64 };

/* Quotes as a shell would need it, but keeps the label on one line and free of a terminal's control codes. */
static void write_word(FILE *stream, const char *word)
{
    bool quoted = !*word || strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!");

    fputs(quoted ? "'" : "", stream);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(iscntrl((unsigned char)*word) ? ' ' : *word, stream);
    }
    fputs(quoted ? "'" : "", stream);
}

static FILE *begin_label(struct target *target, enum target_kind kind)
{
    static size_t size;

    target->kind = kind;
    free(target->label);
    return allocated(open_memstream(&target->label, &size));
}

void target_command(struct target *target)
{
    FILE *label = begin_label(target, TARGET_COMMAND);

    for (char *const *word = target->command; *word; word++) {
        fputs(word == target->command ? "" : " ", label);
        write_word(label, *word);
    }
    fclose(label);
}

bool target_names(const struct target *target, const struct task *task)
{
    for (int i = 0; i < target->task_count; i++)
        if (target->tasks[i].task.id == task->id && target->tasks[i].task.birth == task->birth)
            return true;
    return false;
}

static bool read_named(enum target_kind kind, const struct named_task *named, pid_t id, struct task *task)
{
    return kind == TARGET_THREADS ? task_read_thread(task, named->process, id) : task_read(task, id);
}

static void add_task(struct target *target, enum target_kind kind, pid_t id)
{
    const char *noun = kind == TARGET_THREADS ? "thread" : "process";
    struct named_task named = {.process = task_process_of(id)};

    if (!named.process || !read_named(kind, &named, id, &named.task))
        die("there is no %s %d, or /proc hides it", noun, (int)id);
    if (kind == TARGET_PROCESSES && named.process != id)
        die("%d is a thread of process %d; count it alone with -t %d, or the whole process with -p %d", (int)id,
            (int)named.process, (int)id, (int)named.process);
    if (named.task.has_exited)
        die("%s %d has already exited; it is a zombie that has yet to be collected", noun, (int)id);
    if (target_names(target, &named.task))
        return;
    target->tasks = allocated(array_with_room(target->tasks, target->task_count, sizeof named));
    target->tasks[target->task_count++] = named;
}

static void label_tasks(struct target *target, enum target_kind kind)
{
    FILE *label = begin_label(target, kind);
    bool several = target->task_count > 1;

    fputs(kind == TARGET_THREADS ? (several ? "threads" : "thread") : (several ? "processes" : "process"), label);
    for (int i = 0; i < target->task_count && i < MOST_TASKS_IN_A_LABEL; i++) {
        fprintf(label, "%s %d (", i ? "," : "", (int)target->tasks[i].task.id);
        write_word(label, target->tasks[i].task.name);
        fputc(')', label);
    }
    if (target->task_count > MOST_TASKS_IN_A_LABEL)
        fprintf(label, " and %d more", target->task_count - MOST_TASKS_IN_A_LABEL);
    fclose(label);
}

/* pidof parts its ids with blanks, and pgrep with lines. */
void target_tasks(struct target *target, enum target_kind kind, const char *ids)
{
    static const char separators[] = ", \t\r\n";
    const char *next = ids + strspn(ids, separators);

    do {
        char *end;
        long long id = strtoll(next, &end, 10);

        if (id < 1 || id > INT_MAX || !strchr(separators, *end))
            usage_error("%s needs ids such as 812,815, not '%s'", kind == TARGET_THREADS ? "-t" : "-p", ids);
        add_task(target, kind, (pid_t)id);
        next = end + strspn(end, separators);
    } while (*next);
    label_tasks(target, kind);
}

static int open_cgroup(const char *root, const char *path)
{
    char whole[PATH_MAX];
    struct statfs system;

    errno = ENAMETOOLONG;
    if (snprintf(whole, sizeof whole, "%s%s", root, path) >= (int)sizeof whole)
        return -1;
    int folder = open(whole, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 ||
        (fstatfs(folder, &system) == 0 && (system.f_type == CGROUP_V1_MAGIC || system.f_type == CGROUP_V2_MAGIC)))
        return folder;
    close(folder);
    errno = ENOENT;
    return -1;
}

/* The path is the folder's own, or one as /proc/PID/cgroup gives it. Where perf_event has a tree of version 1, only
 * that can be counted. */
void target_cgroup(struct target *target, const char *path)
{
    static const char *const roots[] = {"", "/sys/fs/cgroup/perf_event/", "/sys/fs/cgroup/", "/sys/fs/cgroup/unified/"};

    target->cgroup = -1;
    for (size_t i = 0; i < sizeof roots / sizeof *roots && target->cgroup < 0 && *path; i++) {
        target->cgroup = open_cgroup(roots[i], path);
        if (target->cgroup < 0 && errno == EACCES)
            die("cannot open the control group %s; it needs the permission to read its folder", path);
    }
    if (target->cgroup < 0)
        die("there is no control group '%s'; give its folder, or its path below /sys/fs/cgroup as /proc/PID/cgroup "
            "and 'systemctl show -P ControlGroup UNIT' print it",
            path);
    FILE *label = begin_label(target, TARGET_CGROUP);
    fputs("control group ", label);
    write_word(label, path);
    fclose(label);
}

void target_cpus(struct target *target, const char *list)
{
    static const char online_path[] = "/sys/devices/system/cpu/online";
    struct cpu_list online;

    if (!file_cpu_list(&online, online_path))
        die("cannot learn which CPUs are online; mount sysfs on /sys");
    target->cpus = online;
    if (list && (!*list || !cpu_list_parse(&target->cpus, list)))
        usage_error("-C needs a list of CPUs such as 0-3,8, not '%s'", list);
    for (int cpu = -1; (cpu = cpu_list_next(&target->cpus, cpu)) >= 0;)
        if (!cpu_list_has(&online, cpu))
            die("CPU %d is offline or does not exist; lscpu lists the others", cpu);

    FILE *label = begin_label(target, list ? TARGET_SOME_CPUS : TARGET_ALL_CPUS);
    if (list) {
        fprintf(label, "CPU%s %s", strpbrk(list, ",-") ? "s" : "", list);
        snprintf(target->cpus_text, sizeof target->cpus_text, "%s", list);
    } else {
        fputs("all CPUs", label);
        file_text(target->cpus_text, sizeof target->cpus_text, online_path);
    }
    fclose(label);
}

static bool still_runs(enum target_kind kind, struct named_task *named)
{
    struct task now;

    named->is_gone = named->is_gone || !read_named(kind, named, named->task.id, &now) || now.birth != named->task.birth;
    if (!named->is_gone)
        named->task = now;
    return !named->is_gone && !named->task.has_exited;
}

/* The kernel adds up a process's times over all its threads at each look, which is dear if they are many. */
static bool first_thread_still_runs(struct named_task *named)
{
    struct task now;

    named->has_old_times |= named->task.thread_count > MANY_THREADS;
    return named->task.thread_count > MANY_THREADS && task_read_thread(&now, named->process, named->task.id) &&
           now.birth == named->task.birth && !now.has_exited;
}

bool target_has_ended(struct target *target)
{
    if (target->kind == TARGET_CGROUP)
        return faccessat(target->cgroup, "cgroup.procs", F_OK, 0) != 0;
    for (int i = 0; i < target->task_count; i++)
        if ((target->kind == TARGET_PROCESSES && first_thread_still_runs(&target->tasks[i])) ||
            still_runs(target->kind, &target->tasks[i]))
            return false;
    return target->task_count > 0;
}

static double seconds_in(const unsigned long long *column, int one, int other)
{
    return (double)(column[one] + column[other]) / (double)sysconf(_SC_CLK_TCK);
}

static struct cpu_times times_of_cpus(const struct cpu_list *cpus)
{
    FILE *file = fopen("/proc/stat", "re");
    struct cpu_times times = {.are_known = file != NULL};
    char line[512];

    while (file && fgets(line, sizeof line, file) && !strncmp(line, "cpu", 3)) {
        unsigned long long column[CPU_SOFTIRQ + 1];
        char *rest = line + 3;

        for (int i = 0; i <= CPU_SOFTIRQ; i++)
            column[i] = strtoull(rest, &rest, 10);
        if (!isdigit((unsigned char)line[3]) || !cpu_list_has(cpus, (int)column[0]))
            continue;
        column[CPU_IRQ] += column[CPU_SOFTIRQ];
        times.user += seconds_in(column, CPU_USER, CPU_NICE);
        times.system += seconds_in(column, CPU_SYSTEM, CPU_IRQ);
    }
    if (file)
        fclose(file);
    return times;
}

static struct cpu_times times_of_cgroup(int folder)
{
    char text[1024] = "";

    file_text(text, sizeof text, "/proc/self/fd/%d/cpu.stat", folder);
    const char *user = strstr(text, "user_usec "), *system = strstr(text, "system_usec ");
    if (!user || !system)
        return (struct cpu_times){0};
    return (struct cpu_times){true, strtod(strchr(user, ' '), NULL) / 1e6, strtod(strchr(system, ' '), NULL) / 1e6};
}

static void add_times(struct cpu_times *times, const struct task *task, bool with_children)
{
    times->user += task->user + (with_children ? task->children_user : 0);
    times->system += task->system + (with_children ? task->children_system : 0);
}

static bool is_descendant(const struct target *target, const struct task_list *processes, const struct task *task)
{
    if (target_names(target, task) || task_descends(processes, task, getpid()))
        return false;
    for (int i = 0; i < target->task_count; i++)
        if (!target->tasks[i].is_gone && task_descends(processes, task, target->tasks[i].task.id))
            return true;
    return false;
}

/* A child's time passes to the parent that collects it, so a family's sum only grows while its head lives. */
static struct cpu_times times_of_tasks(struct target *target)
{
    struct cpu_times times = {.are_known = true};
    struct task_list processes = {0};
    bool is_family = target->kind == TARGET_PROCESSES && target->with_children;

    for (struct named_task *named = target->tasks; named < target->tasks + target->task_count; named++) {
        if (!still_runs(target->kind, named))
            times.are_known &=
                !target->had_children && (!named->is_gone || (target->task_count == 1 && !named->has_old_times));
        add_times(&times, &named->task, is_family);
    }
    if (is_family)
        tasks_list_processes(&processes);
    for (int i = 0; i < processes.count; i++) {
        if (!is_descendant(target, &processes, &processes.items[i]))
            continue;
        add_times(&times, &processes.items[i], true);
        target->had_children = true;
    }
    tasks_free(&processes);
    return times;
}

struct cpu_times target_times(struct target *target)
{
    if (target_is_cpus(target))
        return times_of_cpus(&target->cpus);
    return target->kind == TARGET_CGROUP ? times_of_cgroup(target->cgroup) : times_of_tasks(target);
}
