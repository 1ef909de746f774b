/* Measuring presets against the workloads. The library must be initialised. */
#ifndef VALIDATION_TESTS_VALIDATE_H
#define VALIDATION_TESTS_VALIDATE_H

#include <stdbool.h>

#include "papi.h"
#include "validation_tests/workloads.h"

enum verdict { PASSED, FAILED, NOT_CHECKED };

struct result {
    int preset;
    const char *workload; /* NULL if none was tried */
    enum verdict verdict;
    bool counted; /* otherwise the next two are unset */
    struct bounds bounds;
    long long measured;
    char reason[PAPI_HUGE_STR_LEN]; /* "" for a pass */
};

struct validation {
    bool wanted[PAPI_MAX_PRESET_EVENTS]; /* by index; the caller sets this */
    struct result *results;              /* in the order of the presets; the caller frees it */
    int count;
};

/* Marks the presets that can count here as wanted, and gives their number. */
int want_available_presets(struct validation *validation);

/* Gives each wanted preset at least one result, and pins the thread to its CPU. False if memory runs out. */
bool validate(struct validation *validation, void (*progress)(const char *workload, int done, int total));

#endif
