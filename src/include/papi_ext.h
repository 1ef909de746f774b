/* Tally's additions to PAPI's interface. Test for TALLY_VERSION to use them in code that also builds with PAPI. */
#ifndef PAPI_EXT_H
#define PAPI_EXT_H

#include <stddef.h>

#include "papi.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Each structure here begins with its size, which the caller sets to its sizeof, so that it can grow. */

/* Why a call failed. Later releases may add causes. */
typedef enum {
    PAPIX_CAUSE_NONE,
    PAPIX_CAUSE_OTHER,
    PAPIX_CAUSE_BAD_USE,      /* an argument, or a call out of order */
    PAPIX_CAUSE_UNKNOWN_NAME, /* no component has the event */
    PAPIX_CAUSE_BAD_FILE,     /* a faulty line in a user's file */
    PAPIX_CAUSE_NO_MEMORY,
    PAPIX_CAUSE_NO_DESCRIPTORS,
    PAPIX_CAUSE_NO_PERF_EVENTS, /* the kernel was built without them */
    PAPIX_CAUSE_OLD_KERNEL,
    PAPIX_CAUSE_NO_PMU,     /* no hardware event counts on this machine */
    PAPIX_CAUSE_HYPERVISOR, /* it withholds this event or counter */
    PAPIX_CAUSE_NOT_ON_THIS_CPU,
    PAPIX_CAUSE_PARANOID,        /* kernel.perf_event_paranoid forbids it */
    PAPIX_CAUSE_SANDBOX,         /* a seccomp filter or a sandbox forbids it */
    PAPIX_CAUSE_SECURITY_MODULE, /* such as SELinux */
    PAPIX_CAUSE_FORBIDDEN,       /* another user's process, or a file's mode */
    PAPIX_CAUSE_COUNTERS_TAKEN,  /* by another set or program */
    PAPIX_CAUSE_DOES_NOT_FIT,    /* the set needs more counters than there are */
    PAPIX_CAUSE_TARGET_GONE,     /* a process, CPU or device */
    PAPIX_CAUSE_NO_DEVICE,       /* or no driver or vendor's library for it */
    PAPIX_CAUSE_TURNED_OFF       /* by the program or its environment */
} PAPIX_cause_t;

typedef enum {
    PAPIX_KIND_TOTAL, /* is subtracted and added */
    PAPIX_KIND_LEVEL, /* is read as it stands */
    PAPIX_KIND_RATIO  /* is worked out last, from the totals of its terms */
} PAPIX_kind_t;

/* Who shares an event's source. Two watchers of one source saw the same thing, so their values do not add up. */
typedef enum {
    PAPIX_SCOPE_THREAD,
    PAPIX_SCOPE_PROCESS,
    PAPIX_SCOPE_CPU,
    PAPIX_SCOPE_SOCKET,
    PAPIX_SCOPE_DEVICE,
    PAPIX_SCOPE_NODE
} PAPIX_scope_t;

/* What an event's value is. The pointers hold until PAPI_shutdown. */
typedef struct {
    size_t size;
    PAPIX_kind_t kind;
    PAPIX_scope_t scope;
    int number;       /* PAPI_DATATYPE_INT64, PAPI_DATATYPE_UINT64 or PAPI_DATATYPE_FP64 */
    const char *unit; /* "" for a plain count */
    int component;
    const char *component_name;
    int cpu;                 /* that the name ties it to, or -1 */
    int is_tied;             /* to a CPU or a kind of core: time spent elsewhere is not missing */
    long long read_every_ns; /* read it at least this often, or a wrap may be missed; 0: no limit */
    int term_count;
    const int *terms;    /* the codes of the native events that it is made of; a native's is its own */
    const char *formula; /* over those as N0, N1 and so on, in the infix form of event files */
} PAPIX_description_t;

/* A flag of the option PAPI_MULTIPLEX: the set's events count at the same times, and take turns with other sets. */
#define PAPIX_MULTIPLEX_AS_ONE 0x100

