/* What people are shown, as text in rows and columns. The terminal and the browser both draw it. */
#ifndef PAPI_REPORT_PAGE_H
#define PAPI_REPORT_PAGE_H

#include "utils/papi_report/diff.h"

enum column_kind { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_BAR };

struct cell {
    char *text;
    double value; /* by which it sorts and its bar is drawn, or NAN */
};

struct column {
    char *heading;
    enum column_kind kind;
    struct cell *cells;
};

/* The first column holds the regions' names. */
struct table {
    char *title;
    size_t row_count, column_count;
    int *depths;
    struct column *columns;
};

struct page {
    json_t *headings, *notes; /* lines of text */
    struct table *tables;
    size_t table_count;
};

/* The spread over threads is shown for one quantity or, for NO_QUANTITY, for all. */
void page_of_run(struct page *page, const struct run *run, size_t spread_of);
void page_of_diff(struct page *page, const struct diff *diff);
void page_free(struct page *page);

/* A table wider than `width` characters is shown in several parts. */
void page_write_text(FILE *stream, const struct page *page, size_t width);
void page_write_html(FILE *stream, const struct page *page);

#endif
