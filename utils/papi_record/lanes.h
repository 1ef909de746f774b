/* papi_record's side of the memory in which the program's threads say which region they are in. */
#ifndef UTILS_PAPI_RECORD_LANES_H
#define UTILS_PAPI_RECORD_LANES_H

#include "utils/papi_record/records.h"

/* Makes the memory, and names it in the environment. Without it, the other calls find no region. */
void lanes_create(void);

/* For the collector: gives each sample of the list its region. Gives the milliseconds within which the next list must
 * follow, lest the threads overwrite what it needs. */
int lanes_place_samples(struct record *list, uint64_t now);

/* The profile's number for a sample's region. */
uint32_t lanes_region(struct profile *profile, uint32_t region);

/* Notes the threads whose regions could not be followed. */
void lanes_review(struct profile *profile);

#endif
