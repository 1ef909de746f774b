/* Reading a user's file, whatever its path leads to. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "definitions/section.h"
#include "os/error.h"

static int fail_to_read(void)
{
    return fail(PAPI_ESYS, "the file cannot be read: %s; check its path and permissions", strerror(errno));
}

/* Before the file is opened, which for a pipe or a device can block or have effects of its own. */
static int find_size(const char *path, size_t *size)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return fail_to_read();
    if (S_ISDIR(status.st_mode))
        return fail(PAPI_EINVAL, "this is a folder; name a file in it");
    if (!S_ISREG(status.st_mode))
        return fail(PAPI_EINVAL, "this is a pipe, a socket or a device; name a regular file");
    if (status.st_size > MAX_FILE_BYTES)
        return fail(PAPI_EINVAL, "the file is larger than %d MiB; check that it is an event file",
                    MAX_FILE_BYTES >> 20);
    *size = (size_t)status.st_size;
    return PAPI_OK;
}

static int read_up_to(const char *path, char *text, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), status = PAPI_OK;
    size_t used = 0;

    if (fd < 0)
        return fail_to_read();
    while (used < *size && status == PAPI_OK) {
        ssize_t got = read(fd, text + used, *size - used);

        if (got == 0)
            *size = used;
        else if (got > 0)
            used += (size_t)got;
        else if (errno != EINTR)
            status = fail_to_read();
    }
    close(fd);
    return status;
}

int definitions_load_file(struct definitions *into, const char *path, const struct core_identity *cores, int core_count)
{
    struct origin whole_file = section_first(path, core_count).origin;
    size_t size = 0;
    char *text;
    int status;

    if (find_size(path, &size) != PAPI_OK)
        return row_append_fault(into, &whole_file);
    text = malloc(size + 1);
    if (!text)
        return fail_no_memory();
    if (read_up_to(path, text, &size) == PAPI_OK)
        status = definitions_parse(into, text, size, path, cores, core_count);
    else
        status = row_append_fault(into, &whole_file);
    free(text);
    return status;
}
