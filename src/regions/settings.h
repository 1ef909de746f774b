/* What the environment asks of the region calls, and what a report says of the machine. It is read once, at the first
 * call, and forked children inherit it. */
#ifndef REGIONS_SETTINGS_H
#define REGIONS_SETTINGS_H

#include "os/machine.h"
#include "regions/events.h"

enum { COMMAND_SIZE = 4096 };

struct region_settings {
    struct region_events events;
    const char *directory;   /* absolute, so that the program may change its own */
    long long calls;         /* of each path that may get an entry of their own */
    long long entry_budget;  /* such entries, and reads, in the whole process */
    long long trace_bytes;   /* 0 for no trace */
    long long checkpoint_ns; /* when the first is due; 0 for none */
    long long flush_ns;      /* 0 for no thread that writes reports */
    bool counts_process;     /* PAPI_HL_SCOPE=process */
    bool takes_signals, prints_report;

    int domain, max_mhz, min_mhz;
    struct cpu_model cpu;
    size_t command_size;
    char command[COMMAND_SIZE]; /* words, each with its NUL */
};

/* Both are NULL until the settings have been read. */
extern _Atomic(const struct region_settings *) region_settings;
extern _Atomic(struct region_plan *) region_plan;

/* Initialises the library and reads the settings, unless that has been done. Call it with no lock held: it may load a
 * vendor's library, or call a function of the program's. */
int region_settings_read(void);

void region_settings_note_fork(void);

/* Before they are read, in a worker whose own command says nothing of the program. */
void region_settings_take_command_of(pid_t pid);

#endif
