/* Finds the real names that are closest to a mistyped one. */
#ifndef OS_NEAREST_H
#define OS_NEAREST_H

#include <stdbool.h>
#include <stddef.h>

#include "papi.h"

enum { NEAREST_COUNT = 3 };

struct nearest {
    char wanted[PAPI_MAX_STR_LEN];
    int distance;
    int count;
    char names[NEAREST_COUNT][PAPI_MAX_STR_LEN];
};

void nearest_begin(struct nearest *nearest, const char *wanted, size_t length);

/* Judges by `compared`, ignoring case, and suggests `shown`. */
void nearest_offer(struct nearest *nearest, const char *compared, const char *shown);

/* Continues the error's sentence with the suggestions, if there are any. */
bool nearest_suggest(const struct nearest *nearest);

#endif
