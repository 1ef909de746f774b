/* Reads a report, merges it twice over, combines it with itself, and writes it and a comparison in every form. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "utils/papi_report/combine.h"
#include "utils/papi_report/derive.h"
#include "utils/papi_report/export.h"
#include "utils/papi_report/gate.h"
#include "utils/papi_report/merge.h"
#include "utils/papi_report/page.h"
#include "utils/papi_report/summary.h"
#include "utils/roofline/ceilings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In place of utils/common/command.c, whose names clash with the library's inner ones. */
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

void notice(const char *format, ...)
{
    (void)format;
}

static void write_page(FILE *stream, struct page *page)
{
    static const struct ceilings ceilings = {
        .count = 2, .items = {{CEILING_FLOPS, "double", 1, 50}, {CEILING_BANDWIDTH, "memory", 1, 10}}};

    page_write_text(stream, page, 40);
    if (!page->rows.by_rank)
        page_write_html(stream, page, page->run && run_has_roofline(page->run) ? &ceilings : NULL);
    page_free(page);
}

static void write_run(FILE *stream, struct run *run)
{
    struct page page;

    run_sort(run, "time");
    run_keep_top(run, "calls", 3);
    run_write_json(stream, run);
    run_write_csv(stream, run);
    runs_write_raw_csv(stream, run, (struct choice){0});
    run_write_trace(stream, run);
    page_of_run(&page, run, (struct choice){0});
    write_page(stream, &page);
}

static void write_diff(FILE *stream, const struct run *before, const struct run *after)
{
    struct diff diff;
    struct page page;

    diff_create(&diff, before, after, (struct choice){0});
    diff_write_json(stream, &diff);
    diff_write_csv(stream, &diff);
    page_of_diff(&page, &diff);
    write_page(stream, &page);
    gate_judge(&diff, (struct gate){1, 1, false});
    diff_free(&diff);
}

/* NULL if the report is refused. The input's length chooses the view. */
static struct run *run_of(const uint8_t *data, size_t size, int copies)
{
    struct run *run = run_create("input", size & 1);
    struct read_options options = {true, 1000};

    for (int i = 0; i < copies; i++) {
        FILE *file = allocated(fmemopen((void *)data, size, "r"));
        struct report report;

        if (!(report_read(&report, file, &options) && run_merge(run, &report, "input", "")) && !report.problem[0])
            abort();
        report_free(&report);
        fclose(file);
    }
    if (run->process_count == 0) {
        run_free(run);
        return NULL;
    }
    run_summarise(run, size & 2);
    return run;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct run *repeated = size > 0 ? run_of(data, size, 1) : NULL, *twice;
    char *problem = NULL;
    FILE *stream;

    if (!repeated)
        return 0;
    repeated->next = run_of(data, size, 1);
    twice = run_of(data, size, 2);
    if (combine_runs(repeated) || !run_derive(repeated, NULL, &problem) || !run_derive(twice, NULL, &problem))
        abort();
    stream = allocated(fopen("/dev/null", "w"));
    write_run(stream, repeated);
    write_run(stream, twice);
    write_diff(stream, repeated, twice);
    fclose(stream);
    run_free(repeated);
    run_free(twice);
    return 0;
}
