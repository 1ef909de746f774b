#include "regions/output.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "os/error.h"
#include "regions/folder.h"
#include "regions/report.h"

enum { SHOWN_NAME = 200 };

struct contents {
    const struct region_thread *threads;
    const struct launch *launch;
};

struct shown_name {
    char text[SHOWN_NAME];
};

static void write_contents(FILE *stream, const void *context)
{
    const struct contents *contents = context;

    region_report_write(stream, contents->threads, contents->launch);
}

static struct shown_name shown(const char *name)
{
    struct shown_name result;

    snprintf(result.text, sizeof result.text, "%s", name);
    for (char *next = result.text; *next; next++)
        if ((unsigned char)*next < ' ')
            *next = '?';
    return result;
}

static void summarise_path(const struct region_thread *thread, const struct region_path *path, int rank)
{
    const long long *total = path->result;
    long long calls = path->entries - 1 + path->entry->calls;

    error_set("rank %d thread %d: '%s'", rank, (int)thread->tid, shown(path->name).text);
    if (path->depth > 1)
        error_append(" in '%s'", shown(path->parent->name).text);
    error_append(": calls %lld, real_time_nsec %lld", calls, total[SLOT_NSEC]);
    for (int event = 0; event < region_settings.countable; event++) {
        double coverage = region_result_coverage(total, event);

        if (strlen(error_text()) > ERROR_SIZE / 2) {
            region_warn("%s,", error_text());
            error_set("   ");
        } else {
            error_append(",");
        }
        error_append(" %s ", region_settings.events[event].name);
        if (coverage > 0)
            error_append("%lld%s", region_result_value(total, slot_of(ROW_COUNT, event)),
                         coverage < 1 ? " (estimate)" : "");
        else
            error_append("not counted");
    }
    region_warn("%s", error_text());
}

/* A line for each call path. The sums are made in the paths' own room, since memory may be what is lacking. */
static void summarise(const struct region_thread *thread, int rank)
{
    const struct region_entry *entries = thread->record.entries;

    for (const struct region_entry *entry = entries; entry; entry = entry->next)
        memset(entry->path->result, 0, (size_t)slot_of(RESULT_ROWS, 0) * sizeof(long long));
    for (const struct region_entry *entry = entries; entry; entry = entry->next) {
        region_result_add(entry->path->result, entry->result);
        if (entry == entry->path->entry)
            summarise_path(thread, entry->path, rank);
    }
}

/* No return code has told the program of these. */
static void warn_of_open_regions(const struct region_thread *threads)
{
    static atomic_bool given;

    for (const struct region_thread *thread = threads; thread; thread = thread->next)
        for (const struct region_entry *entry = thread->record.entries; entry; entry = entry->next)
            if (entry->faults[FAULT_LEFT_OPEN])
                warn_once(&given, "the region '%s' was never ended; the report marks each such region as left_open",
                          shown(entry->path->name).text);
}

static void deliver(const struct contents *contents, bool forked)
{
    const char *directory = region_settings.directory;
    struct saved_report saved;
    int error = folder_save(directory, contents->launch, forked, write_contents, contents, &saved);

    if (error) {
        region_warn("cannot write %s/%s/%s: %s; set PAPI_OUTPUT_DIRECTORY to a writable folder with room. Summary:",
                    directory, saved.folder, saved.file, strerror(error));
        for (const struct region_thread *thread = contents->threads; thread; thread = thread->next)
            summarise(thread, contents->launch->rank);
    } else {
        region_say("Info", "wrote %s/%s/%s", directory, saved.folder, saved.file);
    }
    if (region_settings.print_report) {
        fputs("\n\nPAPI-HL Output:\n", stdout);
        write_contents(stdout, contents);
    }
    if (region_settings.print_report || region_settings.verbose)
        fflush(stdout);
}

/* A closed pipe or a limit on file size would otherwise turn the program's exit into a death by signal. */
void region_output(const struct region_thread *threads, const struct launch *launch, bool forked)
{
    sigset_t refusals, before;

    sigemptyset(&refusals);
    sigaddset(&refusals, SIGPIPE);
    sigaddset(&refusals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &refusals, &before);
    warn_of_open_regions(threads);
    deliver(&(struct contents){threads, launch}, forked);
    while (sigtimedwait(&refusals, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
