/* The options that belong to one event set. */
#ifndef API_SET_OPTIONS_H
#define API_SET_OPTIONS_H

#include <stdbool.h>

#include "papi.h"

bool is_set_option(int option);

/* Each is a whole call. */
int set_option_get(int option, PAPI_option_t *value);
int set_option_set(int option, const PAPI_option_t *value);

int check_domain(int domain);
int check_granularity(int granularity);
int check_time_slice(int nanoseconds);

#endif
