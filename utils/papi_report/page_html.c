/* A page for the browser, in one file. The tables are whole without the script, which draws the charts from them.
 * Users' text goes only into the content of elements and into JSON, never into the script. */
#include <stdlib.h>

#include "utils/papi_report/page.h"

extern const unsigned char embedded_page_css[], embedded_page_table_js[], embedded_page_charts_js[];

static void write_element(FILE *stream, const char *tag, const char *text)
{
    fprintf(stream, "<%s>", tag);
    write_markup_text(stream, text);
    fprintf(stream, "</%s>", tag);
}

static void write_list(FILE *stream, const char *class, const json_t *lines)
{
    if (json_array_size(lines) == 0)
        return;
    fprintf(stream, "<ul class=\"%s\">\n", class);
    for (size_t i = 0; i < json_array_size(lines); i++)
        write_element(stream, "li", line_at(lines, i));
    fputs("</ul>\n", stream);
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

static void write_table(FILE *stream, const struct page *page, const struct table *table)
{
    double *longest_bars = array_of(table->column_count, sizeof *longest_bars);

    fputs("<div class=\"scroll\"><table>\n<thead><tr>", stream);
    for (size_t i = 0; i < table->column_count; i++) {
        fprintf(stream, "<th class=\"%s\" scope=\"col\">", class_of(&table->columns[i]));
        write_element(stream, "button", table->columns[i].heading);
        fputs("</th>", stream);
        for (size_t row = 0; row < page->rows.count; row++)
            longest_bars[i] = fmax(longest_bars[i], table->columns[i].cells[row].value);
    }
    fputs("</tr></thead>\n<tbody>\n", stream);
    for (size_t row = 0; row < page->rows.count; row++) {
        int depth = page->rows.regions[row]->depth;

        fprintf(stream, "<tr data-depth=\"%d\" style=\"--depth:%d\">", depth, depth);
        for (size_t i = 0; i < table->column_count; i++)
            write_cell(stream, &table->columns[i], &table->columns[i].cells[row], longest_bars[i]);
        fputs("</tr>\n", stream);
    }
    fputs("</tbody>\n</table></div>\n", stream);
    free(longest_bars);
}

void page_write_html(FILE *stream, const struct page *page, const struct ceilings *ceilings)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n",
          stream);
    write_element(stream, "title", line_at(page->headings, 0));
    fprintf(stream, "\n<style>\n%s</style>\n</head>\n<body class=\"%s\">\n", (const char *)embedded_page_css,
            page->run ? "run" : "diff");
    for (size_t i = 0; i < json_array_size(page->headings); i++)
        write_element(stream, "h1", line_at(page->headings, i));
    write_list(stream, "notes", page->notes);
    write_list(stream, "verdicts", page->verdicts);
    fputs("\n<div id=\"charts\"></div>\n", stream);
    if (ceilings)
        write_roofline(stream, page, ceilings);
    fputs("<div id=\"tables\">\n", stream);
    for (size_t i = 0; i < page->table_count; i++) {
        fputs(i == 0 ? "<details open=\"\">" : "<details>", stream);
        write_element(stream, "summary", page->tables[i].title[0] ? page->tables[i].title : "Regions");
        write_table(stream, page, &page->tables[i]);
        fputs("</details>\n", stream);
    }
    fputs("</div>\n", stream);
    if (page->run && page->run->thread_count > 1) {
        fputs("<script type=\"application/json\" id=\"heat-data\">", stream);
        write_heat_data(stream, page);
        fputs("</script>\n", stream);
    }
    fprintf(stream, "<script>//<![CDATA[\n%s%s//]]></script>\n</body>\n</html>\n", (const char *)embedded_page_table_js,
            (const char *)embedded_page_charts_js);
}
