#include "utils/profile/html.h"

#include <stdlib.h>
#include <string.h>

#include "utils/common/escape.h"
#include "utils/profile/notes.h"

/* Shares below which a frame is not drawn, and a source file is not shown. */
#define NARROWEST_FRAME 0.0002
#define COLDEST_SOURCE 0.005
enum { CONTEXT_LINES = 4 };

extern const unsigned char embedded_profile_css[], embedded_profile_js[];

void html_element(FILE *stream, const char *tag, const char *text)
{
    fprintf(stream, "<%s>", tag);
    write_markup_text(stream, text);
    fprintf(stream, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void html_begin(FILE *stream, const char *title)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          stream);
    html_element(stream, "title", title);
    fprintf(stream, "<style>\n%s</style>\n<body>\n", (const char *)embedded_profile_css);
}

void html_end(FILE *stream)
{
    fprintf(stream, "<script>\n%s</script>\n</body>\n</html>\n", (const char *)embedded_profile_js);
}

void html_sheet(FILE *stream, const struct sheet *sheet)
{
    bool shown[MAX_COLUMNS] = {false};

    fprintf(stream, "<div class=\"sheet\"><table class=\"%s\"><thead><tr>", sheet->subject);
    for (int column = 0; column < sheet->column_count; column++) {
        shown[column] = column_is_shown(sheet, column);
        if (shown[column])
            html_element(stream, sheet->columns[column].type == CELL_TEXT ? "th class=\"text\"" : "th",
                         sheet->columns[column].title);
    }
    fputs("</tr></thead><tbody>\n", stream);
    for (int i = 0; i < sheet->row_count; i++) {
        const struct sheet_row *row = &sheet->rows[i];

        if (row->is_minor)
            continue;
        fprintf(stream, "<tr data-place=\"%u:%u\">", row->source, row->line);
        for (int column = 0; column < sheet->column_count; column++) {
            char *text = shown[column] ? cell_shown(sheet, row, column) : NULL;

            if (text)
                html_element(stream, sheet->columns[column].type == CELL_TEXT ? "td class=\"text\"" : "td", text);
            free(text);
        }
        fputs("</tr>\n", stream);
    }
    fputs("</tbody></table></div>\n", stream);
}

static void write_frame(FILE *stream, const struct view *view, const struct row *row, double left)
{
    const struct function *function = profile_part(view->profile, FUNCTION, row->function);
    const char *name = profile_function_name(view->profile, row->function);
    const char *object = basename(profile_text(view->profile, function->object));
    double width = 100 * row->total.weight / view->whole.weight;

    /* The object gives the hue, and the name the shade. */
    fprintf(stream, "<button style=\"left:%.4f%%;width:%.4f%%;--depth:%u;--hue:%u;--light:%u%%\" title=\"",
            100 * left / view->whole.weight, width, row->depth, hash_bytes(HASH_START, object, strlen(object)) % 360,
            70 + hash_bytes(HASH_START, name, strlen(name)) % 16);
    write_markup_text(stream, name);
    fprintf(stream, "%s&#10;", row->is_outlined ? "" : " (inlined)");
    write_markup_text(stream, object);
    fprintf(stream, "&#10;%.1f%% &#177;%.1f, %.0f samples\">", width, 100 * share_error(&row->total, &view->whole),
            row->total.samples);
    write_markup_text(stream, name);
    fputs("</button>\n", stream);
}

static void write_flame_graph(FILE *stream, const struct selection *selection)
{
    double next_left[MAX_STACK_DEPTH + 2] = {0};
    uint32_t rows = 0;
    struct view view;

    view_create(&view, VIEW_CALLS, selection);
    fputs("<h3>Flame graph</h3>\n<p class=\"tools\"><input type=\"search\" placeholder=\"Find a function\" "
          "aria-label=\"Find a function\"> <button>Show all</button> <output>Callers are above what they call. Click "
          "a frame to enlarge it.</output></p>\n<div class=\"flames\">\n",
          stream);
    for (uint32_t position = 0; position < view.rows.count && view.whole.weight > 0; position++) {
        const struct row *row = view_row(&view, position);
        double left = next_left[row->depth];

        next_left[row->depth + 1] = left;
        next_left[row->depth] += row->total.weight;
        if (row->total.weight < NARROWEST_FRAME * view.whole.weight)
            continue;
        write_frame(stream, &view, row, left);
        rows = row->depth < rows ? rows : row->depth + 1;
    }
    fprintf(stream, "<div style=\"--depth:%u\"></div></div>\n", rows);
    view_free(&view);
}

static char *read_if_same(const char *path, uint32_t expected, size_t *size)
{
    uint32_t hash;
    char *bytes = source_read(path, size, &hash);

    if (!bytes || hash == expected)
        return bytes;
    free(bytes);
    return NULL;
}

/* Only the very bytes that were there at the recording are shown. So no line is blamed wrongly, and somebody else's
 * profile cannot draw a private file into the page. */
static char *find_source(const char *path, uint32_t hash, const char *folder, size_t *size)
{
    char *bytes = read_if_same(path, hash, size);

    for (const char *tail = path; !bytes && folder && tail; tail = *tail ? strchr(tail + 1, '/') : NULL) {
        char *moved = formatted("%s/%s", folder, tail);

        bytes = read_if_same(moved, hash, size);
        free(moved);
    }
    return bytes;
}

