/* What the parts of the scripted kernel share. */
#ifndef CTESTS_SIM_KERNEL_STATE_H
#define CTESTS_SIM_KERNEL_STATE_H

#include <signal.h>

#include "os/kernel.h"
#include "sim/kernel/scheduler.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { SIM_MAX_CPUS = 2048, SIM_MAX_PMUS = 1024, SIM_MAX_EVENTS = 4096, SIM_FIRST_FD = 1000 };

enum pmu_kind { PMU_SOFTWARE, PMU_INTEL, PMU_ARM, PMU_UNCORE, PMU_MSR };

struct sim_pmu {
    char name[32];
    enum pmu_kind kind;
    uint32_t type;
    int first_cpu, last_cpu;
    int counters; /* general ones */
    bool top_down;
};

struct sim_hardware {
    bool booted, old_kernel, perfmon, has_cpuid;
    int cpus, cpus_per_socket;
    bool offline[SIM_MAX_CPUS];
    int pmu_count;
    struct sim_pmu pmus[SIM_MAX_PMUS];
};

extern struct sim_hardware sim_hardware;

/* The counter that an event prefers to a general one. */
enum fixed { FIXED_NONE, FIXED_INSTRUCTIONS, FIXED_CYCLES, FIXED_REFERENCE, FIXED_SLOTS, FIXED_METRIC };

struct sim_event {
    struct perf_event_attr attr;
    const struct sim_pmu *pmu;
    enum fixed fixed;
    int rate;
    bool kernel_only, clock;
    pid_t tid; /* -1: all that runs on the CPU */
    int cpu;
    int cgroup;  /* its descriptor, or 0 */
    int counter; /* the general one that it got when last placed, from 1; or 0 */
    uint64_t id; /* also its time of birth */
    struct sim_event *leader, *next_member, *next;
    bool in_use, has_descriptor, enabled, in_error, placed;
    bool cut_off; /* for good, when its CPU went offline */
    bool throttled;
    int interrupts; /* in this tick */
    bool waiting;   /* for a counter: one that is freed stays idle until an enable or some work reschedules the PMU */
    uint64_t turn;  /* a flexible group with a lower one is placed first */
    uint64_t thousandths, time_enabled, time_running;
    uint64_t next_overflow; /* in thousandths */
    pid_t signalled;
    int signal_number;
    struct perf_event_mmap_page *page;
    size_t data_pages;
    pid_t mapped_by;
};

/* Open events, oldest first. */
extern struct sim_event *sim_events;

struct counter_use {
    int general;
    unsigned fixed;
};

/* calls.c. sim_enter takes the lock, and gives 0 or the negative errno that the call must fail with. */
void sim_lock(void);
void sim_unlock(void);
int sim_enter(enum sim_call call);
_Noreturn void sim_panic(const char *format, ...) __attribute__((format(printf, 1, 2)));
uint64_t sim_next_id(void);

/* files.c */
long long sim_setting(const char *path);

/* pmus.c */
struct sim_pmu *sim_add_pmu(const char *name, enum pmu_kind kind, uint32_t type);
void sim_add_core_pmu(const struct sim_pmu *core);
void sim_add_server_pmus(void);
void sim_write_cpumasks(void);

/* decode.c: finds the event's PMU and meaning, or gives a negative errno. */
int sim_decode(struct sim_event *event);

/* open.c */
struct sim_event *sim_event_of(int fd);
int sim_descriptor_of(const struct sim_event *event);
void sim_release(struct sim_event *event);

/* schedule.c */
bool sim_take_counter(struct counter_use *use, const struct sim_event *event);
void sim_reschedule(void);
void sim_tick(void);
void sim_unthrottle(struct sim_event *leader);
bool sim_can_run_here(const struct sim_event *leader);

/* tasks.c */
pid_t sim_current_task(void);
int sim_check_task(pid_t tid);
bool sim_event_follows(const struct sim_event *event, pid_t tid);

/* pages.c */
void sim_update_pages(void);
void sim_write_record(const struct sim_event *event, uint32_t type);

#endif
