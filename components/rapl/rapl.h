/* The three sources of the rapl component. Each adds its entries to the table, and reads the cells that have them. */
#ifndef RAPL_RAPL_H
#define RAPL_RAPL_H

#include "components/power_common/zones.h"

enum domain { PACKAGE, DRAM, CORES, GRAPHICS, PLATFORM, DOMAINS };

/* An entry's label says which source reads it. One without is a file of powercap's. */
#define FROM_PERF "perf"
#define FROM_REGISTER "msr"

/* Names the entry, whose scale gives nJ, and adds it; or adds it to another die's or core's of the same package. With
 * `counts` it is the twin in the register's own units. */
void add_energy(struct table *table, enum domain domain, int package, bool counts, struct table_entry entry);

/* Adds a level in W or s, unless the table has it. */
void add_level(struct table *table, const char *name, int package, struct table_entry entry);

/* A file in the CPU's topology folder, or 0. */
int topology_number(int cpu, const char *file);
bool is_amd(void);

/* The kernel's power PMU, whose counters do not wrap. PAPI_EPERM if this user may not open it. */
int perf_discover(struct table *table);
int perf_open_cell(struct cell *cell);
int perf_read_cell(struct cell *cell);
void perf_close_cell(const struct cell *cell);

/* The CPU's registers, through msr-safe or the msr driver. They alone give the _CNT twins and all the levels. */
void registers_discover(struct table *table, bool with_energy);
int registers_read_cell(struct cell *cell);
int msr_read(const char *path, uint32_t address, uint64_t *value);

#endif
