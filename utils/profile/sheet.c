/* Making sheets: of one view, and of the difference between two. */
#include "utils/profile/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "utils/profile/notes.h"

/* The shares below which people are spared a row. */
#define MINOR_SHARE 0.001
#define MINOR_BRANCH 0.005

/* Both kinds of sheet end with the columns that say what a row is about. */
enum { LABEL_COLUMNS = 10 };
/* clang-format off */
#define LABELS \
    {"depth", NULL, CELL_WHOLE}, {"region", NULL, CELL_TEXT}, {"function", NULL, CELL_TEXT}, \
    {"inlined", NULL, CELL_FLAG}, {"object", NULL, CELL_TEXT}, {"file", NULL, CELL_TEXT}, {"line", NULL, CELL_WHOLE}, \
    {NULL, "Object", CELL_TEXT}, {NULL, "Line", CELL_TEXT}, {NULL, "Name", CELL_TEXT}
/* clang-format on */

static const struct column view_columns[] = {
    {"self_percent", "Self", CELL_PERCENT},
    {"self_error", "Error", CELL_ERROR},
    {"total_percent", "Total", CELL_PERCENT},
    {"total_error", "Error", CELL_ERROR},
    {"self_samples", "Samples", CELL_WHOLE},
    {"total_samples", NULL, CELL_WHOLE},
    {"self", NULL, CELL_AMOUNT},
    {"total", NULL, CELL_AMOUNT},
    LABELS,
};

static const struct column difference_columns[] = {
    {"change", "Change", CELL_CHANGE},
    {"change_error", "Error", CELL_ERROR},
    {"before", "A", CELL_AMOUNT},
    {"before_percent", "Share", CELL_PERCENT},
    {"after", "B", CELL_AMOUNT},
    {"after_percent", "Share", CELL_PERCENT},
    LABELS,
};

static void start_sheet(struct sheet *sheet, const struct view *view, uint32_t event)
{
    static const char *const subjects[] = {"functions", "lines", "regions", "callers"};
    const struct sampled_event *about = profile_part(view->profile, EVENT, event);

    *sheet = (struct sheet){.subject = subjects[view->kind],
                            .event = profile_text(view->profile, about->name),
                            .unit = profile_text(view->profile, about->unit),
                            .samples = view->whole.samples,
                            .weight = view->whole.weight};
}

static struct sheet_row *add_row(struct sheet *sheet, const double *numbers)
{
    sheet->rows = allocated(array_with_room(sheet->rows, sheet->row_count, sizeof *sheet->rows));

    struct sheet_row *row = &sheet->rows[sheet->row_count++];

    *row = (struct sheet_row){0};
    for (int i = 0; i < sheet->column_count - LABEL_COLUMNS; i++)
        row->cells[i].number = numbers[i];
    return row;
}

static const char *file_of(const struct profile *profile, const struct row *row)
{
    return profile_text(profile, ((const struct source *)profile_part(profile, SOURCE, row->source))->path);
}

static char *label_of(const struct view *view, const struct row *row, bool is_nested)
{
    const struct profile *profile = view->profile;
    const struct region *region = profile_part(profile, REGION, row->region);
    int indent = is_nested ? 2 * (int)(row->depth < 32 ? row->depth : 32) : 0;

    if (row->function || view->kind != VIEW_REGIONS)
        return formatted("%*s%s%s", indent, "", profile_function_name(profile, row->function),
                         row->is_outlined ? "" : " (inlined)");
    if (!row->region)
        return formatted("outside regions");

    char *path = profile_region_path(profile, row->region);
    char *label = formatted("%*sregion %s", indent, "", is_nested ? profile_text(profile, region->name) : path);

    free(path);
    return label;
}

static void fill_labels(struct sheet *sheet, const struct view *view, const struct row *row, bool is_nested)
{
    const struct profile *profile = view->profile;
    const struct function *function = profile_part(profile, FUNCTION, row->function);
    const char *object = profile_text(profile, function->object), *file = file_of(profile, row);
    const struct cell labels[LABEL_COLUMNS] = {
        {.number = is_nested ? row->depth : 0},
        {.text = profile_region_path(profile, row->region)},
        {.text = formatted("%s", profile_function_name(profile, row->function))},
        {.number = !row->is_outlined},
        {.text = formatted("%s", object)},
        {.text = formatted("%s", file)},
        {.number = row->line ? (double)row->line : NAN},
        {.text = formatted("%s", basename(object))},
        {.text = row->line ? formatted("%s:%u", basename(file), row->line) : formatted("%s", basename(file))},
        {.text = label_of(view, row, is_nested)},
    };

    memcpy(&sheet->rows[sheet->row_count - 1].cells[sheet->column_count - LABEL_COLUMNS], labels, sizeof labels);
}

static double percent(const struct tally *part, const struct view *view)
{
    return view->whole.weight > 0 ? 100 * part->weight / view->whole.weight : NAN;
}

