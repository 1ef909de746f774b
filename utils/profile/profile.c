#include "utils/profile/profile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/common/command.h"

const struct layout layouts[KINDS] = {
    [TEXT] = {"text", 0, 0, {KINDS}},
    [RUN] = {"run", 8, 0, {TEXT, TEXT, TEXT, TEXT, TEXT, KINDS, KINDS, KINDS}},
    [EVENT] = {"event", 2, 0, {TEXT, TEXT}},
    [NOTE] = {"note", 1, 0, {TEXT}},
    [PROGRESS] = {"progress", 1, 2, {RUN}},
    [TOTALS] = {"totals", 1, 4, {EVENT}},
    [SOURCE] = {"source", 2, 0, {TEXT, KINDS}},
    [FUNCTION] = {"function", 3, 0, {TEXT, TEXT, TEXT}},
    [PLACE] = {"place", 4, 0, {FUNCTION, SOURCE, KINDS, KINDS}},
    [STACK] = {"stack", 2, 0, {STACK, PLACE}},
    [REGION] = {"region", 2, 0, {REGION, TEXT}},
    [SAMPLES] = {"samples", 3, 3, {EVENT, REGION, STACK}},
};

/* The structures of profile.h fill their keys up to an even number before their sums. */
static size_t offset_of_sums(enum kind kind)
{
    return (size_t)(layouts[kind].keys + 1) / 2 * sizeof(double);
}

void profile_init(struct profile *profile)
{
    profile->parts[TEXT] = pool_create(sizeof(char *), 0);
    for (enum kind kind = TEXT + 1; kind < KINDS; kind++)
        profile->parts[kind] = pool_create(offset_of_sums(kind) + (size_t)layouts[kind].sums * sizeof(double),
                                           (size_t)layouts[kind].keys * sizeof(uint32_t));
}

void profile_free(struct profile *profile)
{
    for (enum kind kind = TEXT; kind < KINDS; kind++)
        pool_free(&profile->parts[kind]);
}

uint32_t profile_add_part(struct profile *profile, enum kind kind, const void *key)
{
    return pool_add(&profile->parts[kind], key);
}

uint32_t profile_add_text(struct profile *profile, const char *text)
{
    if (!text || !*text)
        return 0;

    char *kept = allocated(strndup(text, MAX_TEXT));
    uint32_t number = profile_add_part(profile, TEXT, kept);

    free(kept);
    return number;
}

void profile_add_note(struct profile *profile, const char *sentence)
{
    profile_add_part(profile, NOTE, &(uint32_t){profile_add_text(profile, sentence)});
}

const char *profile_text(const struct profile *profile, uint32_t number)
{
    return number ? *(char **)profile_part(profile, TEXT, number) : "";
}

double *profile_sums(const struct profile *profile, enum kind kind, uint32_t number)
{
    return (double *)profile_part(profile, kind, number) + offset_of_sums(kind) / sizeof(double);
}

char *source_read(const char *path, size_t *size, uint32_t *hash)
{
    enum { MAX_SOURCE = 16 << 20 };
    struct stat status;
    int fd;

    /* Merely to open a device can have effects. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE ||
        (fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0)
        return NULL;
    *size = (size_t)status.st_size;

    char *bytes = allocated(malloc(*size + 1));
    bool is_whole = read(fd, bytes, *size) == status.st_size;

    close(fd);
    if (!is_whole) {
        free(bytes);
        return NULL;
    }
    bytes[*size] = '\0';
    *hash = hash_bytes(HASH_START, bytes, *size) | 1;
    return bytes;
}
