/* Reading a profile's file, as far as it makes sense. */
#ifndef UTILS_PROFILE_READ_H
#define UTILS_PROFILE_READ_H

#include <stdio.h>

#include "utils/profile/profile.h"

enum outcome {
    READ_WHOLE,
    READ_UNFINISHED, /* it has no last line: killed, still being written, or cut */
    READ_REPEATED,   /* the profile holds this recording already; nothing was added */
    READ_DAMAGED,    /* the lines before the faulty one were added */
    READ_ALTERED,    /* all was added, but the checksum differs */
    READ_NEWER,
    READ_NO_PROFILE
};

/* Adds the file's parts to the profile. *line is the last that was looked at. */
enum outcome profile_read(struct profile *profile, FILE *stream, size_t *line);

/* Whether the stream begins as a profile does. */
bool profile_begins(FILE *stream);

#endif