/* A flat list shows what has a share of its own, and the callers that carry most. */
static bool is_minor(const struct view *view, const struct row *row)
{
    double whole = view->whole.weight;

    if (view->kind == VIEW_CALLERS)
        return row->total.weight < MINOR_BRANCH * view_row(view, 0)->total.weight;
    if (view->kind == VIEW_REGIONS && !row->function)
        return false;
    if (view->kind == VIEW_REGIONS)
        return row->self.weight < 2 * MINOR_SHARE * whole ||
               row->self.weight < 0.02 * ((const struct row *)pool_member(&view->rows, row->parent))->self.weight;
    return row->self.weight < MINOR_SHARE * whole && row->total.weight < 0.05 * whole;
}

void sheet_of_view(struct sheet *sheet, const struct view *view, uint32_t event)
{
    start_sheet(sheet, view, event);

    char *amount = amount_shown(sheet->weight, sheet->unit);

    sheet->heading = formatted("%s: %.0f samples, which stand for %s", sheet->event, sheet->samples, amount);
    free(amount);
    sheet->columns = view_columns;
    sheet->column_count = sizeof view_columns / sizeof *view_columns;
    for (uint32_t position = 0; position < view->rows.count; position++) {
        const struct row *row = view_row(view, position);
        struct sheet_row *added =
            add_row(sheet, (double[]){percent(&row->self, view), 100 * share_error(&row->self, &view->whole),
                                      percent(&row->total, view), 100 * share_error(&row->total, &view->whole),
                                      row->self.samples, row->total.samples, row->self.weight, row->total.weight});

        added->is_minor = is_minor(view, row);
        added->source = row->source;
        added->line = row->line;
        fill_labels(sheet, view, row, true);
    }
}

/* Rows are matched by name, since two builds need not have their programs and sources in the same places. */
struct pair {
    char *key;
    struct tally sides[2];
    const struct view *view;
    const struct row *row;
};

static void pair_rows(struct pool *pairs, const struct view *view, int side)
{
    for (uint32_t position = 0; position < view->rows.count; position++) {
        const struct row *row = view_row(view, position);

        if (row->self.samples == 0 || (view->kind == VIEW_REGIONS && row->function))
            continue;

        char *region = profile_region_path(view->profile, row->region);
        char *key = formatted("%s\n%s\n%s\n%u", region, profile_function_name(view->profile, row->function),
                              basename(file_of(view->profile, row)), row->line);
        uint32_t number = pool_add(pairs, key);
        struct pair *pair = pool_member(pairs, number);

        tally_add(&pair->sides[side], &row->self);
        pair->view = view;
        pair->row = row;
        free(key);
        free(region);
    }
}

/* Samples come by chance, so an amount varies as the sum of their squares; one more allows for those not seen. */
static double variance(const struct tally *part, const struct tally *whole)
{
    return part->squares + (whole->samples > 0 ? whole->squares / whole->samples : 0);
}

static int by_size_of_change(const void *first, const void *second)
{
    const struct cell *a = ((const struct sheet_row *)first)->cells, *b = ((const struct sheet_row *)second)->cells;
    enum { NAME = sizeof difference_columns / sizeof *difference_columns - 1 };
    int order = (fabs(a->number) < fabs(b->number)) - (fabs(a->number) > fabs(b->number));

    return order ? order : strcmp(a[NAME].text, b[NAME].text);
}

void sheet_of_difference(struct sheet *sheet, const struct view *before, const struct view *after, uint32_t event)
{
    struct pool pairs = pool_create(sizeof(struct pair), 0);

    start_sheet(sheet, before, event);

    char *old = amount_shown(before->whole.weight, sheet->unit), *new = amount_shown(after->whole.weight, sheet->unit);

    sheet->heading = formatted("%s: %s in A (%.0f samples), %s in B (%.0f samples)", sheet->event, old,
                               before->whole.samples, new, after->whole.samples);
    free(old);
    free(new);
    sheet->columns = difference_columns;
    sheet->column_count = sizeof difference_columns / sizeof *difference_columns;
    pair_rows(&pairs, before, 0);
    pair_rows(&pairs, after, 1);
    for (uint32_t number = 1; number <= pairs.count; number++) {
        const struct pair *pair = pool_member(&pairs, number);
        const struct tally *a = &pair->sides[0], *b = &pair->sides[1];
        double error = 1.96 * sqrt(variance(a, &before->whole) + variance(b, &after->whole));

        add_row(sheet,
                (double[]){b->weight - a->weight, error, a->weight, percent(a, before), b->weight, percent(b, after)})
            ->is_minor = fmax(a->weight, b->weight) < MINOR_SHARE * fmax(before->whole.weight, after->whole.weight);
        fill_labels(sheet, pair->view, pair->row, false);
    }
    if (sheet->rows)
        qsort(sheet->rows, (size_t)sheet->row_count, sizeof *sheet->rows, by_size_of_change);
    pool_free(&pairs);
}

void sheet_free(struct sheet *sheet)
{
    for (int row = 0; row < sheet->row_count; row++)
        for (int column = 0; column < sheet->column_count; column++)
            free(sheet->rows[row].cells[column].text);
    free(sheet->rows);
    free(sheet->heading);
}
