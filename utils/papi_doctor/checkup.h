/* What the doctor finds out. */
#ifndef UTILS_PAPI_DOCTOR_CHECKUP_H
#define UTILS_PAPI_DOCTOR_CHECKUP_H

#include <stdbool.h>
#include <stdio.h>

#include "components/perf_common/pmu.h"

enum { MAX_NAMES = 1024, MAX_PROBLEMS = 16, MAX_CHECKED_COMPONENTS = 64 };

/* In order, each once. */
struct name_list {
    char name[MAX_NAMES][PAPI_MIN_STR_LEN];
    int count;
};

/* What the kernel says, without the library. */
struct surroundings {
    char kernel[PAPI_MAX_STR_LEN], architecture[PAPI_MAX_STR_LEN];
    struct cpu_model cpu;
    enum hypervisor hypervisor;
    char hypervisor_name[PAPI_MAX_STR_LEN];
    enum platform platform;
    const char *container;  /* or NULL */
    const char *forced_pmu; /* or NULL */
    struct name_list pmus;
    bool has_paranoid;
    long long paranoid;
    bool perfmon; /* CAP_PERFMON or CAP_SYS_ADMIN, where it counts */
    bool watchdog;
    bool generic_driver;  /* the kernel does not know this CPU */
    bool user_access_off; /* on arm64 */
    bool rdpmc_switch;    /* on x86; only root may read how it is set */
};

/* One event, counted over work whose count is known. */
struct live_count {
    const char *event, *what;
    long long expected; /* 0 where the architecture has no such workload */
    long long measured;
    int status;
    PAPIX_cause_t cause;
    char refusal[PAPI_HUGE_STR_LEN]; /* the library's sentence, or "" */
};

/* The counters of one kind of core that take instructions. */
struct kind_counters {
    char pmu[PAPI_MIN_STR_LEN];
    int total, free;
    int real; /* of the free ones, those that moved */
};

struct component_state {
    const char *name;
    PAPIX_cause_t cause;
    const char *reason; /* NULL if it works */
};

/* What the library could do. */
struct trials {
    char file_faults[PAPI_HUGE_STR_LEN];
    struct name_list libpfm4_pmus;
    bool kernel_mode, whole_cpus;
    struct kind_counters kinds[MAX_CORE_KINDS];
    int kind_count;
    int presets;
    struct name_list withheld; /* presets */
    bool fast_read, page_allows_reads;
    struct live_count software, hardware;
    struct component_state components[MAX_CHECKED_COMPONENTS];
    int component_count;
};

struct remedy {
    const char *command;
    const char *conditions; /* or NULL */
};

struct problem {
    char sentence[PAPI_HUGE_STR_LEN];
    struct remedy remedy;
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

void names_add(struct name_list *names, const char *name);
bool names_have(const struct name_list *names, const char *name);

/* In this order. */
void look_around(struct surroundings *machine);
void run_trials(struct trials *tried, const struct surroundings *machine);
void diagnose(struct checkup *checkup);

/* counters.c, for run_trials: fills in the kinds, and page_allows_reads. */
void count_counters(struct trials *tried, const struct surroundings *machine);

bool count_is_right(const struct live_count *count);

/* libpfm4's name for the CPU's model, or NULL. */
const char *libpfm4_model(const struct trials *tried);

/* For a machine with no PMU that counts, and for one whose hypervisor withholds a part of it. */
struct remedy remedy_for_missing_pmu(enum platform platform);
struct remedy remedy_for_withheld(enum platform platform);
struct remedy remedy_for_refusal(const struct live_count *count, const struct surroundings *machine);

#define FIND_HOLDERS "sudo find /proc/*/fd -lname '*perf_event*'  # and stop the program that holds the counters"

/* The first part of the checkup, which names no file of the user's. */
void print_findings(FILE *stream, const struct checkup *checkup);
void print_checkup(const struct checkup *checkup);
void print_checkup_json(const struct checkup *checkup);

void write_bundle(FILE *stream, const struct checkup *checkup);

#endif
