#include "regions/output.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "os/error.h"
#include "regions/messages.h"
#include "regions/summary.h"

enum occasion { AT_FIRST_REGION, AT_CHECKPOINT, AT_EXIT, AT_SIGNAL };

static atomic_bool has_children;

void region_output_note_fork(bool is_parent)
{
    has_children = is_parent;
}

/* A closed pipe or a limit on file size would otherwise end the program with a signal. */
static const int refusals[] = {SIGPIPE, SIGXFSZ};

static sigset_t hold_refusals(void)
{
    sigset_t held, before;

    sigemptyset(&held);
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        sigaddset(&held, refusals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

static void drop_refusals(const sigset_t *before, bool is_dying)
{
    sigset_t ours;

    if (is_dying)
        return;
    sigemptyset(&ours);
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        if (!sigismember(before, refusals[i]))
            sigaddset(&ours, refusals[i]);
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* Said at the first failure, while there is time to mend it, and at the end. strerror is not for a handler. */
static void complain(struct region_process *process, const struct region_view *view, int error, bool is_last,
                     bool in_handler)
{
    char number[32];

    if (process->has_complained && !is_last)
        return;
    process->has_complained = true;
    snprintf(number, sizeof number, "error %d", error);
    error_print("cannot write %s/%s/%s: %s; set PAPI_OUTPUT_DIRECTORY to a writable folder with room%s",
                process->settings->directory, process->file.folder, process->file.name,
                in_handler ? number : strerror(error), is_last ? ". Summary:" : "");
    if (is_last)
        region_summarise(view);
}

static void save(struct region_process *process, const struct region_report *report, bool is_last, bool in_handler)
{
    const char *directory = process->settings->directory;
    struct report_file *file = &process->file;
    bool was_displaced = file->is_displaced;
    int error = folder_save(directory, &process->launch, file,
                            &(struct report_contents){region_report_write, report, in_handler});

    if (error)
        complain(process, report->view, error, is_last, in_handler);
    else if (file->is_displaced && !was_displaced)
        error_print("%s/" LATEST_FOLDER " is another user's, so the report goes to %s", directory, file->folder);
    if (!error && is_last && !in_handler)
        region_say("Info", "wrote %s/%s/%s", directory, file->folder, file->name);
}

/* It may be a zombie, or its pid may be another's by now. */
static bool has_ended(const struct region_process *process)
{
    struct process_status status;

    if (!launch_read_status(process->launch.pid, &status))
        return kill(process->launch.pid, 0) != 0 && errno == ESRCH;
    return status.start != process->start || (status.state == 'Z' && status.threads <= 1);
}

static void save_ended_relatives(bool in_handler)
{
    for (struct family_link *link = has_children ? region_family() : NULL; link; link = link->next) {
        struct region_process *relative = (struct region_process *)link;
        struct region_report report = {.exit_status = NO_EXIT_STATUS};

        if (relative->is_reported || relative == region_process || !has_ended(relative) || !link->is_whole ||
            !region_family() || atomic_exchange(&relative->is_reported, true))
            continue;
        report.view = region_view_open(relative, false);
        save(relative, &report, true, in_handler);
        region_view_close(report.view);
    }
}

/* No return code has told the program of these. */
static void warn_of_gaps(const struct region_view *view)
{
    static atomic_bool given;

    for (const struct region_thread *thread = view->threads; thread; thread = thread->next_shown)
        for (const struct region_entry *entry = thread->record.entries; entry; entry = entry->next)
            if (entry->faults[FAULT_LEFT_OPEN])
                warn_once(&given, "the region '%s' was never ended; the report marks each such region as left_open",
                          region_shown_name(entry->path->name).text);
    for (int i = 0; i < view->width; i++)
        if (!view->columns[i].has_failed && region_report_why_uncounted(view, i))
            region_warn_not_counted(view->columns[i].name, region_report_why_uncounted(view, i));
}

static void print_report(const struct region_report *report)
{
    fputs("\n\nPAPI-HL Output:\n", stdout);
    fflush(stdout);
    region_report_write(fileno(stdout), report);
}

static void put_out(struct region_report report, enum occasion occasion)
{
    struct region_process *process = region_process;
    bool is_last = occasion == AT_EXIT || occasion == AT_SIGNAL;
    sigset_t before = hold_refusals();
    int saved = errno;

    if (process) {
        report.view = region_view_open(process, true);
        if (occasion == AT_EXIT)
            warn_of_gaps(report.view);
        save(process, &report, is_last, occasion == AT_SIGNAL);
        if (occasion == AT_EXIT && process->settings->prints_report)
            print_report(&report);
        region_view_close(report.view);
        process->is_reported = is_last;
    }
    if (occasion != AT_FIRST_REGION)
        save_ended_relatives(occasion == AT_SIGNAL);
    drop_refusals(&before, occasion == AT_SIGNAL);
    errno = saved;
}

void region_output_claim(void)
{
    static const char note[] = "a process left no regions: it still runs, or it was killed, crashed, or ended with "
                               "_exit or exec before its first checkpoint";

    put_out((struct region_report){.cut_short = "checkpoint", .exit_status = NO_EXIT_STATUS, .note = note},
            AT_FIRST_REGION);
}

void region_output_checkpoint(void)
{
    put_out((struct region_report){.cut_short = "checkpoint", .exit_status = NO_EXIT_STATUS}, AT_CHECKPOINT);
}

void region_output_at_exit(int exit_status)
{
    put_out((struct region_report){.exit_status = exit_status}, AT_EXIT);
}

void region_output_at_signal(const char *name)
{
    put_out((struct region_report){.cut_short = name, .exit_status = NO_EXIT_STATUS}, AT_SIGNAL);
}
