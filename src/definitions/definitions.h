/* Event files: the built-in table of presets and the files that users write. One parser reads both. */
#ifndef DEFINITIONS_DEFINITIONS_H
#define DEFINITIONS_DEFINITIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "definitions/cpu.h"
#include "definitions/formula.h"

enum { MAX_TERMS = 64, MAX_LINE_BYTES = 65536, MAX_FILE_ROWS = 10000, MAX_FILE_BYTES = 4 << 20 };
enum { CPU_NAME_SIZE = 64, MAX_TABLE_CPUS = 256 };

/* One PRESET or EVENT row, or one line that could not be read. */
struct definition {
    const char *name; /* "" for a bad line that names nothing */
    int preset;       /* the index in presets[] of that name, or -1 */
    unsigned cores;   /* bit k: the row applies to kind of core k; 0: it is unread, with no fault or formula */
    const char *cpu;  /* the name in the first CPU line of its section; "any" without one; "" if that line is bad */
    const char *source;
    int line;
    const char *fault; /* NULL, or why the line is bad; the fields below are then unset */

    enum derivation type;
    struct formula *formula;
    int term_count;
    const char **terms;
    const char *short_description; /* these three are "" where the row gives none */
    const char *long_description;
    const char *note;
};

/* Rows in the order of their files. Start from all zeros. A row's address holds until definitions_free. */
struct definitions {
    struct definition **rows;
    int count;
    int capacity;
};

/* Each appends the rows that apply to any of the cores. The table's other rows are skipped, and those of a user's
 * text are kept with cores 0. A bad line, or a file that cannot be read (line 0), becomes a row with a fault, so only a
 * lack of memory is a failure. */
int definitions_parse(struct definitions *into, const char *text, size_t size, const char *source,
                      const struct core_identity *cores, int core_count);
int definitions_load_file(struct definitions *into, const char *path, const struct core_identity *cores,
                          int core_count);
int definitions_load_table(struct definitions *into, const struct core_identity *cores, int core_count);

/* The names in the table's CPU lines, each once and in its order, without "any". Gives their number. */
int definitions_table_cpus(char (*names)[CPU_NAME_SIZE], int capacity);

/* A core that selects the table's rows for that CPU, those of its vendor and of any CPU included. pfm_pmu is the name.
 * False if no CPU line has that name. */
bool definitions_table_cpu(const char *name, struct core_identity *core);

void definitions_free(struct definitions *definitions);

#endif
