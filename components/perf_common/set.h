/* The inside of an open set, shared by the files that open and read it.
 *
 * A leg is one descriptor. Legs are scheduled in groups. A tap joins a native to a group: it takes the count of one of
 * the legs and the group's times, and holds their baseline. A native is the sum of its taps, of which it has one for
 * each thread, CPU, box or kind of core.
 *
 * Four routes read a set. general.c serves any; the others are short cuts that end in it when anything is unusual.
 *
 *     plain.c    one pinned group of the calling thread whose counts are the values, by one read()
 *     mapped.c   the same, from the events' pages
 *     timed.c    a multiplexed set of the calling thread, from the pages */
#ifndef PERF_COMMON_SET_H
#define PERF_COMMON_SET_H

#include "components/perf_common/counters.h"
#include "components/perf_common/plan.h"
#include "components/perf_common/unfollowed.h"
#include "os/kernel.h"

struct leg {
    int fd;      /* its complement, once we know that the program has closed it */
    uint64_t id; /* tells our event from a file that has been given its number; 0 before Linux 3.12 */
    const volatile struct perf_event_mmap_page *page;

    /* For periods.c. */
    uint64_t period;        /* as the program asked; 0 if it only counts */
    uint64_t kernel_period; /* longer, if the program made no headway */
    uint64_t due;           /* the count at which the next period ends */
    bool needs_ring;        /* the kernel would record there that it throttled the group */
    atomic_ulong ring_read; /* how far that has been read */
    atomic_bool is_throttled;
};

/* As the kernel gives them, since the open. */
struct counts {
    uint64_t value;
    uint64_t enabled;
    uint64_t running;
};

struct tap {
    const volatile struct perf_event_mmap_page *page; /* its leg's or its leader's, to save the fast routes a load */
    struct counts baseline;
    struct counts stored; /* by stop, and by whatever moves the baseline until every group has been read */
    int native;
    int leg;           /* in its group, or TAP_TIMES or TAP_CLOCK */
    bool adds_enabled; /* kinds of core take turns, so only one group of each place says how long the set was on */
};

struct group {
    struct leg *legs;
    int leg_count;
    struct tap *taps; /* in the order of their natives; none if it is the witness of an exec */
    int tap_count;
    int cpu;           /* whose going offline would stop it, or -1 */
    bool is_mapped;    /* its pages tell what read() would */
    atomic_uint flags; /* PAPIX_READING_INTERRUPTED and PAPIX_READING_THROTTLED */
    uint64_t enabled_at_start;
};

/* How the sum of a native's taps becomes its reading. */
struct conversion {
    const char *name;
    double scale;
    bool is_level;
    bool is_tied;
    bool never_waits; /* it counts all the time, or its group is marked */
    bool spans_kinds;
    atomic_bool unproved;
    long long carried_ns; /* in which it had no counter, and that no accum has made up for yet */
};

struct perf_counters {
    struct counters head;
    const struct tap *taps_end;
    atomic_bool running;
    bool is_at_rest; /* the groups are off, and the taps have stored what the kernel would give */

    pid_t process;     /* that opened them */
    uintptr_t thread;  /* that opened them, if it is the one that they count; else 0 */
    bool pinned;       /* the groups count all the time, or their reads fail */
    bool multiplexed;  /* the program expects estimates */
    bool reads_singly; /* old kernels refuse group reads of inherited events, and new ones fail them during a fork */
    bool is_untimed;   /* every native counts all the time or is lost, so no times are kept */
    bool has_periods;
    bool has_clock;
    bool needs_counters; /* that another set of this process could want */
    bool start_on_exec;
    bool carries_time;

    int stop_status;
    atomic_bool has_seen_exec;
    long long started_ns;       /* by kernel_clock_ns, if a group is a CPU's */
    atomic_uint verified_locks; /* see pages.c */
    uint64_t interrupted_at;    /* see periods.c */
    int stalls;

    /* For linger.c. */
    pid_t tid; /* of the thread, if the set is to start fast; else 0 */
    atomic_ulong permit, lingers_by;
    struct perf_counters *next_rival, **rival_link;

    struct watch watch;

    int native_count;
    struct conversion *conversions;
    int group_count;
    struct group *groups;
    int leg_count;
    struct leg *legs;
    int tap_count;
    struct tap taps[];
};

/* What read() gives for a group. */
struct sample {
    uint64_t nr;
    uint64_t enabled;
    uint64_t running;
    struct {
        uint64_t value;
        uint64_t id;
    } legs[MAX_GROUP_SIZE];
};

extern const struct counter_calls general_calls, plain_calls, mapped_calls, clocked_calls, timed_calls;

static inline struct perf_counters *perf_counters_of(struct counters *counters)
{
    return (struct perf_counters *)counters;
}

static inline void set_running(struct perf_counters *set, bool running)
{
    STORE_RELAXED(set->running, running);
}

static inline bool is_running(struct perf_counters *set)
{
    return LOAD_RELAXED(set->running);
}

/* A signal handler may have moved the baseline since the sample was taken. */
static inline uint64_t since(uint64_t now, uint64_t baseline)
{
    return now > baseline ? now - baseline : 0;
}

/* A thread's CPU time is its events' enabled time. Each kind of core has a group, so pinned ones add up their running
 * time. */
static inline struct counts counts_in(const struct perf_counters *set, const struct tap *tap,
                                      const struct sample *sample)
{
    uint64_t value = tap->leg >= 0           ? sample->legs[tap->leg].value
                     : tap->leg == TAP_TIMES ? 0
                     : set->pinned           ? sample->running
                                             : sample->enabled;

    return (struct counts){value, sample->enabled, sample->running};
}

#endif
