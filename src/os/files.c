#include "os/files.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/error.h"
#include "os/kernel.h"

enum { PATH_SIZE = 640, SYSFS_FILE_SIZE = 4096 };

static _Thread_local unsigned shortages;
static _Thread_local bool lacked_memory;

long files_note(long result)
{
    if (result == -EMFILE || result == -ENFILE || result == -ENOMEM) {
        shortages++;
        lacked_memory = result == -ENOMEM;
    }
    return result;
}

unsigned files_mark(void)
{
    return shortages;
}

int files_confirm(unsigned mark, int status)
{
    if (shortages == mark)
        return status;
    return lacked_memory
               ? fail_no_memory()
               : fail(PAPI_ECOUNT, "no descriptor is left to read sysfs or proc; raise the limit with ulimit -n");
}

static bool read_trimmed(char *text, size_t size, const char *format, va_list arguments)
{
    char path[PATH_SIZE];

    text[0] = '\0';
    if (vsnprintf(path, sizeof path, format, arguments) >= (int)sizeof path)
        return false;
    ssize_t length = files_note(kernel_read_file(path, text, size));
    while (length > 0 && strchr(" \t\n", text[length - 1]))
        text[--length] = '\0';
    return length >= 0;
}

bool file_text(char *text, size_t size, const char *path, ...)
{
    va_list arguments;

    va_start(arguments, path);
    bool found = read_trimmed(text, size, path, arguments);
    va_end(arguments);
    return found;
}

bool file_number(long long *number, const char *path, ...)
{
    char text[32], *end;
    va_list arguments;

    va_start(arguments, path);
    bool found = read_trimmed(text, sizeof text, path, arguments);
    va_end(arguments);
    long long value = strtoll(text, &end, 0);
    if (!found || end == text || *end)
        return false;
    *number = value;
    return true;
}

bool file_cpu_list(struct cpu_list *cpus, const char *path, ...)
{
    char text[SYSFS_FILE_SIZE + 1];
    va_list arguments;

    va_start(arguments, path);
    bool found = read_trimmed(text, sizeof text, path, arguments);
    va_end(arguments);
    return cpu_list_parse(cpus, text) && found;
}

static long parse_cpu(const char **text)
{
    char *end;

    if (**text < '0' || **text > '9')
        return -1;
    long cpu = strtol(*text, &end, 10);
    *text = end;
    return cpu < MAX_CPUS ? cpu : -1;
}

bool cpu_list_parse(struct cpu_list *cpus, const char *text)
{
    memset(cpus, 0, sizeof *cpus);
    while (*text) {
        long first = parse_cpu(&text), last = first;

        if (*text == '-') {
            text++;
            last = parse_cpu(&text);
        }
        if (first < 0 || last < first || (*text && *text++ != ','))
            return false;
        for (long cpu = first; cpu <= last; cpu++)
            cpus->bits[cpu / CHAR_BIT] |= (unsigned char)(1U << cpu % CHAR_BIT);
    }
    return true;
}

bool cpu_list_has(const struct cpu_list *cpus, int cpu)
{
    return cpu >= 0 && cpu < MAX_CPUS && (cpus->bits[cpu / CHAR_BIT] >> cpu % CHAR_BIT & 1);
}

int cpu_list_next(const struct cpu_list *cpus, int after)
{
    for (int cpu = after + 1; cpu < MAX_CPUS; cpu = cpus->bits[cpu / CHAR_BIT] ? cpu + 1 : (cpu | (CHAR_BIT - 1)) + 1)
        if (cpu_list_has(cpus, cpu))
            return cpu;
    return -1;
}
