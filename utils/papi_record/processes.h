/* What code each living process has mapped where. */
#ifndef UTILS_PAPI_RECORD_PROCESSES_H
#define UTILS_PAPI_RECORD_PROCESSES_H

#include "utils/papi_record/records.h"

struct process;

/* Creates one that is not known. */
struct process *process_numbered(uint32_t pid);

/* Follows a record of a mapping, exec, fork, exit or loss. */
void processes_follow(const struct record *record, struct profile *profile);

/* For a process that was running already: counts one more thread, and the first time reads its mappings. */
void process_adopt_thread(uint32_t pid, uint32_t tid);

/* The location (see objects.h) of an address in a file's code; any other value is given back as it is. */
uint64_t process_locate(const struct process *process, uint64_t address);

/* Whether any code is mapped there. If records may have been lost, it asks the kernel again. */
bool process_has_code_at(struct process *process, uint64_t address);

#endif
