/* Writing the report that the options ask for, on profiles that have been loaded. */
#ifndef UTILS_PROFILE_SHOW_H
#define UTILS_PROFILE_SHOW_H

#include <stdio.h>

#include "utils/profile/profile.h"
#include "utils/profile/report.h"

/* profiles are two with --diff, else one. Gives false, after a notice, if they lack what the options name. */
bool profile_show(FILE *stream, const struct profile_options *options, struct profile *profiles);

#endif
