/* The library's event sets, as plans and meters make them. */
#ifndef MEASURE_SETS_H
#define MEASURE_SETS_H

#include "measure/plan.h"

enum { CORES_COMPONENT = 0 };

/* Gives the status of a public call, after taking over its sentence: a command has an error_text() of its own. */
int measure_relay(int status);

static inline bool measure_lacks_room(int status)
{
    return status == PAPI_ECNFLCT || status == PAPI_ECOUNT;
}

int measure_set_create(int component, int *handle);
int measure_set_multiplex(int handle, bool as_one);
int measure_set_aim(int handle, enum reach reach, struct place_to_count place);

/* Stops it first if it runs. The sentence of an earlier failure stays. */
void measure_set_destroy(int *handle);

#endif
