/* Turning a profile into the lines of its file, all at once or as it grows. */
#ifndef UTILS_PROFILE_WRITE_H
#define UTILS_PROFILE_WRITE_H

#include "utils/profile/profile.h"

/* What the file holds so far. All zero for an empty file. */
struct written {
    bool has_begun;
    uint32_t counts[KINDS];
    double *sums[KINDS];
    uint32_t hash;
};

/* Gives the lines, to be freed, that bring the file up to date, and with is_last the line that ends it. */
char *profile_lines(const struct profile *profile, struct written *written, bool is_last, size_t *size);
void written_clear(struct written *written);

#endif
