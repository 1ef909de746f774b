/* Opening and closing, and the three sources of definitions: built in, stored in a report, and the user's files. */
#include <stdlib.h>

#include "metrics/machine.h"
#include "metrics/resolve.h"
#include "os/error.h"

extern const char embedded_built_in_metrics_txt[];

static int parse_copy(struct metrics *metrics, const char *text, const char *path, int source)
{
    char *copy = keep_span(metrics, span_of(text));
    struct faults faults = {0};
    int status = copy ? file_parse(metrics, copy, strlen(copy), path, source, &faults) : PAPI_ENOMEM;

    return status == PAPI_OK ? faults_status(&faults) : status;
}

static int open_for(const char *stored, bool is_here, struct metrics **opened)
{
    struct metrics *metrics = calloc(1, sizeof *metrics);
    struct span text = span_of(stored ? stored : "");

    *opened = NULL;
    if (!metrics)
        return fail_no_memory();
    int status = is_here ? machine_identify(&metrics->machine) : PAPI_OK;
    if (!is_here)
        machine_parse(&metrics->machine, text_take_line(&text));
    metrics->source_count = FIRST_USER_SOURCE;
    if (status == PAPI_OK)
        status = parse_copy(metrics, embedded_built_in_metrics_txt, "built_in_metrics.txt", SOURCE_BUILT_IN);
    if (status == PAPI_OK && stored && *stored)
        status = parse_copy(metrics, stored, "metric_definitions", SOURCE_STORED);
    if (status == PAPI_OK)
        *opened = metrics;
    else
        metrics_close(metrics);
    return status;
}

int metrics_open(struct metrics **metrics)
{
    return open_for(NULL, true, metrics);
}

int metrics_open_stored(const char *stored, struct metrics **metrics)
{
    return open_for(stored, false, metrics);
}

void metrics_close(struct metrics *metrics)
{
    if (!metrics)
        return;
    while (metrics->kept_count > 0)
        free(metrics->kept[--metrics->kept_count]);
    free(metrics->kept);
    free(metrics->entries);
    free(metrics->wishes);
    free(metrics->events);
    free(metrics);
}

static int find_circles(struct metrics *metrics, int first_entry, struct faults *faults)
{
    struct resolver resolver = {.metrics = metrics, .faults = faults};
    const struct resolution *resolution;
    int status = PAPI_OK;

    for (int i = first_entry; i < metrics->entry_count && status == PAPI_OK; i++) {
        const struct entry *entry = metrics->entries[i];

        if (entry->sort != ENTRY_GROUP && entry->cores)
            status = resolve_entry(&resolver, entry, __builtin_ctz(entry->cores), &resolution);
    }
    resolver_free(&resolver);
    return status;
}

int metrics_load_text(struct metrics *metrics, const char *text, size_t size, const char *name)
{
    const char *path = keep_span(metrics, span_of(name));
    char *copy = path ? keep(metrics, malloc(size + 1)) : NULL;
    struct faults faults = {0};
    int first_entry = metrics->entry_count;
    int status = copy ? file_parse(metrics, memcpy(copy, text, size), size, path, metrics->source_count++, &faults)
                      : PAPI_ENOMEM;

    if (status == PAPI_OK)
        status = find_circles(metrics, first_entry, &faults);
    return status == PAPI_OK ? faults_status(&faults) : status;
}

int metrics_load_file(struct metrics *metrics, const char *path, enum file_sort sort)
{
    size_t size;
    char *text;
    int status = text_file_read(path, sort, MAX_METRIC_FILE_BYTES, &text, &size);

    if (status != PAPI_OK)
        return fail_within(status, "%s: %s", path, error_text());
    status = metrics_load_text(metrics, text, size, path);
    free(text);
    return status;
}

int metrics_groups(struct metrics *metrics, const struct metric_group **groups)
{
    struct metric_group *list = keep(metrics, calloc((size_t)metrics->entry_count, sizeof *list));
    int count = 0;

    if (!list)
        return PAPI_ENOMEM;
    for (int i = 0; i < metrics->entry_count; i++) {
        const struct entry *entry = metrics->entries[i];

        if (entry->sort == ENTRY_GROUP && entry == catalog_find(metrics, span_of(entry->name), true, ANY_SOURCE, 0))
            list[count++] =
                (struct metric_group){entry->name, entry->attributes[ABOUT] ? entry->attributes[ABOUT] : ""};
    }
    *groups = list;
    return count;
}
