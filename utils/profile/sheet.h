/* A sheet is one table of a report, for one event. People see its heavier rows and its titled columns, as text or HTML;
 * programs get all rows and the columns that have a key, as CSV or JSON. */
#ifndef UTILS_PROFILE_SHEET_H
#define UTILS_PROFILE_SHEET_H

#include <stdio.h>

#include "utils/common/json.h"
#include "utils/profile/views.h"

enum cell_type { CELL_TEXT, CELL_WHOLE, CELL_AMOUNT, CELL_PERCENT, CELL_ERROR, CELL_CHANGE, CELL_FLAG };
enum { MAX_COLUMNS = 20 };

struct column {
    const char *key, *title; /* either may be NULL */
    enum cell_type type;
};

struct cell {
    char *text;    /* the sheet's own */
    double number; /* NAN if there is none */
};

struct sheet_row {
    bool is_minor;
    uint32_t source, line; /* where a link from it leads */
    struct cell cells[MAX_COLUMNS];
};

struct sheet {
    const char *subject; /* "functions" and so on */
    const char *event, *unit;
    char *heading;
    double samples, weight;
    const struct column *columns;
    int column_count, row_count;
    struct sheet_row *rows;
};

void sheet_of_view(struct sheet *sheet, const struct view *view, uint32_t event);

/* event is its number in the profile of `before`. */
void sheet_of_difference(struct sheet *sheet, const struct view *before, const struct view *after, uint32_t event);
void sheet_free(struct sheet *sheet);

/* A cell or an amount as people read it, to be freed. */
char *cell_shown(const struct sheet *sheet, const struct sheet_row *row, int column);
char *amount_shown(double amount, const char *unit);

/* Whether it has a title, and something in it. */
bool column_is_shown(const struct sheet *sheet, int column);

void sheet_write_text(FILE *stream, const struct sheet *sheet);
void sheet_write_csv(FILE *stream, const struct sheet *sheet, bool with_header);
json_t *sheet_json(const struct sheet *sheet);

#endif
