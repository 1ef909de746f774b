/* A page for the terminal. */
#include <stdlib.h>

#include "utils/papi_report/page.h"
#include "utils/papi_report/text.h"

enum { GAP = 2, INDENT = 2, DEEPEST_INDENT = 16, WIDEST_COLUMN = 64 };

static size_t characters_in(const char *text)
{
    size_t count = 0;

    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* Row 0 is the heading. Past a certain depth, a number takes the place of more blanks. */
static char *text_at(const struct table *table, size_t column, size_t row)
{
    const char *text = row == 0 ? table->columns[column].heading : table->columns[column].cells[row - 1].text;
    int depth = row > 0 && column == 0 ? table->depths[row - 1] : 0;

    if (depth > DEEPEST_INDENT)
        return text_format("%*s[%d] %s", INDENT * DEEPEST_INDENT, "", depth + 1, text);
    return text_format("%*s%s", INDENT * depth, "", text);
}

/* A longer cell pushes the rest of its own row aside. */
static size_t width_of(const struct table *table, size_t column)
{
    size_t width = 0;

    for (size_t row = 0; row <= table->row_count; row++) {
        char *text = text_at(table, column, row);
        size_t length = characters_in(text);

        if (length > width && (length <= WIDEST_COLUMN || row == 0))
            width = length;
        free(text);
    }
    return width;
}

static void write_row(FILE *stream, const struct table *table, const size_t *widths, size_t row, size_t first,
                      size_t end)
{
    int blanks = 0;

    for (size_t column = 0; column < end; column = column == 0 ? first : column + 1) {
        char *text = text_at(table, column, row);
        size_t length = characters_in(text);
        int padding = length < widths[column] ? (int)(widths[column] - length) : 0;
        bool left = table->columns[column].kind == COLUMN_TEXT;

        if (text[0])
            fprintf(stream, "%*s%s", blanks + (left ? 0 : padding), "", text);
        blanks = (text[0] ? 0 : blanks) + GAP + (left ? padding : 0);
        free(text);
    }
    fputc('\n', stream);
}

static void write_table(FILE *stream, const struct table *table, size_t width)
{
    size_t *widths = allocated(calloc(table->column_count, sizeof *widths));

    for (size_t column = 0; column < table->column_count; column++)
        widths[column] = width_of(table, column);
    for (size_t first = 1, end; first < table->column_count; first = end) {
        size_t used = widths[0] + GAP + widths[first];

        for (end = first + 1; end < table->column_count && (used += GAP + widths[end]) <= width;)
            end++;
        fputc('\n', stream);
        if (first == 1 && table->title[0])
            fprintf(stream, "%s\n", table->title);
        for (size_t row = 0; row <= table->row_count; row++)
            write_row(stream, table, widths, row, first, end);
    }
    free(widths);
}

static void write_lines(FILE *stream, const json_t *lines)
{
    for (size_t i = 0; i < json_array_size(lines); i++)
        fprintf(stream, "%s\n", json_string_value(json_array_get(lines, i)));
}

void page_write_text(FILE *stream, const struct page *page, size_t width)
{
    write_lines(stream, page->headings);
    for (size_t i = 0; i < page->table_count; i++)
        write_table(stream, &page->tables[i], width);
    if (json_array_size(page->notes) > 0)
        fputc('\n', stream);
    write_lines(stream, page->notes);
}
