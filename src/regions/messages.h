/* What the region calls tell the user. */
#ifndef REGIONS_MESSAGES_H
#define REGIONS_MESSAGES_H

#include <stdbool.h>

#include "arch/arch.h"

/* A line on standard error, unless PAPI_VERBOSE=0. */
void region_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* A line on standard output, if PAPI_HL_VERBOSE asks. level is "Info", "Warning" or "Error". */
void region_say(const char *level, const char *format, ...) PRINTF_LIKE(2, 3);
void region_set_verbose(bool verbose);

void region_warn_not_counted(const char *events, const char *reason);

#endif
