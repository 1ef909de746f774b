/* The kernel's perf_event interface, under the names of perf_event_open(2). The build machine's headers may be older
 * than the kernel that the library runs on, so what was added after Linux 2.6.32 is spelt out here, and the two
 * structures that have grown since take the place of the header's. Include this before libpfm4's headers. */
#ifndef OS_PERF_ABI_H
#define OS_PERF_ABI_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>

#define perf_event_attr perf_event_attr_in_full
#define perf_event_mmap_page perf_event_mmap_page_in_full

/* Members of enumerations, which the preprocessor cannot test for. */
#define PERF_TYPE_BREAKPOINT 5
#define PERF_COUNT_SW_DUMMY 9
#define PERF_COUNT_SW_CGROUP_SWITCHES 11

#ifndef PERF_FLAG_PID_CGROUP
#define PERF_FLAG_PID_CGROUP (1UL << 2)
#endif
#ifndef PERF_FLAG_FD_CLOEXEC
#define PERF_FLAG_FD_CLOEXEC (1UL << 3)
#endif
#ifndef PERF_EVENT_IOC_ID
#define PERF_EVENT_IOC_ID _IOR('$', 7, uint64_t *)
#endif
#ifndef PERF_PMU_TYPE_SHIFT
#define PERF_PMU_TYPE_SHIFT 32
#endif

struct perf_event_attr {
    uint32_t type;
    uint32_t size;
    uint64_t config;
    union {
        uint64_t sample_period;
        uint64_t sample_freq;
    };
    uint64_t sample_type;
    uint64_t read_format;
    uint64_t disabled : 1, inherit : 1, pinned : 1, exclusive : 1;
    uint64_t exclude_user : 1, exclude_kernel : 1, exclude_hv : 1, exclude_idle : 1;
    uint64_t mmap : 1, comm : 1, freq : 1, inherit_stat : 1, enable_on_exec : 1, task : 1, watermark : 1;
    uint64_t precise_ip : 2, mmap_data : 1, sample_id_all : 1, exclude_host : 1, exclude_guest : 1;
    uint64_t exclude_callchain_kernel : 1, exclude_callchain_user : 1, mmap2 : 1, comm_exec : 1, use_clockid : 1;
    uint64_t context_switch : 1, write_backward : 1, namespaces : 1, ksymbol : 1, bpf_event : 1, aux_output : 1;
    uint64_t cgroup : 1, text_poke : 1, build_id : 1, inherit_thread : 1, remove_on_exec : 1, sigtrap : 1;
    uint64_t reserved_1 : 26;
    union {
        uint32_t wakeup_events;
        uint32_t wakeup_watermark;
    };
    uint32_t bp_type;
    union {
        uint64_t bp_addr;
        uint64_t config1;
    };
    union {
        uint64_t bp_len;
        uint64_t config2;
    };
    uint64_t branch_sample_type;
    uint64_t sample_regs_user;
    uint32_t sample_stack_user;
    int32_t clockid;
    uint64_t sample_regs_intr;
    uint32_t aux_watermark;
    uint16_t sample_max_stack;
    uint16_t reserved_2;
    uint32_t aux_sample_size;
    uint32_t aux_action;
    uint64_t sig_data;
    uint64_t config3;
};

struct perf_event_mmap_page {
    uint32_t version;
    uint32_t compat_version;
    uint32_t lock;
    uint32_t index;
    int64_t offset;
    uint64_t time_enabled;
    uint64_t time_running;
    union {
        uint64_t capabilities;
        struct {
            /* Before Linux 3.12 bit 0 stood for two capabilities and the others were 0, so those kernels get read(). */
            uint64_t cap_bit0 : 1, cap_bit0_is_deprecated : 1, cap_user_rdpmc : 1, cap_user_time : 1;
            uint64_t cap_user_time_zero : 1, cap_user_time_short : 1, cap_reserved : 58;
        };
    };
    uint16_t pmc_width;
    uint16_t time_shift;
    uint32_t time_mult;
    uint64_t time_offset;
    uint64_t time_zero;
    uint32_t size;
    uint32_t reserved_1;
    uint64_t time_cycles;
    uint64_t time_mask;
    uint8_t reserved[116 * 8];
    uint64_t data_head;
    uint64_t data_tail;
};

_Static_assert(sizeof(struct perf_event_attr) == 136 && offsetof(struct perf_event_attr, config1) == 56, "attr");
_Static_assert(offsetof(struct perf_event_mmap_page, data_head) == 1024, "page");

#endif
