/* From the events that the user names to the kernel events that are sampled. */
#ifndef UTILS_PAPI_RECORD_EVENTS_H
#define UTILS_PAPI_RECORD_EVENTS_H

#include <linux/perf_event.h>

#include "os/files.h"
#include "utils/profile/profile.h"

/* PERF_FORMAT_LOST, of Linux 6.0, which older headers lack. */
enum { FORMAT_LOST = 1 << 4 };

/* One of the kernel events whose samples together are those of an event. */
struct term {
    struct perf_event_attr attr;
    struct cpu_list cpus;
    uint32_t event; /* in the profile */
    const char *name;
};

struct sampling {
    int frequency, period; /* one or both are 0 */
    int stack_bytes;       /* 0 for no call stacks */
    struct cpu_list online;
    struct perf_event_attr tracker; /* reports mappings, forks and exits, and no samples */
    struct term *terms;
    int term_count;
};

/* Call it once the first three members are set. Each of these dies with the cause. */
void sampling_prepare(struct sampling *sampling);
void sampling_add(struct sampling *sampling, struct profile *profile, const char *name);
void sampling_add_default(struct sampling *sampling, struct profile *profile);

/* In words, to be freed. */
char *sampling_rate(const struct sampling *sampling);

/* perf_event_open; -1 with errno. */
int open_event(struct perf_event_attr *attr, int tid, int cpu);

#endif
