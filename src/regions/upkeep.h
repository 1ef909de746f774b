/* The library's own work for a record, which is taken out of the counts and times of the regions open around it. */
#ifndef REGIONS_UPKEEP_H
#define REGIONS_UPKEEP_H

#include "regions/results.h"

/* What the program must find as it left it. */
struct own_work {
    int error_number, cancel_state;
};

/* Both may take samples. */
struct own_work upkeep_begin(struct region_record *record);
void upkeep_end(struct region_record *record, struct own_work work, enum stretch kept);

/* Takes out the time for which the thread was kept waiting. */
void upkeep_skip_wait(struct region_record *record, long long ticks);

/* Memory as memory.h describes it, or NULL. It may take samples. */
void *upkeep_allocate(struct region_record *record, size_t size);

/* Whether the process's budget still has that much. */
bool upkeep_draw(struct allowance *allowance, long long amount);

#endif