struct heat {
    uint32_t source, line; /* line 0 stands for the whole file */
    double self, total;
};

static const struct heat *heat_at(const struct pool *heats, uint32_t source, uint32_t line)
{
    return pool_member(heats, pool_find(heats, &(struct heat){.source = source, .line = line}));
}

static bool is_near_samples(const struct pool *heats, uint32_t source, uint32_t line)
{
    for (uint32_t near = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1; near <= line + CONTEXT_LINES; near++)
        if (heat_at(heats, source, near)->total > 0)
            return true;
    return false;
}

static void write_share(FILE *stream, double share)
{
    if (share > 0)
        fprintf(stream, "<td>%.1f%%</td>", 100 * share);
    else
        fputs("<td></td>", stream);
}

static void write_listing(FILE *stream, const struct pool *heats, uint32_t source, char *text, const char *end)
{
    bool is_skipping = false;

    fputs("<table class=\"source\"><thead><tr><th>Self</th><th>Total</th><th>Line</th><th></th></tr></thead><tbody>\n",
          stream);
    for (uint32_t line = 1; text < end; line++) {
        char *newline = memchr(text, '\n', (size_t)(end - text));
        const struct heat *heat = heat_at(heats, source, line);

        if (is_near_samples(heats, source, line)) {
            text[strcspn(text, "\r\n")] = '\0';
            fprintf(stream, "<tr data-line=\"%u:%u\" style=\"--heat:%.3f\"%s>", source, line, heat->self,
                    is_skipping ? " class=\"after-gap\"" : "");
            write_share(stream, heat->self);
            write_share(stream, heat->total);
            fprintf(stream, "<td>%u</td>", line);
            html_element(stream, "td class=\"text\"", text);
            fputs("</tr>\n", stream);
        }
        is_skipping = !is_near_samples(heats, source, line);
        if (!newline)
            break;
        text = newline + 1;
    }
    fputs("</tbody></table>\n", stream);
}

static void write_source(FILE *stream, const struct profile *profile, const struct pool *heats, uint32_t number,
                         const char *folder)
{
    const struct source *source = profile_part(profile, SOURCE, number);
    const char *path = profile_text(profile, source->path);
    size_t size;
    char *text = find_source(path, source->hash, folder, &size);

    fprintf(stream, "<details%s>", text ? " open" : "");
    html_element(stream, "summary", path);
    if (text)
        write_listing(stream, heats, number, text, text + size);
    else
        html_element(stream, "p",
                     source->hash
                         ? "This file is missing, or has changed since the recording. --source FOLDER finds a copy."
                         : "papi_record could not read this file.");
    fputs("</details>\n", stream);
    free(text);
}

static void add_heat(struct pool *heats, uint32_t line, const struct row *row, double whole)
{
    uint32_t number = pool_add(heats, &(struct heat){.source = row->source, .line = line});
    struct heat *heat = pool_member(heats, number);

    /* Several functions can share a line, one of them inlined in the other, so their totals do not add up. */
    heat->self += row->self.weight / whole;
    heat->total = heat->total > row->total.weight / whole ? heat->total : row->total.weight / whole;
    heat->total = heat->total > heat->self ? heat->total : heat->self;
}

/* The files come in the order of their hottest lines. */
static void write_sources(FILE *stream, const struct view *lines, const char *folder)
{
    struct pool heats = pool_create(sizeof(struct heat), offsetof(struct heat, self));

    for (uint32_t position = 0; position < lines->rows.count && lines->whole.weight > 0; position++) {
        const struct row *row = view_row(lines, position);

        if (row->source && row->line) {
            add_heat(&heats, 0, row, lines->whole.weight);
            add_heat(&heats, row->line, row, lines->whole.weight);
        }
    }
    html_element(stream, "h3", "Source");
    if (heats.count == 0)
        html_element(stream, "p", "No sample has a line: compile with -g.");
    for (uint32_t number = 1; number <= heats.count; number++) {
        const struct heat *heat = pool_member(&heats, number);

        if (!heat->line && heat->total >= COLDEST_SOURCE)
            write_source(stream, lines->profile, &heats, heat->source, folder);
    }
    pool_free(&heats);
}

void html_event(FILE *stream, const struct selection *selection, const char *folder)
{
    static const char *const titles[] = {
        [VIEW_FUNCTIONS] = "Functions", [VIEW_LINES] = "Lines", [VIEW_REGIONS] = "Regions"};
    static const enum view_kind kinds[] = {VIEW_FUNCTIONS, VIEW_REGIONS, VIEW_LINES};

    fputs("<section>\n", stream);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        struct view view;
        struct sheet sheet;

        if (kinds[i] == VIEW_REGIONS && profile_count(selection->profile, REGION) == 0)
            continue;
        view_create(&view, kinds[i], selection);
        sheet_of_view(&sheet, &view, selection->event);
        if (kinds[i] == VIEW_FUNCTIONS) {
            html_element(stream, "h2", sheet.heading);
            write_flame_graph(stream, selection);
        }
        html_element(stream, "h3", titles[kinds[i]]);
        html_sheet(stream, &sheet);
        if (kinds[i] == VIEW_LINES)
            write_sources(stream, &view, folder);
        sheet_free(&sheet);
        view_free(&view);
    }
    fputs("</section>\n", stream);
}
