/* Any bytes as a file for papi_import, a mapfile and a file of ceilings. What is written must load without a fault. */
#include <stdint.h>
#include <stdlib.h>

#include "definitions/definitions.h"
#include "metrics/metrics.h"
#include "utils/papi_import/mapfile.h"
#include "utils/roofline/ceilings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In place of utils/common/command.c. */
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

static const char *written(void (*write)(FILE *stream))
{
    char *contents;
    size_t size;
    FILE *stream = open_memstream(&contents, &size);

    fputs("#\n", stream);
    write(stream);
    fclose(stream);
    const char *copy = text("%s", contents);
    free(contents);
    return copy;
}

static void check_output(void)
{
    const struct core_identity core = {.cpu = {.vendor = "GenuineIntel", .family = 6, .model = 0x97},
                                       .kernel_pmu = "cpu_core"};
    const char *event_file = written(write_events), *metric_file = written(write_metrics);
    struct definitions rows = {0};
    struct metrics *metrics;

    definitions_parse(&rows, event_file, strlen(event_file), "events", &core, 1);
    for (int i = 0; i < rows.count; i++)
        if (rows.rows[i]->fault)
            abort();
    definitions_free(&rows);
    if (metrics_open_stored(NULL, &metrics) != PAPI_OK ||
        metrics_load_text(metrics, metric_file, strlen(metric_file), "metrics") != PAPI_OK)
        abort();
    metrics_close(metrics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct ceilings ceilings;

    import_begin();
    char *contents = text("%.*s", (int)size, (const char *)data);
    if (read_contents(contents, strlen(contents), "file", mapfile_audience(contents, "file")) == PAPI_OK) {
        finish_reading();
        translate_metrics();
        check_output();
    }
    import_end();
    ceilings_parse(&ceilings, (const char *)data, size);
    return 0;
}
