/* From the natives' raw readings to those of a set's events. The rights are those of counting.h. */
#ifndef CORE_READINGS_H
#define CORE_READINGS_H

#include "core/set.h"

/* Fills in whichever array is not NULL. The first reading has the size of each. */
int readings_of_set(struct eventset *set, PAPIX_reading_t *readings, double *coverage);

#endif
