#include "utils/papi_stat/target.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/common/command.h"

/* The columns of /proc/PID/stat and of a CPU's line in /proc/stat, numbered as in proc(5). */
enum { STAT_STATE = 3, STAT_USER = 14, STAT_SYSTEM = 15, STAT_THREADS = 20, STAT_BIRTH = 22 };
enum { CPU_USER = 1, CPU_NICE = 2, CPU_SYSTEM = 3, CPU_IRQ = 6, CPU_SOFTIRQ = 7 };

struct process_state {
    char name[64];
    bool exited;
    unsigned long long column[STAT_BIRTH + 1];
};

static void read_numbers(char *text, unsigned long long *numbers, int first, int last)
{
    for (int i = first; i <= last; i++)
        numbers[i] = strtoull(text, &text, 10);
}

static double seconds_of(unsigned long long ticks)
{
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

static bool read_process(pid_t pid, struct process_state *process)
{
    char text[1024];

    if (!file_text(text, sizeof text, "/proc/%d/stat", (int)pid))
        return false;
    char *name = strchr(text, '('), *name_end = strrchr(text, ')');
    if (!name || !name_end || strlen(name_end) < strlen(") S "))
        return false;
    snprintf(process->name, sizeof process->name, "%.*s", (int)(name_end - name - 1), name + 1);
    read_numbers(name_end + strlen(") S"), process->column, STAT_STATE + 1, STAT_BIRTH);
    /* The first thread is a zombie from its own exit on, while the others may go on working. */
    process->exited = strchr("ZX", name_end[2]) && process->column[STAT_THREADS] <= 1;
    return true;
}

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

static FILE *begin_label(struct target *target)
{
    static size_t size;

    return allocated(open_memstream(&target->label, &size));
}

void target_command(struct target *target)
{
    FILE *label = begin_label(target);

    target->kind = TARGET_COMMAND;
    for (char *const *word = target->command; *word; word++) {
        fputs(word == target->command ? "" : " ", label);
        write_word(label, *word);
    }
    fclose(label);
}

void target_process(struct target *target, pid_t pid)
{
    struct process_state process;

    if (!read_process(pid, &process))
        die("there is no process %d, or /proc hides it", (int)pid);
    if (process.exited)
        die("process %d has already exited; it is a zombie that its parent has yet to collect", (int)pid);
    target->kind = TARGET_PROCESS;
    target->pid = pid;
    target->birth = process.column[STAT_BIRTH];

    FILE *label = begin_label(target);
    fprintf(label, "process %d (", (int)pid);
    write_word(label, process.name);
    fputc(')', label);
    fclose(label);
}

void target_cpus(struct target *target, const char *list)
{
    struct cpu_list online;

    if (!file_cpu_list(&online, "/sys/devices/system/cpu/online"))
        die("cannot learn which CPUs are online; mount sysfs on /sys");
    target->kind = list ? TARGET_SOME_CPUS : TARGET_ALL_CPUS;
    target->cpus = online;
    if (list && (!*list || !cpu_list_parse(&target->cpus, list)))
        usage_error("-C needs a list of CPUs such as 0-3,8, not '%s'", list);
    for (int cpu = -1; (cpu = cpu_list_next(&target->cpus, cpu)) >= 0;)
        if (!cpu_list_has(&online, cpu))
            die("CPU %d is offline or does not exist; lscpu lists the others", cpu);

    FILE *label = begin_label(target);
    if (list)
        fprintf(label, "CPU%s %s", strpbrk(list, ",-") ? "s" : "", list);
    else
        fputs("all CPUs", label);
    fclose(label);
}

static void sample_cpus(const struct cpu_list *cpus, struct cpu_times *times)
{
    FILE *file = fopen("/proc/stat", "re");
    char line[512];

    if (!file)
        return;
    *times = (struct cpu_times){0};
    while (fgets(line, sizeof line, file) && !strncmp(line, "cpu", 3)) {
        unsigned long long column[CPU_SOFTIRQ + 1];

        read_numbers(line + 3, column, 0, CPU_SOFTIRQ);
        if (!isdigit((unsigned char)line[3]) || !cpu_list_has(cpus, (int)column[0]))
            continue;
        times->user += seconds_of(column[CPU_USER] + column[CPU_NICE]);
        times->system += seconds_of(column[CPU_SYSTEM] + column[CPU_IRQ] + column[CPU_SOFTIRQ]);
    }
    fclose(file);
}

bool target_sample(const struct target *target, struct cpu_times *times)
{
    struct process_state process;

    if (target->kind == TARGET_SOME_CPUS || target->kind == TARGET_ALL_CPUS)
        sample_cpus(&target->cpus, times);
    if (target->kind != TARGET_PROCESS)
        return true;
    if (!read_process(target->pid, &process) || process.column[STAT_BIRTH] != target->birth)
        return false;
    *times = (struct cpu_times){seconds_of(process.column[STAT_USER]), seconds_of(process.column[STAT_SYSTEM])};
    return !process.exited;
}

static long long socket_of(int cpu)
{
    long long socket = 0;

    file_number(&socket, "/sys/devices/system/cpu/cpu%d/topology/physical_package_id", cpu);
    return socket;
}

bool target_first_of_socket(const struct target *target, int cpu)
{
    long long socket = socket_of(cpu);

    for (int lower = cpu - 1; lower >= 0; lower--)
        if (cpu_list_has(&target->cpus, lower) && socket_of(lower) == socket)
            return false;
    return true;
}
