/* Measuring presets against the workloads. The library must be initialised. */
#ifndef VALIDATION_TESTS_VALIDATE_H
#define VALIDATION_TESTS_VALIDATE_H

#include "validation_tests/verdicts.h"

struct validation {
    bool wanted[PAPI_MAX_PRESET_EVENTS]; /* by index; the caller sets this */
    struct result *results;              /* in the order of the presets; the caller frees it */
    int count;
};

/* A move to another CPU would empty the caches, or change the kind of core. Call it before the library describes the
 * hardware, so that the caches are this core's. */
void stay_on_this_cpu(void);

/* Marks as wanted the presets that can count here and, if there are any, those that a hypervisor withholds. Gives the
 * number of the first. */
int want_available_presets(struct validation *validation);

/* Gives each wanted preset at least one result. False if memory runs out. */
bool validate(struct validation *validation, void (*progress)(const char *workload, int done, int total));

#endif
