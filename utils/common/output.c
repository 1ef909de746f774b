#include "utils/common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/common/command.h"

static char *latest_draft;

char *output_expand(const char *pattern, pid_t pid, const struct launch *launch)
{
    char *path;
    size_t size;
    FILE *stream = allocated(open_memstream(&path, &size));

    for (const char *next = pattern; *next; next++) {
        if (*next != '%' || *++next == '%')
            fputc(*next, stream);
        else if (*next == 'p')
            fprintf(stream, "%d", (int)pid);
        else if (*next == 'h')
            fputs(launch->host, stream);
        else if (*next == 'r')
            fprintf(stream, "%d", launch->rank);
        else
            usage_error("in %s, a %% must begin %%p (pid), %%h (host), %%r (rank) or %%%%", pattern);
    }
    fclose(stream);
    return path;
}

static bool make_parents(const char *path)
{
    char *folder = allocated(strdup(path));
    bool made = true;

    for (char *slash = folder; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = access(folder, F_OK) == 0 || mkdir(folder, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    free(folder);
    return made;
}

bool make_folders(const char *path)
{
    return make_parents(path) && (mkdir(path, 0777) == 0 || errno == EEXIST);
}

/* A stream of its own has a buffer, so that a summary is not mixed with those of other ranks. */
static FILE *open_copy(int fd)
{
    if ((fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return NULL;
    }
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return copy < 0 ? NULL : fdopen(copy, "w");
}

static bool is_descriptor(const char *path)
{
    return !path || !strcmp(path, "-");
}

/* /dev/stdout and /dev/fd/3 can lead to a regular file, which the caller holds open and so would not see replaced. */
static bool is_replaceable(const char *path)
{
    struct stat file;

    if (is_descriptor(path) || !strncmp(path, "/dev/std", 8) || !strncmp(path, "/dev/fd/", 8) ||
        !strncmp(path, "/proc/", 6))
        return false;
    return stat(path, &file) == 0 ? S_ISREG(file.st_mode) : lstat(path, &file) != 0;
}

static bool cannot_write(const char *name)
{
    notice("cannot write %s: %s", name, strerror(errno));
    return false;
}

bool output_open_stream(struct output *output, const char *path)
{
    *output = (struct output){.name = !path ? "standard error" : is_descriptor(path) ? "standard output" : path};
    if (is_descriptor(path))
        output->stream = open_copy(path ? STDOUT_FILENO : STDERR_FILENO);
    else if (make_parents(path))
        output->stream = fopen(path, "we");
    return output->stream || cannot_write(output->name);
}

static void remove_latest_draft(void)
{
    if (latest_draft)
        unlink(latest_draft);
}

static void release(struct output *output)
{
    if (latest_draft == output->draft)
        latest_draft = NULL;
    free(output->draft);
    free(output->target);
    output->stream = NULL;
    output->draft = output->target = NULL;
}

/* A draft lies beside the file that a link leads to, and gets that file's owner and mode. */
static bool open_draft(struct output *output, const char *path)
{
    static bool has_exit_handler;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    mode_t mask = umask(0);

    umask(mask);
    *output = (struct output){.name = path};
    if (!make_parents(path) || (exists && access(path, W_OK) != 0))
        return false;
    output->target = exists ? realpath(path, NULL) : strdup(path);
    if (!output->target)
        return false;
    const char *slash = strrchr(output->target, '/');
    char *draft;
    if (asprintf(&draft, "%.*s.papi-XXXXXX", slash ? (int)(slash - output->target) + 1 : 0, output->target) < 0)
        die("out of memory");
    output->draft = draft;
    int fd = mkostemp(output->draft, O_CLOEXEC);
    if (fd < 0) {
        release(output);
        return false;
    }
    if (exists && fchown(fd, old.st_uid, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)S_IRWXG | ~mask;
    fchmod(fd, exists ? old.st_mode & 0777 : 0666 & ~mask);
    output->stream = allocated(fdopen(fd, "w"));
    latest_draft = output->draft;
    has_exit_handler = has_exit_handler || atexit(remove_latest_draft) == 0;
    return true;
}

/* A file may be ours to write in a folder that is not. */
static bool only_in_place(const char *path)
{
    return errno == EACCES && access(path, W_OK) == 0;
}

bool output_open(struct output *output, const char *path)
{
    if (!is_replaceable(path))
        return output_open_stream(output, path);
    if (open_draft(output, path))
        return true;
    int error = errno;
    if (only_in_place(path))
        return output_open_stream(output, path);
    errno = error;
    return cannot_write(path);
}

bool output_check(const char *path)
{
    struct output output;
    struct stat file;

    /* To open and close a named pipe would send its reader away. */
    if (!is_descriptor(path) && stat(path, &file) == 0) {
        errno = EISDIR;
        return (!S_ISDIR(file.st_mode) && access(path, W_OK) == 0) || cannot_write(path);
    }
    if (!output_open(&output, path))
        return false;
    output_discard(&output);
    return true;
}

void output_discard(struct output *output)
{
    fclose(output->stream);
    if (output->draft)
        unlink(output->draft);
    release(output);
}

bool output_close(struct output *output)
{
    bool written = output_complete(output->stream, output->name);

    if (fclose(output->stream) != 0 && written && errno != EPIPE)
        written = cannot_write(output->name);
    if (output->draft && written && rename(output->draft, output->target) != 0)
        written = cannot_write(output->name);
    if (output->draft && !written)
        unlink(output->draft);
    release(output);
    return written;
}
