/* papi_record's files: the reader, every report on what it accepts, and the writer. */
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/profile/notes.h"
#include "utils/profile/read.h"
#include "utils/profile/show.h"
#include "utils/profile/write.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In place of the commands' own, which cannot be linked beside the library's inner objects. */
void *allocated(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

void die(const char *format, ...)
{
    (void)format;
    abort();
}

void notice(const char *format, ...)
{
    (void)format;
}

static enum outcome load(struct profile *profile, const void *bytes, size_t size)
{
    FILE *stream = fmemopen((void *)bytes, size, "r");
    size_t line;

    profile_init(profile);

    enum outcome outcome = profile_read(profile, stream, &line);

    fclose(stream);
    return outcome;
}

/* Whatever was accepted is written as a file that reads back with as many stacks. */
static void copy(const struct profile *profile, struct profile *again)
{
    struct written written = {0};
    size_t size;
    char *lines = profile_lines(profile, &written, true, &size);
    enum outcome outcome = load(again, lines, size);

    if (outcome == READ_ALTERED ||
        (outcome == READ_WHOLE && profile_count(again, STACK) != profile_count(profile, STACK)))
        abort();
    written_clear(&written);
    free(lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct profile_options reports[] = {
        {.html = true},
        {.lines = true, .json = true},
        {.regions = true},
        {.callers = "dot", .csv = true},
        {.folded = true, .no_inline = true, .in_region = "step"},
        {.diff = true},
        {.diff = true, .regions = true, .json = true},
    };
    static FILE *sink;
    struct profile profiles[2];

    if (size == 0)
        return 0;
    if (!sink)
        sink = fopen("/dev/null", "we");
    load(&profiles[0], data, size);
    copy(&profiles[0], &profiles[1]);
    profile_review(&profiles[0]);
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++)
        profile_show(sink, &reports[i], profiles);
    profile_free(&profiles[0]);
    profile_free(&profiles[1]);
    return 0;
}
