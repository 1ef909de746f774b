/* Loading and merging the files and folders that the user names. */
#ifndef UTILS_PROFILE_LOAD_H
#define UTILS_PROFILE_LOAD_H

#include "utils/profile/profile.h"

/* Creates the profile. What is wrong with a file becomes a note; gives false if one was damaged or could not be read,
 * and dies if none could. */
bool profile_load(struct profile *profile, char *const *paths, int count);

#endif
