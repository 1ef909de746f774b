#include "regions/summary.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "os/error.h"

static char line[ERROR_SIZE];

struct shown_name region_shown_name(const char *name)
{
    struct shown_name shown;

    snprintf(shown.text, sizeof shown.text, "%s", name);
    for (char *next = shown.text; *next; next++)
        if ((unsigned char)*next < ' ' || *next == 0x7f || (*next == '\xc2' && (next[1] & 0xe0) == 0x80))
            *next = '?';
    return shown;
}

static PRINTF_LIKE(1, 2) void add(const char *format, ...)
{
    size_t used = strlen(line);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
}

static void add_value(const struct region_column *column, struct reading reading)
{
    static const char *const marks[] = {
        [QUALITY_EXACT] = "", [QUALITY_ESTIMATE] = " (estimate)", [QUALITY_LOWER_BOUND] = " (at least)"};
    long long bits;

    if (strlen(line) > sizeof line / 2) {
        error_print("%s,", line);
        strcpy(line, "   ");
    } else {
        add(",");
    }
    add(" %s ", column->name);
    if (!reading_value(reading, column->type.number, &bits))
        add("not counted");
    else if (column->type.number == PAPI_DATATYPE_FP64)
        add("%g%s", number_to_double(bits, column->type.number), marks[reading_quality(reading)]);
    else
        add("%lld%s", bits, marks[reading_quality(reading)]);
}

static void print_path(const struct region_view *view, const struct region_thread *thread,
                       const struct region_path *path, long long calls)
{
    line[0] = '\0';
    add("rank %d thread %d: '%s'", view->process->launch.rank, (int)thread->tid, region_shown_name(path->name).text);
    if (path->depth > 1)
        add(" in '%s'", region_shown_name(path->parent->name).text);
    add(": calls %lld, real_time_nsec %lld", calls, ticks_times(path->summed_ticks, view->scale.nsec));
    for (int i = 0; i < view->width; i++)
        add_value(&view->columns[i], path->summed[i]);
    error_print("%s", line);
}

/* The sums are made in the paths' own room, since memory may be what is lacking. */
static void summarise_thread(const struct region_view *view, const struct region_thread *thread)
{
    for (const struct region_entry *kept = thread->record.entries; kept; kept = kept->next) {
        const struct region_entry *entry = region_view_entry(view, thread, kept);
        struct region_path *path = kept->path;

        for (int i = 0; entry && i < view->width; i++)
            path->summed[i] =
                region_reading_add(path->summed[i], region_view_reading(view, entry, i), &view->columns[i].type);
        path->summed_ticks += entry ? entry->ticks : 0;
        if (kept == path->entry)
            print_path(view, thread, path, path->entries - 1 + (entry ? entry->calls : 0));
    }
}

void region_summarise(const struct region_view *view)
{
    for (const struct region_thread *thread = view->threads; thread; thread = thread->next_shown)
        summarise_thread(view, thread);
}
