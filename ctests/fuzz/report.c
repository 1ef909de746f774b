/* Reads a report, merges it twice over, and writes it and a comparison in every form. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "utils/papi_report/export.h"
#include "utils/papi_report/page.h"
#include "utils/papi_report/summary.h"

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
    page_write_text(stream, page, 80);
    page_write_html(stream, page);
    page_free(page);
}

static void write_all(FILE *stream, const struct run *once, const struct run *twice)
{
    struct diff diff;
    struct page page;

    run_write_json(stream, twice);
    run_write_csv(stream, twice);
    page_of_run(&page, twice, NO_QUANTITY);
    write_page(stream, &page);
    diff_create(&diff, once, twice, NULL);
    diff_write_json(stream, &diff);
    diff_write_csv(stream, &diff);
    page_of_diff(&page, &diff);
    write_page(stream, &page);
    diff_judge(&diff, 1);
    diff_free(&diff);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = allocated(strndup((const char *)data, size));
    struct report report;

    if (report_parse(&report, text)) {
        struct run *once = run_create(), *twice = run_create();
        FILE *stream = allocated(fopen("/dev/null", "w"));

        run_add(once, &report);
        run_add(twice, &report);
        run_add(twice, &report);
        run_summarise(once);
        run_summarise(twice);
        write_all(stream, once, twice);
        fclose(stream);
        run_free(once);
        run_free(twice);
    } else if (!report.problem[0]) {
        abort();
    }
    report_free(&report);
    free(text);
    return 0;
}
