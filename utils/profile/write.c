#include "utils/profile/write.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"

static void write_text(FILE *stream, const char *text)
{
    fputs("text\t", stream);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '%')
            fprintf(stream, "%%%02X", (unsigned)*text);
        else
            fputc(*text, stream);
    }
    fputc('\n', stream);
}

static void write_key(FILE *stream, const struct profile *profile, enum kind kind, uint32_t number)
{
    const uint32_t *key = profile_part(profile, kind, number);

    fputs(layouts[kind].word, stream);
    for (int i = 0; i < layouts[kind].keys; i++)
        fprintf(stream, "\t%" PRIu32, key[i]);
}

static void write_new_parts(FILE *stream, const struct profile *profile, enum kind kind, const struct written *written)
{
    for (uint32_t number = written->counts[kind] + 1; number <= profile_count(profile, kind); number++) {
        if (kind == TEXT) {
            write_text(stream, profile_text(profile, number));
        } else {
            write_key(stream, profile, kind, number);
            fputc('\n', stream);
        }
    }
}

static void write_increases(FILE *stream, const struct profile *profile, enum kind kind, struct written *written)
{
    size_t width = (size_t)layouts[kind].sums, size = width * sizeof(double);

    written->sums[kind] = allocated(reallocarray(written->sums[kind], profile_count(profile, kind) + 1, size));
    for (uint32_t number = 1; number <= profile_count(profile, kind); number++) {
        const double *now = profile_sums(profile, kind, number);
        double *before = written->sums[kind] + number * width;

        if (number > written->counts[kind])
            memset(before, 0, size);
        if (memcmp(now, before, size) == 0)
            continue;
        write_key(stream, profile, kind, number);
        for (size_t i = 0; i < width; i++)
            fprintf(stream, "\t%.17g", now[i] - before[i]);
        fputc('\n', stream);
        memcpy(before, now, size);
    }
}

char *profile_lines(const struct profile *profile, struct written *written, bool is_last, size_t *size)
{
    char *lines;
    FILE *stream = allocated(open_memstream(&lines, size));

    if (!written->has_begun) {
        fputs(PROFILE_MAGIC PROFILE_VERSION "\n", stream);
        written->has_begun = true;
        written->hash = HASH_START;
    }
    for (enum kind kind = TEXT; kind < KINDS; kind++) {
        if (layouts[kind].sums)
            write_increases(stream, profile, kind, written);
        else
            write_new_parts(stream, profile, kind, written);
        written->counts[kind] = profile_count(profile, kind);
    }
    fflush(stream);
    written->hash = hash_bytes(written->hash, lines, *size);
    if (is_last)
        fprintf(stream, "end\t%" PRIu32 "\n", written->hash);
    if (ferror(stream) || fclose(stream) != 0)
        die("out of memory");
    return lines;
}

void written_clear(struct written *written)
{
    for (enum kind kind = TEXT; kind < KINDS; kind++)
        free(written->sums[kind]);
    *written = (struct written){0};
}
