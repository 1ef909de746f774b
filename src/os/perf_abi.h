/* The parts of the kernel's perf_event ABI that Tally uses. They are spelt out here because the build machine's
 * kernel headers may be older than the kernel that the library runs on, or missing. */
#ifndef OS_PERF_ABI_H
#define OS_PERF_ABI_H

#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>

enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT, TYPE_HW_CACHE, TYPE_RAW, TYPE_BREAKPOINT };
enum { HW_CYCLES = 0, HW_INSTRUCTIONS = 1 };
enum { SW_CPU_CLOCK = 0, SW_TASK_CLOCK = 1, SW_PAGE_FAULTS = 2, SW_CONTEXT_SWITCHES = 3, SW_MIGRATIONS = 4 };
enum { SW_CGROUP_SWITCHES = 11 };
enum { FORMAT_TIME_ENABLED = 1, FORMAT_TIME_RUNNING = 2, FORMAT_ID = 4, FORMAT_GROUP = 8 };
enum { OPEN_CLOSE_ON_EXEC = 8 };

/* On a machine with several kinds of core, a generic event names its PMU in the top half of config. */
enum { CONFIG_PMU_SHIFT = 32 };

#define EVENT_IOC_ENABLE _IO('$', 0)
#define EVENT_IOC_DISABLE _IO('$', 1)
#define EVENT_IOC_PERIOD _IOW('$', 4, uint64_t)
#define EVENT_IOC_ID _IOR('$', 7, uint64_t *)

/* struct perf_event_attr */
struct event_attr {
    uint32_t type;
    uint32_t size;
    uint64_t config;
    uint64_t sample_period;
    uint64_t sample_type;
    uint64_t read_format;
    uint64_t disabled : 1, inherit : 1, pinned : 1, exclusive : 1;
    uint64_t exclude_user : 1, exclude_kernel : 1, exclude_hv : 1, exclude_idle : 1;
    uint64_t bits_8_to_9 : 2, freq : 1, bit_11 : 1, enable_on_exec : 1, bits_13_to_14 : 2, precise_ip : 2;
    uint64_t bits_17_to_18 : 2, exclude_host : 1, exclude_guest : 1, bits_21_to_34 : 14, inherit_thread : 1;
    uint64_t bits_36_to_63 : 28;
    uint32_t wakeup_events;
    uint32_t breakpoint_type;
    uint64_t config1;
    uint64_t config2;
    uint64_t unused[7];
    uint64_t config3;
};

/* The head of struct perf_event_mmap_page. */
struct event_page {
    uint32_t version;
    uint32_t compat_version;
    uint32_t sequence;
    uint32_t index;
    int64_t offset;
    uint64_t time_enabled;
    uint64_t time_running;
    uint64_t capabilities;
    uint16_t counter_width;
};

/* Before Linux 3.12 bit 0 stood for two capabilities and this bit was 0, so those kernels get read(). */
enum { CAPABILITY_USER_READ = 4 };

_Static_assert(sizeof(struct event_attr) == 136 && offsetof(struct event_attr, config1) == 56, "perf_event_attr");
_Static_assert(offsetof(struct event_page, counter_width) == 48, "perf_event_mmap_page");

#endif
