#include "definitions/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/error.h"

static int fail_to_read(void)
{
    return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_ESYS, "the file cannot be read: %s; check its path and permissions",
                        strerror(errno));
}

static int fail_too_large(size_t limit)
{
    return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_EINVAL,
                        "the file is larger than %zu MiB; check that it is the right one", limit >> 20);
}

/* Before the file is opened, which for a pipe or a device can block or have effects of its own. */
static int inspect(const char *path, enum file_sort sort, size_t limit, size_t *size)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return fail_to_read();
    if (S_ISDIR(status.st_mode))
        return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_EINVAL, "this is a folder; name a file in it");
    if (!S_ISREG(status.st_mode) && sort == REGULAR_FILES_ONLY)
        return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_EINVAL,
                            "this is a pipe, a socket or a device; name a regular file");
    if ((unsigned long long)status.st_size > limit)
        return fail_too_large(limit);
    *size = (size_t)status.st_size;
    return PAPI_OK;
}

/* *size comes in as a guess. There is always room for one byte more, to find the end or hold the NUL. */
static int read_all(int fd, size_t limit, char **text, size_t *size)
{
    size_t room = 0, next_room = *size + 1;

    for (*size = 0; *size <= limit;) {
        if (*size == room) {
            char *grown = realloc(*text, room = next_room);

            if (!grown)
                return fail_no_memory();
            *text = grown;
            next_room = room < limit / 2 ? 2 * room + 4096 : limit + 1;
        }
        ssize_t got = read(fd, *text + *size, room - *size);
        if (got == 0) {
            (*text)[*size] = '\0';
            return PAPI_OK;
        }
        if (got < 0 && errno != EINTR)
            return fail_to_read();
        *size += got > 0 ? (size_t)got : 0;
    }
    return fail_too_large(limit);
}

int text_file_read(const char *path, enum file_sort sort, size_t limit, char **text, size_t *size)
{
    int status = inspect(path, sort, limit, size);

    *text = NULL;
    if (status != PAPI_OK)
        return status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (sort == PIPES_TOO ? 0 : O_NONBLOCK));
    if (fd < 0)
        return fail_to_read();
    status = read_all(fd, limit, text, size);
    close(fd);
    if (status != PAPI_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

/* The length of a blank beyond ASCII at the start of the text, or 0. */
static size_t odd_blank(struct span text, bool *has_width)
{
    static const char *const blanks[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x87", "\xef\xbb\xbf", "\xe2\x80\x8b"};
    enum { WITH_WIDTH = 3 };

    for (size_t i = 0; (unsigned char)*text.start >= 0x80 && i < sizeof blanks / sizeof *blanks; i++) {
        if (span_after(text, blanks[i])) {
            *has_width = i < WITH_WIDTH;
            return strlen(blanks[i]);
        }
    }
    return 0;
}

int text_tidy(char *text, size_t *size)
{
    struct span rest = {text, text + *size};
    char *out = text;

    if (span_after(rest, "\xff\xfe") || span_after(rest, "\xfe\xff"))
        return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_EINVAL, "the file is in UTF-16; save it as UTF-8");
    if (memchr(text, '\0', *size))
        return fail_because(PAPIX_CAUSE_BAD_FILE, PAPI_EINVAL,
                            "the file holds NUL bytes, so it is binary or in UTF-16; save it as text in UTF-8");
    while (rest.start < rest.end) {
        bool has_width = false;
        size_t length = odd_blank(rest, &has_width);

        if (length > 0) {
            rest.start += length;
            if (has_width)
                *out++ = ' ';
        } else if (*rest.start == '\r') {
            rest.start += span_after(rest, "\r\n") ? 2 : 1;
            *out++ = '\n';
        } else {
            *out++ = *rest.start++;
        }
    }
    *out = '\0';
    *size = (size_t)(out - text);
    return PAPI_OK;
}

struct span text_take_line(struct span *text)
{
    const char *end = memchr(text->start, '\n', span_length(*text));
    struct span line = {text->start, end ? end : text->end};

    text->start = end ? end + 1 : text->end;
    return line;
}

static size_t separator_length(struct span list)
{
    bool has_width;

    return strchr(",; \t\r\n\"'", *list.start) ? 1 : odd_blank(list, &has_width);
}

static const char *next_separator(struct span list)
{
    while (list.start < list.end && !separator_length(list))
        list.start++;
    return list.start;
}

int event_list_take(struct span *list, struct span *name)
{
    while (list->start < list->end && separator_length(*list))
        list->start += separator_length(*list);
    *name = (struct span){list->start, next_separator(*list)};

    const char *opening = memchr(name->start, '/', span_length(*name));
    const char *closing = opening ? memchr(opening + 1, '/', (size_t)(list->end - opening - 1)) : NULL;
    if (closing)
        name->end = next_separator((struct span){closing, list->end});
    list->start = name->end;
    if (opening && !closing)
        return fail(PAPI_EINVAL, "a closing '/' is missing in '%.*s'", QUOTED(*name));
    return name->start < name->end;
}
