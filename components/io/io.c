/* The io component: what a process reads and writes, from /proc/PID/io. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "components/table_common/sources.h"
#include "os/mutex.h"

#define OWN_FILE "/proc/self/io"

enum { FILE_SIZE = 512, MOST_YIELDS = 1000 };

static const char *const events[][3] = {
    {"rchar", "bytes", "Bytes that read and its like returned, from storage or not"},
    {"wchar", "bytes", "Bytes that write and its like took, for storage or not"},
    {"syscr", "", "Calls of read and its like"},
    {"syscw", "", "Calls of write and its like"},
    {"read_bytes", "bytes", "Bytes fetched from storage"},
    {"write_bytes", "bytes", "Bytes bound for storage, counted when their page is dirtied"},
    {"cancelled_write_bytes", "bytes", "Dirty bytes that a truncation kept from storage"},
};

enum { EVENTS = sizeof events / sizeof *events };

static void add_line(struct table *table, const char *line)
{
    for (int i = 0; i < EVENTS; i++)
        if (strncmp(line, events[i][0], strlen(events[i][0])) == 0)
            table_add(table, (struct table_entry){.name = events[i][0],
                                                  .unit = events[i][1],
                                                  .description = events[i][2],
                                                  .path = OWN_FILE,
                                                  .label = events[i][0]});
}

static int discover(struct table *table)
{
    return source_lines(table, OWN_FILE, add_line);
}

/* When a process exits its file becomes root's, but a descriptor that was open before still gives the final counts. */
static int open_target(struct table_set *set)
{
    const char *path = TEXT("/proc/%d/io", (int)set->attached);
    struct stat file;

    if (!set->attached || set->attached == getpid() || set->count == 0)
        return PAPI_OK;
    set->cells->fd = open(path, O_RDONLY | O_CLOEXEC);
    if (set->cells->fd < 0 && errno == EACCES)
        return fail(PAPI_EPERM, "process %d is another user's, or set-uid; measure it as root", (int)set->attached);
    if (set->cells->fd < 0 || fstat(set->cells->fd, &file) != 0)
        return source_failed(path, -errno);
    set->cells->id = file.st_ino;
    return PAPI_OK;
}

static bool has_descriptor(const struct table_set *set)
{
    struct stat file;

    return set->count > 0 && fstat(set->cells->fd, &file) == 0 && file.st_ino == set->cells->id;
}

static void close_target(struct table_set *set)
{
    if (has_descriptor(set))
        close(set->cells->fd);
}

static int sample_target(struct table_set *set)
{
    char text[FILE_SIZE] = "";

    if (!has_descriptor(set))
        return fail(PAPI_ESYS, "the program has closed descriptor %d, which io needs; fill the set anew",
                    set->cells->fd);
    ssize_t length = pread(set->cells->fd, text, sizeof text - 1, 0);
    if (length < 0)
        return errno == ESRCH
                   ? fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_ECLOST,
                                  "process %d is gone with its counts; read them before it is reaped",
                                  (int)set->attached)
                   : fail(PAPI_EPERM, "process %d has become set-uid; measure it as root", (int)set->attached);
    own_read_calls++;
    own_bytes_read += (size_t)length;
    parse_lines(set, text);
    return PAPI_OK;
}

/* The library's own reads are taken out. Threads take turns, so that none sees a read that is not yet accounted for; a
 * signal handler, or a child that was forked meanwhile, must not wait for ever. */
static int sample_self(struct table_set *set)
{
    const uint64_t headroom = UINT64_C(1) << 62; /* a forked child's file starts at 0 again */
    static struct mutex turn;
    char text[FILE_SIZE];
    bool locked = false;

    for (int yields = 0; yields < MOST_YIELDS && !(locked = mutex_try(&turn)); yields++)
        sched_yield();
    uint64_t bytes = own_bytes_read, calls = own_read_calls;
    int length = source_text(OWN_FILE, text, sizeof text);
    if (locked)
        mutex_unlock(&turn);
    if (length < 0)
        return length;
    parse_lines(set, text);
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++) {
        const char *name = cell->entry->name;

        cell->raw += headroom - (strcmp(name, "rchar") == 0 ? bytes : strcmp(name, "syscr") == 0 ? calls : 0);
        cell->raw = cell->raw < cell->last ? cell->last : cell->raw;
    }
    return PAPI_OK;
}

static int sample(struct table_set *set)
{
    return set->cells->fd >= 0 ? sample_target(set) : sample_self(set);
}

static bool claims(const char *name)
{
    for (int i = 0; i < EVENTS; i++)
        if (strcmp(name, events[i][0]) == 0)
            return true;
    return false;
}

static const struct table_driver driver = {.component = "io",
                                           .scope = PAPIX_SCOPE_PROCESS,
                                           .signal_safe = true,
                                           .discover = discover,
                                           .open = open_target,
                                           .sample = sample,
                                           .close = close_target};

const struct component io_component = {
    .name = "io",
    .description = "A process's reads and writes",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
};
