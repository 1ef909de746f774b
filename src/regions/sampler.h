/* Tells papi_record which region each thread is in. In a program that runs without it, nothing here does anything. */
#ifndef REGIONS_SAMPLER_H
#define REGIONS_SAMPLER_H

#include <stdbool.h>
#include <stdint.h>

/* Whether papi_record is sampling this process. The first call looks; it cannot fail, and keeps errno. */
bool sampler_is_listening(void);

/* The number of the region `name` inside the region `parent`, where 0 stands for no region. It is the same in every
 * thread and process, and 0 only if nobody is listening. */
uint32_t sampler_region(uint32_t parent, const char *name);

/* From now on the calling thread is in that region. Call it only if somebody is listening. */
void sampler_enter(uint32_t region);

#endif