/* Flags of a reading. Each stays set until the next start or reset. */
#define PAPIX_READING_THROTTLED 0x01   /* the kernel held it back for a time that is not known: too low */
#define PAPIX_READING_INTERRUPTED 0x02 /* it lost its counter for a time that is not known: too low */
#define PAPIX_READING_LOST 0x04        /* the count means nothing */
#define PAPIX_READING_TIED 0x08        /* to a CPU or a kind of core, so the time that it did not run is not made up */
#define PAPIX_READING_UNFOLLOWED 0x10  /* the kernel hid some of the work, such as a set-uid program: too low */
#define PAPIX_READING_WRAPPED 0x20     /* a wrap of the counter may have been missed: too low */
#define PAPIX_READING_UNPROVED 0x40    /* under a hypervisor, an event that has never been seen to move */

/* A count as the counter gave it. If running_ns is below wanted_ns, the event waited for a counter; both are 0 where
 * there is no waiting, or the thread did not run. */
typedef struct {
    size_t size;
    long long count; /* not scaled. The bits of a double if the event's number is PAPI_DATATYPE_FP64 */
    long long wanted_ns;
    long long running_ns;
    unsigned flags;
} PAPIX_reading_t;

/* One of the kernel events whose sum is an event. */
typedef struct {
    size_t size;
    unsigned long long attr[32]; /* a struct perf_event_attr, with zeros after its own size */
    char cpus[256];              /* those that can count it, such as "0-7,16"; "" for all */
} PAPIX_encoding_t;

/* A kind of core, by the names that the CPU lines of event files are matched against. */
typedef struct {
    size_t size;
    char vendor[32];
    int family, model, stepping;
    char name[PAPI_MAX_STR_LEN];
    char kernel_pmu[64];  /* "" if the kernel shows none */
    char libpfm4_pmu[64]; /* "" if libpfm4 does not know it */
} PAPIX_core_t;

/* The cause and remedy of this thread's last failure, or "". After a successful PAPI_library_init it holds the
 * faults found in the user's event files, one a line. Never NULL; valid until the thread's next call. */
const char *PAPIX_last_error(void);

/* The cause that goes with that sentence. */
PAPIX_cause_t PAPIX_last_cause(void);

int PAPIX_describe_event(int code, PAPIX_description_t *description);

/* Kinds of core are numbered from 0; PAPI_EINVAL past the last. */
int PAPIX_describe_core(int kind, PAPIX_core_t *core);

/* Gives the number of kernel events whose sum is the event in the domain (0: the default), and writes up to `room` of
 * them. Only the first encoding's size need be set. PAPI_ENOSUPP for an event that is no such sum. */
int PAPIX_encode_event(int code, int domain, PAPIX_encoding_t *encodings, int room);

/* A reading of each event since the last start, reset or accum, from a running or a stopped set. Only the first
 * reading's size need be set. Counters that were lost give flags, not a failure. Turns off the set's warning. */
int PAPIX_read_raw(int set, PAPIX_reading_t *readings);

/* Has the set count a control group, on all CPUs or on the one that it is attached to. folder is a descriptor of the
 * group's folder, which the caller keeps open as long as the set; -1 undoes it. */
int PAPIX_attach_cgroup(int set, int folder);

/* For each event, the share of the time since the last start, reset or accum in which it had a counter: 1 for an
 * exact count, 0 for an event that was not counted. Asking once, even before the start, turns off the set's warning
 * about uncounted events. */
int PAPIX_read_coverage(int set, double *coverage);

/* PAPI_start for a set that is attached to another process, except that counting begins at that process's next exec. */
int PAPIX_start_on_exec(int set);

/* Writes the regions' report as it stands, and those of forked children that have ended. */
int PAPIX_hl_checkpoint(void);

/* Writes the last report, as exit does, for a process that is about to end in another way. */
int PAPIX_hl_finish(int exit_status);

/* Before the first region: makes the process part of the run of the program with that pid, as a forked child is. All
 * that take part, the program too, give the same pid and the same start, in nanoseconds of Unix time. */
int PAPIX_hl_join_run(int pid, long long started_ns);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
