/* A thread that empties the rings into a queue, so that none overflows while debug information is being loaded. */
#ifndef UTILS_PAPI_RECORD_COLLECTOR_H
#define UTILS_PAPI_RECORD_COLLECTOR_H

#include "utils/papi_record/records.h"

void collector_start(void);

/* The records since the last call, in order. Give each back when it has been used. */
struct record *collector_take(void);
void collector_give_back(struct record *record);

/* Queues what is left in the rings, and ends the thread. */
void collector_stop(void);

#endif
