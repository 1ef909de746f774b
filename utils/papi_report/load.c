#include "utils/papi_report/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/text_file.h"
#include "utils/papi_report/combine.h"
#include "utils/papi_report/derive.h"
#include "utils/papi_report/folders.h"
#include "utils/papi_report/merge.h"
#include "utils/papi_report/summary.h"

enum { FILES_BETWEEN_PROGRESS = 256, MAX_TIMED_VALUES = 2000000, MAX_METRICS_SIZE = 16 << 20 };

/* The state of reading one run. */
struct loader {
    struct loading *loading;
    struct run *run;
    struct read_options options;
    json_t *files;   /* those already read */
    json_t *by_rank; /* rank to the path, `started` and pid of its first file */
    char *first_path;
};

static void skip(struct loader *loader, const char *path, const char *problem)
{
    char *sentence = text_format("%s: %s", path, problem), *visible = text_visible(sentence);

    notice("skipping %s", visible);
    run_doubt(loader->run, "Skipped %s", sentence);
    loader->loading->damaged = true;
    free(visible);
    free(sentence);
}

static long long rank_of_file(const char *path, long long otherwise)
{
    const char *slash = strrchr(path, '/');
    char digits[16], after;

    if (sscanf(slash ? slash + 1 : path, "rank_%15[0-9]%c", digits, &after) == 2 && (after == '.' || after == '_'))
        return strtoll(digits, NULL, 10);
    return otherwise;
}

/* A file may be named twice, once by its folder. */
static bool is_new_file(struct loader *loader, const char *path, long long rank)
{
    char *real = realpath(path, NULL), *key = text_format("%lld %s", rank, real ? real : path);
    bool seen = json_object_get(loader->files, key) != NULL;

    json_object_set_new_nocheck(loader->files, key, json_true());
    free(key);
    free(real);
    return !seen;
}

/* The path of a file that shows this one to be of another run, or NULL. Only a forked child shares a rank, and only a
 * second copy of the library a process. */
static const char *other_run(struct loader *loader, const struct report *report, const char *path)
{
    const char *earlier_path, *earlier_start, *started = text_at(report->header, "started");
    json_int_t earlier_pid, pid = strcmp(text_at(report->header, "copy"), "yes") == 0 ? -1 : report->pid;
    const struct run *run = loader->run;
    char rank[32];

    if (run->process_count == 0) {
        free(loader->first_path);
        loader->first_path = text_copy(path);
    } else if (strcmp(run->name, text_at(report->header, "run")) != 0 || run->expected_ranks != report->ranks) {
        return loader->first_path;
    }
    snprintf(rank, sizeof rank, "%lld", report->rank);
    if (json_unpack(json_object_get(loader->by_rank, rank), "[ssI]", &earlier_path, &earlier_start, &earlier_pid) == 0)
        return strcmp(earlier_start, started) != 0 || (pid >= 0 && pid == earlier_pid) ? earlier_path : NULL;
    json_put(loader->by_rank, rank, json_pack("[osI]", json_text(path), started, pid));
    return NULL;
}

static void add_report(struct loader *loader, struct report *report, const char *path)
{
    const char *other, *name = text_at(report->header, "run");

    report->rank = rank_of_file(path, report->rank);
    if (!is_new_file(loader, path, report->rank))
        return;
    if ((other = other_run(loader, report, path)) && !loader->loading->merge) {
        loader->loading->problem = text_format("%s and %s are not of one run; name the files of one, compare them with "
                                               "--diff, join them with --combine, or add them up with --merge",
                                               other, path);
        return;
    }
    if (other)
        run_note(loader->run, "These figures add up several runs");
    if (!run_merge(loader->run, report, path, !other ? "" : name[0] ? name : path))
        skip(loader, path, report->problem);
    else if (loader->run->process_count % FILES_BETWEEN_PROGRESS == 0)
        progress("%zu files read", loader->run->process_count);
}

static void load_file(struct loader *loader, const char *path)
{
    FILE *file = fopen(path, "re");
    struct report report;

    if (!file) {
        skip(loader, path, strerror(errno));
        return;
    }
    if (report_read(&report, file, &loader->options))
        add_report(loader, &report, path);
    else
        skip(loader, path, report.problem);
    report_free(&report);
    fclose(file);
}

/* Never passes over a run in silence. */
static void mind_other_runs(struct loader *loader, const char *path, struct folder *folder)
{
    size_t count;

    json_array_extend(folder->others, folder->numbered);
    count = json_array_size(folder->others);
    if (json_array_size(folder->files) > 0 && count > 0)
        run_note(loader->run, "%s holds %zu more run%s, such as %s; to see one, name it; to join all, use --combine",
                 path, count, plural(count), line_at(folder->others, count - 1));
    else if (count > 0)
        loader->loading->problem = text_format("%s holds %zu run%s, such as %s; name one, or join them with --combine",
                                               path, count, plural(count), line_at(folder->others, 0));
    else if (json_array_size(folder->files) == 0)
        skip(loader, path, folder->error ? strerror(folder->error) : "it holds no .json file");
}

