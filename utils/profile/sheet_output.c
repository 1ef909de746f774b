/* Writing sheets as text, CSV and JSON. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/escape.h"
#include "utils/metrics/readable.h"
#include "utils/profile/notes.h"
#include "utils/profile/sheet.h"

/* In points. Below it, a share is as good as it looks. */
#define ERROR_WORTH_SHOWING 0.25

char *amount_shown(double amount, const char *unit)
{
    if (strcmp(unit, "ns") == 0)
        return formatted("%s", readable_time(amount).text);

    char *visible = text_visible(unit),
         *shown = formatted("%s%s%s", readable_count(round(amount)).text, *unit ? " " : "", visible);

    free(visible);
    return shown;
}

static char *signed_amount(const char *sign, double amount, const char *unit)
{
    char *size = amount_shown(fabs(amount), unit), *shown = formatted("%s%s", sign, size);

    free(size);
    return shown;
}

/* An error is in the unit of the column before it. */
char *cell_shown(const struct sheet *sheet, const struct sheet_row *row, int column)
{
    double number = row->cells[column].number;

    if (isnan(number))
        return formatted("-");
    switch (sheet->columns[column].type) {
    case CELL_TEXT:
        return text_visible(row->cells[column].text);
    case CELL_PERCENT:
        return formatted("%.1f%%", number);
    case CELL_CHANGE:
        return signed_amount(number > 0 ? "+" : number < 0 ? "-" : "", number, sheet->unit);
    case CELL_ERROR:
        if (sheet->columns[column - 1].type == CELL_CHANGE)
            return signed_amount("+-", number, sheet->unit);
        if (row->cells[column - 1].number == 0 ||
            (number < ERROR_WORTH_SHOWING && 4 * number < row->cells[column - 1].number))
            return formatted("%s", "");
        return formatted("+-%.1f", fmax(number, 0.1));
    default:
        return amount_shown(number, sheet->columns[column].type == CELL_AMOUNT ? sheet->unit : "");
    }
}

bool column_is_shown(const struct sheet *sheet, int column)
{
    if (!sheet->columns[column].title || sheet->columns[column].type != CELL_TEXT)
        return sheet->columns[column].title != NULL;
    for (int row = 0; row < sheet->row_count; row++)
        if (*sheet->rows[row].cells[column].text)
            return true;
    return false;
}

static int characters_in(const char *text)
{
    int count = 0;

    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* row is NULL for the titles. The widths of hidden columns are 0. */
static void write_text_row(FILE *stream, const struct sheet *sheet, const struct sheet_row *row, const int *widths)
{
    for (int column = 0; column < sheet->column_count; column++) {
        if (!widths[column])
            continue;

        char *text = row ? cell_shown(sheet, row, column) : formatted("%s", sheet->columns[column].title);
        int gap = widths[column] > characters_in(text) ? widths[column] - characters_in(text) : 0;

        if (column == sheet->column_count - 1)
            fputs(text, stream);
        else if (sheet->columns[column].type == CELL_TEXT)
            fprintf(stream, "%s%*s  ", text, gap, "");
        else
            fprintf(stream, "%*s%s  ", gap, "", text);
        free(text);
    }
    fputc('\n', stream);
}

void sheet_write_text(FILE *stream, const struct sheet *sheet)
{
    enum { MAX_WIDTH = 40 };
    int widths[MAX_COLUMNS] = {0}, minor = 0;
    char *heading = text_visible(sheet->heading);

    fprintf(stream, "\n%s\n", heading);
    free(heading);
    if (sheet->row_count == 0)
        return;
    for (int column = 0; column < sheet->column_count; column++) {
        if (!column_is_shown(sheet, column))
            continue;
        widths[column] = (int)strlen(sheet->columns[column].title);
        for (int row = 0; row < sheet->row_count; row++) {
            char *text = sheet->rows[row].is_minor ? NULL : cell_shown(sheet, &sheet->rows[row], column);

            if (text && characters_in(text) > widths[column] && characters_in(text) <= MAX_WIDTH)
                widths[column] = characters_in(text);
            free(text);
        }
    }
    write_text_row(stream, sheet, NULL, widths);
    for (int row = 0; row < sheet->row_count; row++) {
        if (sheet->rows[row].is_minor)
            minor++;
        else
            write_text_row(stream, sheet, &sheet->rows[row], widths);
    }
    if (minor)
        fprintf(stream, "(and %d small %s, which --csv and --json show)\n", minor, minor == 1 ? "row" : "rows");
}

static double rounded(double number)
{
    return round(number * 1000) / 1000;
}

void sheet_write_csv(FILE *stream, const struct sheet *sheet, bool with_header)
{
    if (with_header) {
        fputs("event,unit", stream);
        for (int column = 0; sheet->columns[column].key; column++)
            fprintf(stream, ",%s", sheet->columns[column].key);
        fputc('\n', stream);
    }
    for (int row = 0; row < sheet->row_count; row++) {
        write_csv_text(stream, sheet->event);
        fputc(',', stream);
        write_csv_text(stream, sheet->unit);
        for (int column = 0; sheet->columns[column].key; column++) {
            const struct cell *cell = &sheet->rows[row].cells[column];

            fputc(',', stream);
            if (cell->text)
                write_csv_text(stream, cell->text);
            else if (!isnan(cell->number))
                fprintf(stream, "%.15g", rounded(cell->number));
        }
        fputc('\n', stream);
    }
}

static json_t *number_json(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 9e18 ? json_integer((json_int_t)number)
                                                          : json_real(rounded(number));
}

json_t *sheet_json(const struct sheet *sheet)
{
    json_t *rows = json_array();

    for (int row = 0; row < sheet->row_count; row++) {
        json_t *object = json_object();

        for (int column = 0; sheet->columns[column].key; column++) {
            const struct cell *cell = &sheet->rows[row].cells[column];

            json_put(object, sheet->columns[column].key,
                     cell->text                                 ? json_text(*cell->text ? cell->text : NULL)
                     : sheet->columns[column].type == CELL_FLAG ? json_boolean(cell->number != 0)
                                                                : number_json(cell->number));
        }
        json_array_append_new(rows, object);
    }
    return json_pack("{so so so so so}", "name", json_text(sheet->event), "unit", json_text(sheet->unit), "samples",
                     number_json(sheet->samples), "amount", number_json(sheet->weight), sheet->subject, rows);
}
