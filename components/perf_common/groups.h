/* The inside of an open set, shared by the files that open and read it. */
#ifndef PERF_COMMON_GROUPS_H
#define PERF_COMMON_GROUPS_H

#include "components/perf_common/counters.h"
#include "components/perf_common/plan.h"
#include "os/kernel.h"

struct leg {
    int fd;
    uint64_t id; /* tells our event from a file that has been given its number; 0 before Linux 3.12 */
    const volatile struct perf_event_mmap_page *page;
    uint64_t period; /* 0 if it only counts */
    uint64_t due;    /* the total at which the next period ends */
    uint64_t taken;  /* the total that becomes the baseline once every group has been read */
};

struct tap {
    const volatile struct perf_event_mmap_page *page; /* its leg's, to save the fast path a load */
    uint64_t baseline;
    int native;
    int leg;           /* in its group, or -1 */
    bool adds_enabled; /* kinds of core take turns, so only one group of each place says how long the set was on */
};

struct group {
    struct leg *legs;
    int leg_count;
    struct tap *taps;
    int tap_count;
    bool is_witness;           /* of an exec: it has no taps, and counts the new program's page faults */
    uint64_t enabled, running; /* the baseline */
    uint64_t taken_enabled, taken_running;
};

/* How a native's total becomes its value. */
struct conversion {
    const char *name;
    double scale;
    bool is_level;
    bool partial;
    bool always_counts; /* software events never wait for a counter */
    bool spans_kinds;
};

struct perf_counters {
    struct counters head;
    pid_t process;     /* that opened them */
    bool pinned;       /* the groups count all the time, or their reads fail */
    bool multiplexed;  /* the program expects estimates */
    bool reads_singly; /* old kernels refuse group reads of inherited events, and new ones fail them during a fork */
    bool has_periods;
    bool start_on_exec;
    int native_count;
    struct conversion *conversions;
    int group_count;
    struct group *groups;
    int leg_count;
    struct leg *legs;
    int tap_count;
    const struct tap *taps_end;
    struct tap taps[];
};

/* What read() gives for a group. */
struct sample {
    uint64_t count;
    uint64_t enabled;
    uint64_t running;
    struct {
        uint64_t total;
        uint64_t id;
    } legs[MAX_GROUP_SIZE];
};

int group_sample(const struct perf_counters *set, const struct group *group, struct sample *sample);

/* For a system call on a leg that gave this result, which was not the expected one. */
int explain_lost_descriptor(const struct leg *leg, long result);

/* Sends PERF_EVENT_IOC_ENABLE or PERF_EVENT_IOC_DISABLE. The argument is 0, not the group flag: with that, a software member can
 * stay at 0 after a second start. */
static inline int group_switch(const struct leg *leader, unsigned long request)
{
    int error = kernel_ioctl(leader->fd, request, NULL);

    return LIKELY(!error) ? PAPI_OK : explain_lost_descriptor(leader, error);
}

/* The same for every group; gives the first failure. */
int groups_switch(const struct perf_counters *set, unsigned long request);

/* Gives each sampling leg a whole period. The groups must be disabled. */
int periods_restart(struct perf_counters *set);

/* For a start that failed after its groups were enabled. */
int start_failed(const struct perf_counters *set, int status);

/* Reads one pinned group whose taps are the natives, from this tap on. */
int plain_read_from(struct perf_counters *set, const struct tap *first, long long *values, bool take);

int general_reset(struct counters *counters);
int general_read_raw(struct counters *counters, PAPIX_reading_t *readings);

/* From the most general to the fastest. Both plain and mapped are for one pinned group that needs no conversion. */
extern const struct counter_calls general_calls, plain_calls, mapped_calls;

static inline struct perf_counters *perf_counters_of(struct counters *counters)
{
    return (struct perf_counters *)counters;
}

#endif