static void load_path(struct loader *loader, const char *path, bool among_all_runs)
{
    struct folder folder;

    if (!is_folder(path)) {
        load_file(loader, path);
        return;
    }
    folder_list(&folder, path);
    if (!among_all_runs || json_array_size(folder.files) == 0)
        mind_other_runs(loader, path, &folder);
    for (size_t i = 0; i < json_array_size(folder.files) && !loader->loading->problem; i++)
        load_file(loader, line_at(folder.files, i));
    folder_free(&folder);
}

static struct run *load_run(const json_t *paths, size_t first, size_t end, struct loading *loading, bool among_all_runs)
{
    struct loader loader = {.loading = loading,
                            .run = run_create(line_at(paths, first), loading->flat),
                            .options = {loading->trace, MAX_TIMED_VALUES},
                            .files = json_object(),
                            .by_rank = json_object()};

    for (size_t i = first; i < end && !loading->problem; i++)
        load_path(&loader, line_at(paths, i), among_all_runs);
    progress_clear();
    if (!loading->problem && loader.run->process_count == 0)
        loading->problem = text_format("no report could be read from %s; run a program that marks regions, or name its "
                                       "papi_hl_output folder",
                                       loader.run->path);
    if (!loading->problem)
        run_summarise(loader.run, loading->per_rank);
    json_decref(loader.files);
    json_decref(loader.by_rank);
    free(loader.first_path);
    return loader.run;
}

/* Adds the runs that an operand stands for: those of a folder of runs, or with `all` every one in it, or else itself.
 * Gives whether it was not just itself. */
static bool add_runs_of(json_t *runs, const char *path, bool all)
{
    struct folder folder;
    bool has_own, opened;

    folder_list(&folder, path);
    has_own = json_array_size(folder.files) > 0;
    opened = all ? json_array_size(folder.numbered) + json_array_size(folder.others) > 0
                 : !has_own && json_array_size(folder.numbered) > 0 && json_array_size(folder.others) == 0;
    if (opened) {
        json_array_extend(runs, folder.numbered);
        json_array_extend(runs, folder.others);
    }
    if (has_own || !opened)
        add_path(runs, path);
    folder_free(&folder);
    return opened;
}

static struct run *read_runs(char *const *paths, size_t count, struct loading *loading)
{
    bool all = loading->combine && count == 1, apart = loading->combine;
    struct run *first = NULL, **next = &first;
    json_t *runs = json_array();

    for (size_t i = 0; i < count; i++)
        if (loading->combine || count == 1 || loading->merge)
            apart |= add_runs_of(runs, paths[i], all) && !loading->merge;
        else
            add_path(runs, paths[i]);
    for (size_t i = 0, end; i < json_array_size(runs) && !loading->problem; i = end) {
        end = apart ? i + 1 : json_array_size(runs);
        *next = load_run(runs, i, end, loading, all);
        next = &(*next)->next;
    }
    json_decref(runs);
    if (!loading->problem)
        return first;
    run_free(first);
    return NULL;
}

struct run *load_runs(char *const *paths, size_t count, struct loading *loading)
{
    struct run *first = read_runs(paths, count, loading);

    for (struct run *run = first; run; run = run->next)
        run_finish_events(run);
    return first;
}

/* A pass has only some of a metric's events, so papi_stat leaves the definitions beside the runs. */
static void take_folder_metrics(struct run *run, const char *folder)
{
    char *path = text_format("%s/metrics.txt", folder), *first_run = text_format("%s/run_1", folder), *text;
    size_t size;

    if (is_folder(first_run) && text_file_read(path, REGULAR_FILES_ONLY, MAX_METRICS_SIZE, &text, &size) >= 0)
        add_line(run->stored_metrics, text);
    free(first_run);
    free(path);
}

struct run *load_summary(char *const *paths, size_t count, struct loading *loading)
{
    struct run *run = read_runs(paths, count, loading);
    char *difference;

    if (!run)
        return NULL;
    if ((difference = combine_runs(run)))
        loading->problem = text_format("cannot combine the runs: %s", difference);
    free(difference);
    for (size_t i = 0; i < count; i++)
        take_folder_metrics(run, paths[i]);
    if (!loading->problem && run_derive(run, loading->metric_files, &loading->problem))
        return run;
    run_free(run);
    return NULL;
}
