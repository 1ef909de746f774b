/* papi_avail --groups: the groups that work here, with their metrics, and why the others do not. */
#ifndef UTILS_PAPI_AVAIL_GROUPS_H
#define UTILS_PAPI_AVAIL_GROUPS_H

#include <stdbool.h>

/* metrics_file may be NULL. The library must have been started. */
void list_groups(const char *metrics_file, bool as_json);

#endif
