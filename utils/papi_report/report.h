/* One report file, parsed and checked whole, so that a damaged one adds nothing to a run. See docs/report-format.md. */
#ifndef PAPI_REPORT_REPORT_H
#define PAPI_REPORT_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_EVENTS = 1024, MAX_DEPTH = 1024, MAX_VALUES = 50000000 };

struct definition {
    const char *name, *units, *error; /* "" where the file has none */
    bool instant;
};

struct value {
    long long count;
    double coverage; /* 0 if it was not counted */
};

struct entry {
    long long id, parent_id, calls, nsec;
    const char *name;
    const struct entry *parent;
    int depth;
    struct value *values; /* one for each definition */
};

struct fault {
    const char *kind, *name;
    const struct entry *entry; /* or NULL */
    long long count;
};

struct thread {
    long long number;
    struct entry *entries; /* parents first */
    size_t entry_count;
    struct value *values;
    struct fault *faults;
    size_t fault_count;
};

struct report {
    json_t *document; /* owns the texts */
    const char *run, *started, *host, *cpu;
    const json_t *command;
    long long rank, ranks, pid; /* 0 where the file does not say */
    struct definition *definitions;
    size_t definition_count;
    struct thread *threads;
    size_t thread_count;
    char problem[512];
};

/* text ends with a NUL. After false, report->problem says what is wrong. Either way, report_free must follow. */
bool report_parse(struct report *report, const char *text);
void report_free(struct report *report);

#endif
