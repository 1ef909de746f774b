/* The names and meanings of the presets. What they count on a given CPU is in papi_events.csv. */
#ifndef DEFINITIONS_PRESETS_H
#define DEFINITIONS_PRESETS_H

#include "papi.h"

/* PAPI 7.3 appends two, which only its callers see. */
enum { PRESET_COUNT = PAPI_END_idx + 2 };
enum { PRESET_NAME_SIZE = sizeof "PAPI_TOT_INS" };

struct preset {
    char name[PRESET_NAME_SIZE];
    const char *short_description;
    const char *long_description;
    unsigned categories; /* PAPI_PRESET_BIT_* */
};

extern const struct preset presets[PRESET_COUNT];

/* In any letter case; -1 for another name. */
int preset_index(const char *name);

#endif
