/* floor NATIVE NATIVE: the least that the calls of cost.c can cost, with no library around the two counters. */
#include <perfmon/pfmlib_perf_event.h>
#include <sys/mman.h>

#include "arch/arch.h"

/* libpfm4 has its own copy of the kernel's header. */
#define _LINUX_PERF_EVENT_H
#include "measure.h"

enum { CYCLE_COUNTER = 32 };

struct counter {
    int fd;
    const volatile struct perf_event_mmap_page *page;
};

static void stop_unless(bool succeeded, const char *what)
{
    if (succeeded)
        return;
    perror(what);
    exit(EXIT_FAILURE);
}

static struct counter open_counter(const char *name, int leader)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    pfm_perf_encode_arg_t encoding = {.attr = &attr, .size = sizeof encoding};

    stop_unless(pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &encoding) == PFM_SUCCESS, name);
#ifdef __aarch64__
    attr.bp_addr = 2; /* config1: ask for user-space reads */
#endif
    attr.disabled = leader < 0;
    attr.read_format = PERF_FORMAT_GROUP;
    int fd = perf_event_open(&attr, 0, -1, leader, 0);
    stop_unless(fd >= 0, name);
    void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
    stop_unless(page != MAP_FAILED, name);
    return (struct counter){fd, page};
}

/* The bare instructions, without the checks that the library adds. */
static inline uint64_t read_counter(uint64_t index)
{
    uint64_t raw = 0;

#ifdef __aarch64__
    if (index == CYCLE_COUNTER)
        __asm__ volatile("mrs %0, pmccntr_el0" : "=r"(raw));
    else if (index)
        __asm__ volatile("msr pmselr_el0, %1; isb; mrs %0, pmxevcntr_el0" : "=r"(raw) : "r"(index - 1));
#elif defined(__x86_64__)
    if (index)
        raw = __builtin_ia32_rdpmc((int)index - 1);
#else
    (void)index;
#endif
    return raw;
}

static inline int64_t read_page(const volatile struct perf_event_mmap_page *page)
{
    uint32_t sequence;
    int64_t count;

    do {
        sequence = page->lock;
        uint64_t raw = read_counter(page->index);
        int spare = 64 - page->pmc_width;
        count = page->offset + ((int64_t)(raw << spare) >> spare);
    } while (page->lock != sequence);
    return count;
}

int main(int argc, char **argv)
{
    struct counter first = {0}, second = {0};
    volatile int64_t values[2];
    uint64_t group[3];

    if (argc != 3)
        return EXIT_FAILURE;
    warm_kernel();
    MEASURE_ONCE("init_to_first_count", {
        pfm_initialize();
        first = open_counter(argv[1], -1);
        second = open_counter(argv[2], first.fd);
        ioctl(first.fd, PERF_EVENT_IOC_ENABLE, 0);
    });
    if (ARCH_USER_READS && first.page->index && second.page->index) {
        MEASURE("read", values[0] = read_page(first.page); values[1] = read_page(second.page));
        stop_unless(values[0] > 0 && values[1] > 0, "nothing was counted");
    } else {
        MEASURE("read", stop_unless(read(first.fd, group, sizeof group) > 0, "read"));
    }
    MEASURE("start_stop", ioctl(first.fd, PERF_EVENT_IOC_DISABLE, 0); ioctl(first.fd, PERF_EVENT_IOC_ENABLE, 0));
    MEASURE("clock", now());
    return EXIT_SUCCESS;
}
