/* What the doctor finds out. */
#ifndef UTILS_PAPI_DOCTOR_CHECKUP_H
#define UTILS_PAPI_DOCTOR_CHECKUP_H

#include <stdbool.h>

#include "os/machine.h"

enum { MAX_NAMES = 256, MAX_PROBLEMS = 6 };

#define PMU_FOLDER "/sys/bus/event_source/devices"

/* In order, each once. */
struct names {
    char name[MAX_NAMES][PAPI_MIN_STR_LEN];
    int count;
};

/* What the kernel says, without the library. */
struct surroundings {
    char kernel[PAPI_MAX_STR_LEN], architecture[PAPI_MAX_STR_LEN];
    struct cpu_model cpu;
    enum hypervisor hypervisor;
    char hypervisor_name[PAPI_MAX_STR_LEN];
    const char *container;  /* or NULL */
    const char *forced_pmu; /* or NULL */
    struct names pmus;
    bool has_paranoid;
    long long paranoid;
    bool perfmon; /* CAP_PERFMON or CAP_SYS_ADMIN */
    bool watchdog;
    bool user_access_off; /* on arm64 */
    bool rdpmc_switch;    /* on x86; only root may read how it is set */
};

/* One event, counted over work whose count is known. */
struct live_count {
    const char *event, *what;
    long long expected; /* 0 where the architecture has no such workload */
    long long measured;
    char refusal[PAPI_HUGE_STR_LEN]; /* the library's sentence, or "" */
};

/* What the library could do. */
struct trials {
    char file_faults[PAPI_HUGE_STR_LEN];
    struct names libpfm4_pmus;
    bool kernel_mode, whole_cpus;
    int counters, free_counters, presets;
    bool fast_read;
    struct live_count software, hardware;
};

struct problem {
    char cause[PAPI_HUGE_STR_LEN];
    const char *command;
};

/* Also the exit status. */
enum verdict { HARDWARE_COUNTS, SOFTWARE_COUNTS, NOTHING_COUNTS };

struct checkup {
    struct surroundings machine;
    struct trials tried;
    struct problem problems[MAX_PROBLEMS];
    int problem_count;
    enum verdict verdict;
};

void names_add(struct names *names, const char *name);
bool names_have(const struct names *names, const char *name);

/* In this order. */
void look_around(struct surroundings *machine);
void run_trials(struct trials *tried, const struct surroundings *machine);
void diagnose(struct checkup *checkup);

bool count_is_right(const struct live_count *count);

void print_checkup(const struct checkup *checkup);
void print_checkup_json(const struct checkup *checkup);

#endif
