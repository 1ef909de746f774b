/* What PAPI_get_event_info says about an event. */
#ifndef CORE_DESCRIBE_H
#define CORE_DESCRIBE_H

#include "core/recipes.h"

/* Clears the info first. An event that cannot count is described too, with a count of 0 terms. */
int describe_event(int code, PAPI_event_info_t *info);

#endif
