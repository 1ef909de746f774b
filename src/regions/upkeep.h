/* The library's own work for a record, which is taken out of the counts and times of the regions open around it. */
#ifndef REGIONS_UPKEEP_H
#define REGIONS_UPKEEP_H

#include "regions/record.h"

/* Zeroed memory that causes no page fault when it is used, and is never given back; or NULL. It may take samples. */
void *upkeep_allocate(struct region_record *record, size_t size);

/* Doubles the table of paths, if memory allows. */
void upkeep_grow_table(struct region_record *record);

void upkeep_start_counters(struct region_record *record);

#endif
