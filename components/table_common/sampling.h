/* An open set of a table's events. */
#ifndef TABLE_COMMON_SAMPLING_H
#define TABLE_COMMON_SAMPLING_H

#include "components/table_common/table.h"

/* Takes over the set, whose cells have their entries, also on failure. */
int sampling_open(struct table_set *set, struct counters **counters);
void sampling_close(struct counters *counters);
int sampling_write(struct counters *counters, int native, long long value);

#endif
