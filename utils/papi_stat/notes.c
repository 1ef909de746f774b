#include "utils/papi_stat/notes.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"

enum { MAX_NOTES = 64, MAX_NAMES = 16 };

struct note {
    char *lead;
    char *reason; /* NULL if the lead is the whole sentence */
    char *names[MAX_NAMES];
    int name_count;
};

static struct note notes[MAX_NOTES];
static int note_count;

static struct note *find_or_add(const char *lead, const char *reason)
{
    for (struct note *old = notes; old < notes + note_count; old++)
        if (!strcmp(old->lead, lead) && (!reason || !strcmp(old->reason, reason)))
            return old;
    if (note_count == MAX_NOTES)
        return NULL;
    notes[note_count] = (struct note){allocated(strdup(lead)), .reason = reason ? allocated(strdup(reason)) : NULL};
    return &notes[note_count++];
}

void note(const char *format, ...)
{
    char *text;
    va_list arguments;

    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        die("out of memory");
    va_end(arguments);
    find_or_add(text, NULL);
    free(text);
}

void note_about(const char *lead, const char *name, const char *reason)
{
    struct note *shared = find_or_add(lead, reason);

    if (!shared)
        return;
    for (int i = 0; i < shared->name_count && i < MAX_NAMES; i++)
        if (!strcmp(shared->names[i], name))
            return;
    if (shared->name_count < MAX_NAMES)
        shared->names[shared->name_count] = allocated(strdup(name));
    shared->name_count++;
}

const char *note_at(int index)
{
    static char *text;
    size_t size;

    if (index >= note_count)
        return NULL;
    const struct note *shown = &notes[index];
    if (!shown->reason)
        return shown->lead;
    free(text);
    FILE *stream = allocated(open_memstream(&text, &size));
    fputs(shown->lead, stream);
    for (int i = 0; i < shown->name_count && i < MAX_NAMES; i++)
        fprintf(stream, "%s %s", i ? "," : "", shown->names[i]);
    if (shown->name_count > MAX_NAMES)
        fprintf(stream, " and %d more", shown->name_count - MAX_NAMES);
    const char *question = strrchr(shown->reason, '?');
    fprintf(stream, ": %s%s", shown->reason, question && !question[1] ? "" : ".");
    fclose(stream);
    return text;
}
