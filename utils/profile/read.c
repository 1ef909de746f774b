/* The file numbers its parts by their order, and the profile that it is added to may hold others already. So each
 * number in a line is translated, through a list for each kind. */
#include "utils/profile/read.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "utils/common/command.h"

enum { MAX_LINE = 3 * MAX_TEXT + 16, MAX_PARTS = 1 << 29 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct known_part {
    uint32_t number; /* in the profile */
    uint32_t depth;  /* of a stack or region */
};

struct reader {
    struct profile *profile;
    struct known_part *parts[KINDS];
    int counts[KINDS];
    bool is_repeated;
};

static const char *without_mark(const char *line)
{
    return strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? line + 3 : line;
}

static bool has_magic(const char *line)
{
    return strncmp(without_mark(line), PROFILE_MAGIC, strlen(PROFILE_MAGIC)) == 0;
}

bool profile_begins(FILE *stream)
{
    char start[32];

    return fgets(start, sizeof start, stream) && has_magic(start);
}

static bool remember(struct reader *reader, enum kind kind, struct known_part part)
{
    if (reader->counts[kind] == MAX_PARTS || part.depth > MAX_STACK_DEPTH)
        return false;
    reader->parts[kind] = allocated(array_with_room(reader->parts[kind], reader->counts[kind], sizeof part));
    reader->parts[kind][reader->counts[kind]++] = part;
    return true;
}

static bool take_text(struct reader *reader, char *text)
{
    char *out = text;

    for (const char *next = text; *next; next++) {
        if (*next != '%') {
            *out++ = *next;
            continue;
        }
        if (!isxdigit((unsigned char)next[1]) || !isxdigit((unsigned char)next[2]))
            return false;
        *out++ = (char)strtol((char[]){next[1], next[2], '\0'}, NULL, 16);
        next += 2;
    }
    *out = '\0';
    return remember(reader, TEXT, (struct known_part){profile_add_text(reader->profile, text), 0});
}

static bool starts_number(const char *field)
{
    return field[0] == '\t' && isdigit((unsigned char)field[1]);
}

static bool take_whole(char **rest, uint32_t *number)
{
    if (!starts_number(*rest))
        return false;

    unsigned long long value = strtoull(*rest, rest, 10);

    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

static bool take_part(struct reader *reader, enum kind kind, char *rest)
{
    const struct layout *layout = &layouts[kind];
    uint32_t key[MAX_KEYS] = {0}, depth = 1;
    double sums[MAX_SUMS] = {0};

    for (int i = 0; i < layout->keys; i++) {
        enum kind other = layout->refers_to[i];

        if (!take_whole(&rest, &key[i]))
            return false;
        if (other == KINDS || !key[i])
            continue;

        const struct known_part *parts = reader->parts[other];

        if (!parts || key[i] > (uint32_t)reader->counts[other])
            return false;
        if (other == kind)
            depth += parts[key[i] - 1].depth;
        key[i] = parts[key[i] - 1].number;
    }
    for (int i = 0; i < layout->sums; i++)
        if (!starts_number(rest) || (sums[i] = strtod(rest, &rest)) > 1e60)
            return false;
    if (*rest || depth > MAX_STACK_DEPTH)
        return false;
    if (kind == RUN && pool_find(&reader->profile->parts[RUN], key)) {
        reader->is_repeated = true;
        return false;
    }

    uint32_t number = profile_add_part(reader->profile, kind, key);

    for (int i = 0; i < layout->sums; i++)
        profile_sums(reader->profile, kind, number)[i] += sums[i];
    return layout->sums || remember(reader, kind, (struct known_part){number, depth});
}

static bool take_line(struct reader *reader, char *line)
{
    size_t length = strcspn(line, "\t");

    for (enum kind kind = KINDS; line[length] && kind-- > 0;)
        if (strncmp(line, layouts[kind].word, length) == 0 && !layouts[kind].word[length])
            return kind == TEXT ? take_text(reader, line + length + 1) : take_part(reader, kind, line + length);
    return false;
}

/* Gives false at the end of the file, where part of a line counts for nothing. A line that is too long, or holds a NUL,
 * becomes one that is not understood. */
static bool next_line(FILE *stream, char *line)
{
    if (!fgets(line, MAX_LINE, stream))
        return false;

    size_t length = strcspn(line, "\n");

    if (!line[length]) {
        strcpy(line, "?");
        return !feof(stream);
    }
    line[length - (length > 0 && line[length - 1] == '\r')] = '\0';
    return true;
}

static uint32_t hash_line(uint32_t hash, const char *line)
{
    return hash_bytes(hash_bytes(hash, line, strlen(line)), "\n", 1);
}

static enum outcome read_end(FILE *stream, char *line, uint32_t hash)
{
    char *rest = line + strlen("end");
    uint32_t given = hash;

    if (*rest && (!take_whole(&rest, &given) || *rest))
        return READ_DAMAGED;
    while (next_line(stream, line))
        if (*line)
            return READ_DAMAGED;
    return given == hash ? READ_WHOLE : READ_ALTERED;
}

static enum outcome read_lines(struct reader *reader, FILE *stream, char *line, size_t *number)
{
    if (!next_line(stream, line) || !has_magic(line))
        return READ_NO_PROFILE;
    if (strcmp(without_mark(line) + strlen(PROFILE_MAGIC), PROFILE_VERSION) != 0)
        return READ_NEWER;

    uint32_t hash = hash_line(HASH_START, without_mark(line));

    while (next_line(stream, line)) {
        ++*number;
        if (!*line)
            continue;
        if (strncmp(line, "end", strlen("end")) == 0)
            return read_end(stream, line, hash);
        hash = hash_line(hash, line);
        if (!take_line(reader, line))
            return reader->is_repeated ? READ_REPEATED : READ_DAMAGED;
    }
    return READ_UNFINISHED;
}

enum outcome profile_read(struct profile *profile, FILE *stream, size_t *line)
{
    struct reader reader = {.profile = profile};
    char *buffer = allocated(malloc(MAX_LINE));

    *line = 1;

    enum outcome outcome = read_lines(&reader, stream, buffer, line);

    for (enum kind kind = TEXT; kind < KINDS; kind++)
        free(reader.parts[kind]);
    free(buffer);
    return outcome;
}
