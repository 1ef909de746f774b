#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "definitions/cpu_line.h"
#include "definitions/definitions.h"
#include "definitions/text_file.h"
#include "os/error.h"
#include "utils/common/escape.h"
#include "utils/papi_import/mapfile.h"

#define HEADING "# Written by papi_import, which replaces this file.\n"

enum { MAX_INPUT_BYTES = 64 << 20 };

static const char *folder, *cpus;

static const struct flag flags[] = {
    {'o', "output", "FOLDER", "write events.csv and metrics.txt there", .text = &folder},
    {0, "cpu", "VENDOR,FAMILY,MODELS", "the CPUs that the files are for, as in a CPU line", .text = &cpus},
    {0},
};

static const struct command command = {
    .name = "papi_import",
    .operands = "FILE...",
    .summary = "Turns vendors' and other tools' events and metrics into an event file and a metric file.",
    .details = "It reads Intel's perfmon JSON and mapfile.csv, the kernel's pmu-events JSON, the output of\n"
               "perf list --json, Arm's telemetry JSON and LIKWID's groups. Without -o it only says what it would "
               "convert.",
    .flags = flags,
};

static void check_cpus(void)
{
    struct fields fields;
    struct cpu_line line;

    if (strpbrk(cpus, "\r\n#\"'") || fields_start(&fields, span_of(text("CPU,imported,%s", cpus))) != KEYWORD_CPU ||
        cpu_line_parse(&fields, &line) != PAPI_OK || !line.by_model || span_length(line.kernel_pmu) > 0 ||
        strcmp(cpus, text("%.*s", (int)(line.models.end - line.vendor.start), line.vendor.start)) != 0)
        usage_error("--cpu needs a vendor, a family and models, such as AuthenticAMD,0x1a,0x00-0x2f");
}

static char *contents_of(const char *path)
{
    size_t size;
    char *contents;

    if (text_file_read(path, PIPES_TOO, MAX_INPUT_BYTES, &contents, &size) != PAPI_OK ||
        text_tidy(contents, &size) != PAPI_OK)
        die("%s: %s", path, error_text());
    char *copy = text("%s", contents);
    free(contents);
    return copy;
}

static void read_files(char *const *paths, int count)
{
    char **contents = allocated(calloc((size_t)count, sizeof *contents));
    const char *mapfile = "";

    for (int i = 0; i < count; i++)
        if (is_mapfile(contents[i] = contents_of(paths[i])))
            mapfile = contents[i];
    for (int i = 0; i < count; i++) {
        struct audience audience = mapfile_audience(mapfile, paths[i]);

        audience.cpus = cpus ? cpus : audience.cpus;
        if (!is_mapfile(contents[i]) && read_contents(contents[i], strlen(contents[i]), paths[i], audience) != PAPI_OK)
            die("%s", error_text());
    }
    free(contents);
    finish_reading();
}

static void list_refusal(const char *sort, const char *name, const char *refusal)
{
    write_visible(stdout, text("Not converted: %s %.100s: %s", sort, name, refusal));
    putchar('\n');
}

/* Gives the number of definitions that were converted. */
static int report(void)
{
    int events = 0, metrics = 0;
    bool for_any_cpu = false;

    for (int i = 0; i < import.event_count; i++) {
        const struct vendor_event *event = import.events[i];

        if (event->refusal)
            list_refusal("event", event->name, event->refusal);
        events += !event->refusal;
        for_any_cpu |= !event->refusal && !*event->audience.cpus;
    }
    for (int i = 0; i < import.metric_count; i++) {
        if (import.metrics[i]->refusal)
            list_refusal("metric", import.metrics[i]->name, import.metrics[i]->refusal);
        metrics += !import.metrics[i]->refusal;
    }
    printf("Converted %d of %d events and %d of %d metrics.\n", events, import.event_count, metrics,
           import.metric_count);
    if (for_any_cpu)
        notice("the files do not say which CPU they are for, and on another their codes count something else; "
               "--cpu or Intel's mapfile.csv ties them to it");
    if (events > MAX_FILE_ROWS)
        die("an event file holds at most %d events; import fewer files at once", MAX_FILE_ROWS);
    return events + metrics;
}

static const char *free_path(const char *name)
{
    const char *path = text("%s/%s", folder, name);
    char first[sizeof HEADING] = "";
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 ? fopen(path, "re") : NULL;

    if (stream && (!fgets(first, sizeof first, stream) || strcmp(first, HEADING) != 0))
        die("%s is not papi_import's own; move it away, or choose another folder", path);
    if (stream)
        fclose(stream);
    return path;
}

static void save(const char *path, void (*write)(FILE *stream))
{
    FILE *stream = fopen(path, "we");

    if (!stream)
        die("cannot write %s: %s", path, strerror(errno));
    fputs(HEADING, stream);
    write(stream);
    if (!output_complete(stream, path) || fclose(stream) != 0)
        exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv);

    if (first == argc)
        usage_error("name a file to import");
    import_begin();
    if (cpus)
        check_cpus();
    read_files(argv + first, argc - first);
    translate_metrics();
    if (report() == 0)
        die("nothing could be converted");
    if (folder) {
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            die("cannot make %s: %s", folder, strerror(errno));
        const char *events = free_path("events.csv"), *metrics = free_path("metrics.txt");
        save(events, write_events);
        save(metrics, write_metrics);
    } else {
        notice("nothing was written; -o FOLDER writes events.csv and metrics.txt");
    }
    import_end();
    return command_finish(0);
}
