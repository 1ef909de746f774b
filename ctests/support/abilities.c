#include "support/abilities.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SYSTEM_CALLS = 200, MOST_USER_INSTRUCTIONS_PER_CALL = 100, ARM_USER_READ = 2, CAP_USER_RDPMC = 4 };

static const char *refusal(const char *what)
{
    static char text[160];

    snprintf(text, sizeof text, "the kernel refuses %s: %s", what, strerror(errno));
    return text;
}

static int open_event(struct perf_event_attr attr, pid_t pid, int cpu)
{
    attr.size = sizeof attr;
    attr.exclude_hv = attr.exclude_kernel;
    return (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, 0UL);
}

static const char *try_page_faults(const char *what, bool user_only, pid_t pid, int cpu)
{
    int fd = open_event((struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                                 .config = PERF_COUNT_SW_PAGE_FAULTS,
                                                 .exclude_kernel = user_only},
                        pid, cpu);

    if (fd < 0)
        return refusal(what);
    close(fd);
    return NULL;
}

/* The kernel takes such an event to be for one kind of core, so a hybrid CPU may not run it. */
static const char *judge_instructions(enum kernel_ability ability, int fd)
{
    uint64_t reading[2] = {0}; /* the count, and the time for which it ran */

    for (int i = 0; i < SYSTEM_CALLS; i++)
        if (read(fd, reading, sizeof reading) != sizeof reading)
            return refusal("to read instructions");
    if (reading[1] > 0 && reading[0] == 0)
        return "the PMU opens instructions but counts none";
    if (ability == CAN_TELL_MODES_APART && reading[0] > (uint64_t)SYSTEM_CALLS * MOST_USER_INSTRUCTIONS_PER_CALL)
        return "the PMU counts the kernel's instructions along with the program's";
    return NULL;
}

static const char *judge_page(int fd)
{
    struct perf_event_mmap_page *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

    if (page == MAP_FAILED)
        return refusal("to map a counter");
    bool allowed = page->capabilities & CAP_USER_RDPMC;
#ifdef __aarch64__
    /* New kernels claim the ability whatever perf_user_access says, but then name no counter. */
    allowed &= page->index != 0;
#endif
    munmap(page, (size_t)getpagesize());
    return allowed ? NULL : "the kernel allows no reads of counters in user space";
}

static const char *try_instructions(enum kernel_ability ability)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
                                   .config = PERF_COUNT_HW_INSTRUCTIONS,
                                   .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
                                   .exclude_kernel = 1};
#ifdef __aarch64__
    attr.config1 = ability == CAN_READ_IN_USER_SPACE ? ARM_USER_READ : 0;
#endif
    int fd = open_event(attr, 0, -1);

    if (fd < 0)
        return errno == ENOENT ? "this machine has no hardware PMU" : refusal("hardware events");
    const char *reason = ability == CAN_OPEN_HARDWARE ? NULL : judge_instructions(ability, fd);
    if (!reason && ability == CAN_READ_IN_USER_SPACE)
        reason = judge_page(fd);
    close(fd);
    return reason;
}

const char *why_kernel_cannot(enum kernel_ability ability)
{
    switch (ability) {
    case CAN_COUNT_SOFTWARE:
        return try_page_faults("software events", true, 0, -1);
    case CAN_COUNT_KERNEL_MODE:
        return try_page_faults("events in kernel mode", false, 0, -1);
    case CAN_COUNT_WHOLE_CPUS:
        return try_page_faults("events on a whole CPU", false, -1, sched_getcpu());
    default:
        return try_instructions(ability);
    }
}
