/* One PRESET or EVENT line as a struct definition. Each of these appends one, and fails only for lack of memory. */
#ifndef DEFINITIONS_ROW_H
#define DEFINITIONS_ROW_H

#include "definitions/definitions.h"
#include "definitions/fields.h"

struct origin {
    const char *source;
    int line;
    unsigned cores;
    struct span cpu;
};

/* Takes the fields after the keyword. */
int row_append(struct definitions *into, const struct origin *origin, enum keyword keyword, struct fields *fields);

/* A row with no name, whose fault is error_text(). */
int row_append_fault(struct definitions *into, const struct origin *origin);

#endif
