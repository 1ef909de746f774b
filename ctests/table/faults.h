/* What can be wrong with a CPU's rows. Each check adds a line to faults_found() for each fault. */
#ifndef CTESTS_TABLE_FAULTS_H
#define CTESTS_TABLE_FAULTS_H

#include <stdint.h>

#include "table/cpu_rows.h"

const char *faults_found(void);

/* Bad lines, duplicates, malformed raw codes, undefined presets as terms, cycles, and rows that need more than
 * `counters` counters. It needs no libpfm4. */
void check_structure(const struct cpu_rows *rows, int counters);

/* Names that libpfm4 cannot encode for the CPU, and any name on a CPU that the table matches by model. */
void check_names(const struct cpu_rows *rows);

/* Raw terms whose code is not libpfm4's for the name that their note gives. Returns how many it could compare. */
int check_raw_codes(const struct cpu_rows *rows);

/* The perf config of a raw or named term; 0 if libpfm4 cannot encode it. */
uint64_t term_config(const char *cpu, const char *term);

/* Skips the case unless this build of libpfm4 has that Intel, Arm or POWER CPU's events. */
void need_libpfm4_for(const char *cpu);

#endif
