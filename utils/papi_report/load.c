#include "utils/papi_report/load.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "utils/common/json.h"
#include "utils/papi_report/summary.h"
#include "utils/papi_report/text.h"

enum { MAX_FILE_SIZE = 1 << 30, FILES_BETWEEN_PROGRESS = 256 };

struct loader {
    struct run *run;
    bool merge_runs, runs_differ, damaged;
    json_t *files;   /* those already read */
    json_t *by_rank; /* rank to the path, `started` and pid of its first file */
    char *first_path;
};

static void skip(struct loader *loader, const char *path, const char *problem)
{
    char *sentence = text_format("%s: %s", path, problem), *visible = text_visible(sentence);

    notice("skipping %s", visible);
    run_note(loader->run, "Skipped %s", sentence);
    loader->damaged = true;
    free(visible);
    free(sentence);
}

/* Gives NULL, or what is wrong. */
static const char *read_text(const char *path, char **text)
{
    FILE *stream = fopen(path, "r");
    const char *problem = NULL;
    struct stat status;
    size_t size = 0;
    ssize_t length;

    if (!stream)
        return strerror(errno);
    if (fstat(fileno(stream), &status) == 0 && status.st_size > MAX_FILE_SIZE)
        problem = "it is larger than 1 GiB; lower PAPI_HL_CALLS";
    else if ((length = getdelim(text, &size, '\0', stream)) < 0)
        problem = feof(stream) ? "it is empty" : strerror(errno);
    else if ((*text)[length - 1] == '\0')
        problem = "it holds a NUL byte, so it is not text in UTF-8";
    fclose(stream);
    return problem;
}

static void take_rank_from_name(struct report *report, const char *path)
{
    const char *slash = strrchr(path, '/');
    char digits[16], after;

    if (sscanf(slash ? slash + 1 : path, "rank_%15[0-9]%c", digits, &after) == 2 && (after == '.' || after == '_'))
        report->rank = strtoll(digits, NULL, 10);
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

/* The path of a file that shows this one to be of another run, or NULL. Only a forked child shares a rank. */
static const char *other_run(struct loader *loader, const struct report *report, const char *path)
{
    const struct run *run = loader->run;
    const char *earlier_path, *started;
    json_int_t pid;
    char rank[32];

    if (!loader->first_path)
        loader->first_path = text_copy(path);
    else if (strcmp(run->name, report->run) != 0 || run->expected_ranks != report->ranks)
        return loader->first_path;
    snprintf(rank, sizeof rank, "%lld", report->rank);
    if (json_unpack(json_object_get(loader->by_rank, rank), "[ssI]", &earlier_path, &started, &pid) == 0)
        return strcmp(started, report->started) != 0 || pid == report->pid ? earlier_path : NULL;
    json_put(loader->by_rank, rank, json_pack("[osI]", json_text(path), report->started, (json_int_t)report->pid));
    return NULL;
}

static void add_report(struct loader *loader, struct report *report, const char *path)
{
    const char *other;

    take_rank_from_name(report, path);
    if (!is_new_file(loader, path, report->rank))
        return;
    if ((other = other_run(loader, report, path))) {
        if (!loader->merge_runs)
            die("%s and %s are not of one run; name the files of one, compare them with --diff, or add them up with "
                "--merge",
                other, path);
        loader->runs_differ = true;
    }
    if (!run_add(loader->run, report))
        skip(loader, path, "with it the run would have too many events");
    else if (loader->run->process_count % FILES_BETWEEN_PROGRESS == 0)
        progress("%zu files read", loader->run->process_count);
}

static void load_file(struct loader *loader, const char *path)
{
    struct report report = {0};
    char *text = NULL;
    const char *problem = read_text(path, &text);

    if (problem || !report_parse(&report, text))
        skip(loader, path, problem ? problem : report.problem);
    else
        add_report(loader, &report, path);
    report_free(&report);
    free(text);
}

static int is_report_name(const struct dirent *item)
{
    const char *extension = strrchr(item->d_name, '.');

    return item->d_name[0] != '.' && extension && strcasecmp(extension, ".json") == 0;
}

static void load_folder(struct loader *loader, const char *folder)
{
    struct dirent **items = NULL;
    int count = scandir(folder, &items, is_report_name, versionsort);

    if (count <= 0)
        skip(loader, folder, count < 0 ? strerror(errno) : "it holds no .json file");
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", items[i]->d_name);

        load_file(loader, path);
        free(path);
        free(items[i]);
    }
    free(items);
}

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void load_path(struct loader *loader, const char *path)
{
    char *inner = text_format("%s/papi_hl_output", path);

    if (is_folder(path))
        load_folder(loader, is_folder(inner) ? inner : path);
    else
        load_file(loader, path);
    free(inner);
}

struct run *load_run(char *const *paths, int count, bool merge_runs, bool *damaged)
{
    struct loader loader = {
        .run = run_create(), .merge_runs = merge_runs, .files = json_object(), .by_rank = json_object()};

    for (int i = 0; i < count; i++)
        load_path(&loader, paths[i]);
    progress_clear();
    if (loader.run->process_count == 0)
        die("no report could be read; run a program that marks regions, or name its papi_hl_output folder");
    if (loader.runs_differ)
        run_note(loader.run, "These figures add up several runs");
    run_summarise(loader.run);
    *damaged |= loader.damaged;
    json_decref(loader.files);
    json_decref(loader.by_rank);
    free(loader.first_path);
    return loader.run;
}
