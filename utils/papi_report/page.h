/* What people are shown, as text in rows and columns. The terminal and the browser both draw it. */
#ifndef PAPI_REPORT_PAGE_H
#define PAPI_REPORT_PAGE_H

#include "utils/papi_report/diff.h"

enum column_kind { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_BAR };

struct cell {
    char *text;
    double value; /* by which it sorts and is drawn, or NAN */
};

struct column {
    char *heading;
    enum column_kind kind;
    struct cell *cells;
};

/* The first column holds the regions' names. */
struct table {
    char *title;
    size_t column_count;
    struct column *columns;
};

struct page {
    json_t *headings, *verdicts, *notes; /* lines of text */
    struct rows rows;                    /* of every table */
    struct table *tables;
    size_t table_count;
    const struct run *run; /* NULL in a comparison */
};

/* The choice is of the quantities whose spread over threads is shown. */
void page_of_run(struct page *page, const struct run *run, struct choice choice);
void page_of_diff(struct page *page, const struct diff *diff);
void page_free(struct page *page);

/* To be freed. */
char *quantity_heading(const struct quantity *quantity);

/* A table wider than `width` characters is shown in several parts. */
void page_write_text(FILE *stream, const struct page *page, size_t width);

/* ceilings may be NULL. */
struct ceilings;
void page_write_html(FILE *stream, const struct page *page, const struct ceilings *ceilings);

/* Parts of the web page. The heat map's data is JSON that is safe in a script element. */
void write_heat_data(FILE *stream, const struct page *page);
bool run_has_roofline(const struct run *run);
void write_roofline(FILE *stream, const struct page *page, const struct ceilings *ceilings);

#endif
