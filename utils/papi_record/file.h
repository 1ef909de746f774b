/* Keeping the profile's file up to date, so that it opens whenever papi_record is stopped.
 *
 * What is new is appended. Once that has doubled the file, and at the end, the whole is written to a draft that then
 * takes the file's place. Where there can be no draft, as for a pipe, it is only appended. */
#ifndef UTILS_PAPI_RECORD_FILE_H
#define UTILS_PAPI_RECORD_FILE_H

#include "utils/profile/write.h"

struct profile_file {
    const char *path;
    int fd;
    bool has_drafts;
    struct written written;
    size_t size, compact_size;
    bool is_broken; /* an append failed, so no more may follow */
};

/* A failure gives a notice. The last call gives whether the file is whole. */
void file_begin(struct profile_file *file, const char *path, const struct profile *profile);
void file_update(struct profile_file *file, const struct profile *profile);
bool file_finish(struct profile_file *file, const struct profile *profile);

#endif
