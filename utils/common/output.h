/* The file of -o. Its folder is made, and a file that is there is replaced only by a whole new one. */
#ifndef UTILS_COMMON_OUTPUT_H
#define UTILS_COMMON_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "regions/launch.h"

struct output {
    FILE *stream;
    const char *name;     /* for messages */
    char *target, *draft; /* NULL unless the stream is a draft that is to replace the target */
};

/* The path, to be freed, with %p, %h, %r and %% replaced by the pid, host, rank and %. Dies of any other. */
char *output_expand(const char *pattern, pid_t pid, const struct launch *launch);

/* For a path, "-" is standard output and NULL standard error. Devices and pipes are written as they are.
 * Each gives false after a notice. */
bool output_check(const char *path); /* for use before long work: whether output_open would succeed */
bool output_open(struct output *output, const char *path);
bool output_open_stream(struct output *output, const char *path); /* empties the file at once, for others to follow */
bool output_close(struct output *output);

/* In place of output_close: the old file stays. So it does if the command exits with an output open. */
void output_discard(struct output *output);

/* As mkdir -p. Gives false with errno set. */
bool make_folders(const char *path);

#endif
