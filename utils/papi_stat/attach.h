/* The posts of -p and -t. */
#ifndef UTILS_PAPI_STAT_ATTACH_H
#define UTILS_PAPI_STAT_ATTACH_H

#include "utils/papi_stat/posts.h"

/* What cannot be counted is named in a note. Fails, with the reason in error_text(), if that is everything, or if the
 * user named what may not be counted. */
int attach_to_tasks(struct posts *posts);

#endif
