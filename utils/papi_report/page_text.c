/* A page for the terminal. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "utils/papi_report/page.h"

#define ELLIPSIS "..."

enum { GAP = 2, INDENT = 2, DEEPEST_INDENT = 16, WIDEST_COLUMN = 64, NARROWEST_COLUMN = 8 };

/* Gives the length of the longest start of text that is at most `room` wide, and sets *width to how wide that is. */
static size_t part_within(const char *text, size_t room, size_t *width)
{
    size_t length = 0;

    for (*width = 0; text[length];) {
        wchar_t character = 0;
        int bytes = text[length] & 0x80 ? mbtowc(&character, text + length, MB_CUR_MAX) : 1;
        int columns = character && wcwidth(character) >= 0 ? wcwidth(character) : (text[length] & 0xc0) != 0x80;

        if (*width + (size_t)columns > room)
            break;
        *width += (size_t)columns;
        length += bytes > 0 ? (size_t)bytes : 1;
    }
    return length;
}

static size_t width_of_text(const char *text)
{
    size_t width;

    part_within(text, SIZE_MAX, &width);
    return width;
}

/* Row 0 is the heading. Past a certain depth, a number takes the place of more blanks. */
static char *cell_text(const struct page *page, const struct table *table, size_t column, size_t row, size_t room)
{
    const char *cell = row == 0 ? table->columns[column].heading : table->columns[column].cells[row - 1].text;
    int depth = row > 0 && column == 0 ? page->rows.regions[row - 1]->depth : 0;
    int deepest = room / 2 / INDENT < DEEPEST_INDENT ? (int)(room / 2 / INDENT) : DEEPEST_INDENT;
    char *text = depth > deepest ? text_format("%*s[%d] %s", INDENT * deepest, "", depth + 1, cell)
                                 : text_format("%*s%s", INDENT * depth, "", cell);
    size_t width;

    if (width_of_text(text) > room)
        memcpy(text + part_within(text, room - strlen(ELLIPSIS), &width), ELLIPSIS, sizeof ELLIPSIS);
    return text;
}

/* How a table is laid out. Without a terminal nothing is cut, and a very long cell pushes its own row aside. */
struct layout {
    const struct page *page;
    const struct table *table;
    size_t *widths, *rooms;
    size_t fixed; /* the columns that every part of the table begins with */
};

static void measure(struct layout *layout, size_t column, size_t room)
{
    layout->rooms[column] = room < NARROWEST_COLUMN ? NARROWEST_COLUMN : room;
    layout->widths[column] = 0;
    for (size_t row = 0; row <= layout->page->rows.count; row++) {
        char *text = cell_text(layout->page, layout->table, column, row, layout->rooms[column]);
        size_t width = width_of_text(text);

        if (width > layout->widths[column] && (width <= WIDEST_COLUMN || row == 0 || room < SIZE_MAX / 4))
            layout->widths[column] = width;
        free(text);
    }
}

static void write_row(FILE *stream, const struct layout *layout, size_t row, size_t first, size_t end)
{
    int blanks = 0;

    for (size_t column = 0; column < end; column = column + 1 == layout->fixed ? first : column + 1) {
        char *text = cell_text(layout->page, layout->table, column, row, layout->rooms[column]);
        size_t width = width_of_text(text);
        int padding = width < layout->widths[column] ? (int)(layout->widths[column] - width) : 0;
        bool left = layout->table->columns[column].kind == COLUMN_TEXT;

        if (text[0])
            fprintf(stream, "%*s%s", blanks + (left ? 0 : padding), "", text);
        blanks = (text[0] ? 0 : blanks) + GAP + (left ? padding : 0);
        free(text);
    }
    fputc('\n', stream);
}

/* Breaks it at a blank where there is one. */
static void write_line(FILE *stream, const char *line, size_t room)
{
    size_t length, width;

    for (; line[length = part_within(line, room, &width)]; line += length + (line[length] == ' ')) {
        const char *blank = memrchr(line, ' ', length + 1);

        if (blank && blank > line)
            length = (size_t)(blank - line);
        fprintf(stream, "%.*s\n", (int)length, line);
    }
    fprintf(stream, "%s\n", line);
}

static void write_lines(FILE *stream, const json_t *lines, size_t room, const char *before)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        fputs(i == 0 ? before : "", stream);
        write_line(stream, line_at(lines, i), room);
    }
}

static void write_table(FILE *stream, const struct page *page, const struct table *table, size_t room)
{
    struct layout layout = {page, table, array_of(table->column_count, sizeof(size_t)),
                            array_of(table->column_count, sizeof(size_t)), page->rows.by_rank ? 2 : 1};
    size_t fixed_width = 0;

    for (size_t column = 0; column < table->column_count; column++) {
        measure(&layout, column, column == 0 ? room / 2 : room > fixed_width ? room - fixed_width : 0);
        fixed_width += column < layout.fixed ? layout.widths[column] + GAP : 0;
    }
    for (size_t first = layout.fixed, end; first < table->column_count; first = end) {
        size_t used = fixed_width + layout.widths[first];

        for (end = first + 1; end < table->column_count && (used += GAP + layout.widths[end]) <= room;)
            end++;
        fputc('\n', stream);
        if (first == layout.fixed && table->title[0])
            write_line(stream, table->title, room);
        for (size_t row = 0; row <= page->rows.count; row++)
            write_row(stream, &layout, row, first, end);
    }
    free(layout.widths);
    free(layout.rooms);
}

void page_write_text(FILE *stream, const struct page *page, size_t width)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    size_t room = width < NARROWEST_COLUMN ? NARROWEST_COLUMN : width;

    write_lines(stream, page->headings, room, "");
    for (size_t i = 0; i < page->table_count; i++) {
        write_table(stream, page, &page->tables[i], room);
        if (i == 0)
            write_lines(stream, page->verdicts, room, "\n");
    }
    write_lines(stream, page->notes, room, "\n");
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
