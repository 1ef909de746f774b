#include "utils/papi_record/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/common/command.h"
#include "utils/common/output.h"

enum { SLACK_BYTES = 16384 };

static void append(struct profile_file *file, const struct profile *profile, bool is_last)
{
    size_t size = 0;
    char *lines = file->is_broken ? NULL : profile_lines(profile, &file->written, is_last, &size);

    for (size_t done = 0; done < size && !file->is_broken;) {
        ssize_t count = write(file->fd, lines + done, size - done);

        if (count > 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            notice("cannot write %s: %s", file->path, strerror(errno));
            file->is_broken = true;
        }
    }
    file->size += size;
    free(lines);
}

/* If it fails, the file is as it was. */
static bool rewrite(struct profile_file *file, const struct profile *profile, bool is_last)
{
    struct output output;

    if (!output_open(&output, file->path))
        return false;

    struct profile_file fresh = {file->path, fcntl(fileno(output.stream), F_DUPFD_CLOEXEC, 0),
                                 .has_drafts = output.draft};

    append(&fresh, profile, is_last);
    if (fresh.is_broken)
        output_discard(&output);

    bool has_succeeded = !fresh.is_broken && output_close(&output);
    struct profile_file *dropped = has_succeeded ? file : &fresh;

    if (dropped->fd >= 0)
        close(dropped->fd);
    written_clear(&dropped->written);
    if (has_succeeded)
        *file = fresh;
    return has_succeeded;
}

void file_begin(struct profile_file *file, const char *path, const struct profile *profile)
{
    *file = (struct profile_file){path, .fd = -1, .has_drafts = true, .is_broken = true};
    rewrite(file, profile, false);
}

void file_update(struct profile_file *file, const struct profile *profile)
{
    append(file, profile, false);
    if (file->has_drafts && file->size > 2 * file->compact_size + SLACK_BYTES) {
        rewrite(file, profile, false);
        file->compact_size = file->size;
    }
}

bool file_finish(struct profile_file *file, const struct profile *profile)
{
    if (!file->has_drafts || !rewrite(file, profile, true))
        append(file, profile, true);
    if (file->fd >= 0)
        close(file->fd);
    written_clear(&file->written);
    return !file->is_broken;
}
