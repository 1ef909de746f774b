#include "utils/papi_stat/regions.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/error.h"
#include "utils/common/command.h"
#include "utils/papi_stat/launcher.h"
#include "utils/papi_stat/notes.h"

#define DEFAULT_FOLDER "papi_runs"

enum { MAX_DEFAULT_FOLDERS = 100000, SECOND = 1000000000 };

static char *path_in(const char *folder, const char *name)
{
    char *path;

    if (asprintf(&path, "%s/%s", folder, name) < 0)
        die("out of memory");
    return path;
}

static char *new_default_folder(void)
{
    const char *parent = getenv("PAPI_OUTPUT_DIRECTORY");
    char name[32] = DEFAULT_FOLDER;

    if (parent && *parent && !make_folders(parent))
        die("cannot make the folder %s: %s", parent, strerror(errno));
    for (int number = 2;; number++) {
        char *path = parent && *parent ? path_in(parent, name) : allocated(strdup(name));

        if (mkdir(path, 0777) == 0)
            return path;
        if (errno != EEXIST || number > MAX_DEFAULT_FOLDERS)
            die("cannot make the folder %s: %s; name another with --keep", path, strerror(errno));
        free(path);
        snprintf(name, sizeof name, DEFAULT_FOLDER "_%d", number);
    }
}

/* Making run_1 claims the folder, so that two jobs never mix their runs in it. */
static char *claim_folder(const char *wanted)
{
    char *folder = wanted ? allocated(strdup(wanted)) : new_default_folder();
    char *first = path_in(folder, "run_1");

    if (!make_folders(folder) || mkdir(first, 0777) != 0) {
        if (errno == EEXIST)
            die("%s holds earlier runs; remove them, or name another folder", folder);
        die("cannot make the folder %s: %s", first, strerror(errno));
    }
    free(first);
    return folder;
}

static void set_variable(const char *name, char *value)
{
    if (setenv(name, value, 1) != 0)
        die("out of memory");
    free(value);
}

static char *events_of_pass(const struct measure_plan *plan, int pass)
{
    char *list;
    size_t size;
    FILE *stream = allocated(open_memstream(&list, &size));

    for (int i = 0; i < plan->event_count; i++)
        if (plan->events[i].pass == pass)
            fprintf(stream, "%s%s", ftell(stream) ? "," : "", plan->events[i].name);
    fclose(stream);
    return list;
}

/* A run has only some of a metric's events, so the definitions are kept beside the runs, for papi_report. */
static void keep_metrics(const struct selection *selection, const char *folder)
{
    struct output output;
    char *text, *path = path_in(folder, "metrics.txt");

    if (metrics_store(selection->definitions, &text) != PAPI_OK)
        die("%s", error_text());
    if (!output_open(&output, path))
        exit(STATUS_OWN_FAILURE);
    fputs(text, output.stream);
    if (!output_close(&output))
        exit(STATUS_OWN_FAILURE);
    free(text);
    free(path);
}

static char *run_folder(const char *folder, long long number)
{
    char name[32];

    snprintf(name, sizeof name, "run_%lld", number);
    return path_in(folder, name);
}

/* Gives whether more runs may follow. A run that wrote nothing leaves no folder. */
static bool run_once(const struct region_runs *runs, struct launcher *launcher, const char *folder, long long *kept)
{
    const struct measure_plan *plan = &runs->selection->plan;
    char *path = run_folder(folder, launcher->done + 1);

    if (!make_folders(path))
        die("cannot make the folder %s: %s", path, strerror(errno));
    set_variable("PAPI_OUTPUT_DIRECTORY", allocated(realpath(path, NULL)));
    if (plan->event_count)
        set_variable("PAPI_EVENTS", events_of_pass(plan, (int)(launcher->done % plan->passes)));
    bool has_run = launcher_fork(launcher) && child_release(&launcher->child, runs->command[0]);
    while (has_run && !launcher_wait(launcher, SECOND))
        continue;
    if (has_run)
        launcher_end_run(launcher, true);
    bool has_report = rmdir(path) != 0;
    if (has_run && !has_report)
        notice("run %lld left no report; --regions needs a program that calls PAPI_hl_region_begin of this library",
               launcher->done);
    *kept += has_report;
    free(path);
    return has_report && !launcher->stop_signal && !launcher->child.signal;
}

static _Noreturn void become_papi_report(const struct region_runs *runs, const char *folder, int output)
{
    char own[PATH_MAX] = "";
    const char *words[5] = {"papi_report"}, **word = words + 1;

    if (runs->format != FORMAT_TEXT)
        *word++ = runs->format == FORMAT_CSV ? "--csv" : "--json";
    *word++ = "--";
    *word = folder;
    dup2(output, STDOUT_FILENO);
    if (readlink("/proc/self/exe", own, sizeof own - 1) > 0 && strrchr(own, '/')) {
        *strrchr(own, '/') = '\0';
        execv(path_in(own, words[0]), (char *const *)words);
    }
    execvp(words[0], (char *const *)words);
    notice("cannot run papi_report: %s", strerror(errno));
    _exit(STATUS_OWN_FAILURE);
}

static bool print_table(const struct region_runs *runs, const char *folder)
{
    struct output output;
    int status = 1;

    if (!output_open(&output, runs->output))
        return false;
    pid_t pid = fork();
    if (pid == 0)
        become_papi_report(runs, folder, fileno(output.stream));
    if (pid < 0)
        notice("cannot start papi_report: %s", strerror(errno));
    if (pid > 0 && waitpid(pid, &status, 0) == pid && status == 0)
        return output_close(&output);
    output_discard(&output);
    return false;
}

int regions_run(const struct region_runs *runs)
{
    const struct measure_plan *plan = &runs->selection->plan;
    struct launcher launcher;
    long long kept = 0;

    if (!output_check(runs->output))
        return STATUS_OWN_FAILURE;
    char *folder = claim_folder(runs->folder);
    if (plan->event_count) {
        unsetenv("PAPI_HL_GROUPS");
        unsetenv("PAPI_METRICS_FILE");
    }
    if (runs->selection->metrics_were_asked_for)
        keep_metrics(runs->selection, folder);
    launcher_prepare(&launcher, runs->command, (long long)runs->repeats * (plan->passes ? plan->passes : 1));
    launcher_adopt_orphans();
    while (launcher.done < launcher.total && run_once(runs, &launcher, folder, &kept))
        continue;
    launcher_end(&launcher, kept ? kept : launcher.total);

    bool is_printed = kept && print_table(runs, folder);
    if (!is_printed || !runs->selection->a_metric_lacks_pmu) /* else the table has said it */
        selection_note_missing_pmu(runs->selection);
    if (kept)
        note("The runs are kept in %s.", folder);
    else if (!runs->folder)
        rmdir(folder);
    /* Where CSV or JSON goes to standard error, nothing else may. */
    for (int i = 0; note_at(i) && (runs->output || runs->format == FORMAT_TEXT || !is_printed); i++)
        notice("%s", note_at(i));
    free(folder);
    int status = launcher_status(&launcher);
    return status || is_printed ? status : STATUS_OWN_FAILURE;
}
