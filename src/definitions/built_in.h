/* What the reader of users' files needs from the built-in table. */
#ifndef DEFINITIONS_BUILT_IN_H
#define DEFINITIONS_BUILT_IN_H

#include "definitions/cpu.h"
#include "definitions/text.h"

enum { MAX_OWN_NAMES = 32 };

/* The names under which the table knows this machine's cores. */
struct own_names {
    int count;
    struct span names[MAX_OWN_NAMES];
    unsigned cores[MAX_OWN_NAMES];
};

void own_names_find(struct own_names *own, const struct core_identity *cores, int core_count);

/* Bit k: the table calls core k by that name. */
unsigned own_names_match(const struct own_names *own, struct span name);

#endif
