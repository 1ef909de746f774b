/* A page for the browser, in one file. Users' text goes only into the content of elements, never into the script. */
#include <math.h>
#include <stdlib.h>

#include "utils/common/escape.h"
#include "utils/papi_report/page.h"

extern const unsigned char embedded_page_css[], embedded_page_js[];

static void write_element(FILE *stream, const char *tag, const char *text)
{
    fprintf(stream, "<%s>", tag);
    write_markup_text(stream, text);
    fprintf(stream, "</%s>", tag);
}

static void write_lines(FILE *stream, const char *tag, const json_t *lines)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        write_element(stream, tag, json_string_value(json_array_get(lines, i)));
        fputc('\n', stream);
    }
}

static const char *class_of(const struct column *column)
{
    return column->kind == COLUMN_TEXT ? "text" : column->kind == COLUMN_BAR ? "bar" : "number";
}

static void write_cell(FILE *stream, const struct column *column, const struct cell *cell, double longest_bar)
{
    fprintf(stream, "<td class=\"%s\"", class_of(column));
    if (!isnan(cell->value))
        fprintf(stream, " data-value=\"%.17g\"", fmax(fmin(cell->value, 1e300), -1e300));
    if (column->kind == COLUMN_BAR && cell->value > 0)
        fprintf(stream, " style=\"--bar:%.1f%%\"", 100 * cell->value / longest_bar);
    fputc('>', stream);
    write_markup_text(stream, cell->text);
    fputs("</td>", stream);
}

static void write_table(FILE *stream, const struct table *table)
{
    double *longest_bars = allocated(calloc(table->column_count, sizeof *longest_bars));

    if (table->title[0])
        write_element(stream, "h2", table->title);
    fputs("\n<table>\n<thead><tr>", stream);
    for (size_t i = 0; i < table->column_count; i++) {
        fprintf(stream, "<th class=\"%s\" scope=\"col\">", class_of(&table->columns[i]));
        write_element(stream, "button", table->columns[i].heading);
        fputs("</th>", stream);
        for (size_t row = 0; row < table->row_count; row++)
            longest_bars[i] = fmax(longest_bars[i], table->columns[i].cells[row].value);
    }
    fputs("</tr></thead>\n<tbody>\n", stream);
    for (size_t row = 0; row < table->row_count; row++) {
        fprintf(stream, "<tr data-depth=\"%d\" style=\"--depth:%d\">", table->depths[row], table->depths[row]);
        for (size_t i = 0; i < table->column_count; i++)
            write_cell(stream, &table->columns[i], &table->columns[i].cells[row], longest_bars[i]);
        fputs("</tr>\n", stream);
    }
    fputs("</tbody>\n</table>\n", stream);
    free(longest_bars);
}

void page_write_html(FILE *stream, const struct page *page)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n",
          stream);
    write_element(stream, "title", json_string_value(json_array_get(page->headings, 0)));
    fprintf(stream, "\n<style>\n%s</style>\n</head>\n<body>\n", (const char *)embedded_page_css);
    write_lines(stream, "h1", page->headings);
    if (json_array_size(page->notes) > 0) {
        fputs("<ul class=\"notes\">\n", stream);
        write_lines(stream, "li", page->notes);
        fputs("</ul>\n", stream);
    }
    for (size_t i = 0; i < page->table_count; i++)
        write_table(stream, &page->tables[i]);
    fprintf(stream, "<script>//<![CDATA[\n%s//]]></script>\n</body>\n</html>\n", (const char *)embedded_page_js);
}
