/* Reports that are written while the program runs, in case it never gets to write its last. */
#ifndef REGIONS_CHECKPOINTS_H
#define REGIONS_CHECKPOINTS_H

#include "regions/process.h"

/* Needs the lock. Gives false if the last report has been begun. */
bool region_write_checkpoint(void);

/* At a region's end, in a thread that is busy. Gives false if the process has been reported meanwhile: the thread has
 * then left its record. */
bool region_checkpoint_if_due(struct region_thread *thread);

/* The thread that PAPI_HL_FLUSH asks for. Call neither with the lock. */
void region_flusher_start(void);
void region_flusher_stop(void);

#endif
