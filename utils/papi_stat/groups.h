/* The ready sets of groups.txt. */
#ifndef UTILS_PAPI_STAT_GROUPS_H
#define UTILS_PAPI_STAT_GROUPS_H

#include "utils/papi_stat/event_list.h"

/* Adds the events of each group in "ipc,branch". Dies if there is no such group. */
void groups_add(struct event_list *list, const char *names);

/* "default, ipc, ..." */
const char *group_names(void);

#endif
