#include "utils/papi_report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/json.h"
#include "utils/metrics/readable.h"
#include "utils/papi_report/summary.h"
#include "utils/papi_report/text.h"

#define ESTIMATE_NOTE "~ marks an estimate; in brackets is the share of the time in which the event was counted"

/* Each takes over the text that it is given, and makes it safe to show. */
static char *shown(char *text)
{
    char *visible = text_visible(text);

    free(text);
    return visible;
}

static void add_line(json_t *lines, char *text)
{
    text = shown(text);
    json_array_append_new(lines, json_text(text));
    free(text);
}

static struct cell cell_of(char *text, long double value)
{
    return (struct cell){shown(text), (double)value};
}

static struct cell *add_column(struct table *table, const char *heading, enum column_kind kind)
{
    struct cell *cells = allocated(calloc(table->row_count + 1, sizeof *cells));

    table->columns = allocated(realloc(table->columns, (table->column_count + 1) * sizeof *table->columns));
    table->columns[table->column_count++] = (struct column){text_visible(heading), kind, cells};
    return cells;
}

/* The table stays where it is until the next is added. */
static struct table *add_table(struct page *page, char *title, const struct region *const *rows, size_t row_count)
{
    struct table *table;
    struct cell *names;

    page->tables = allocated(realloc(page->tables, (page->table_count + 1) * sizeof *page->tables));
    table = &page->tables[page->table_count++];
    *table = (struct table){shown(title), row_count, 0, allocated(calloc(row_count + 1, sizeof(int))), NULL};
    names = add_column(table, "Region", COLUMN_TEXT);
    for (size_t row = 0; row < row_count; row++) {
        names[row] = cell_of(text_copy(rows[row]->name[0] ? rows[row]->name : "\"\""), NAN);
        table->depths[row] = rows[row]->depth;
    }
    return table;
}

static bool is_time(const struct quantity *quantity)
{
    return strcmp(quantity->units, "ns") == 0;
}

static char *heading_of(const struct quantity *quantity)
{
    bool has_units = quantity->units[0] && !is_time(quantity);

    if (strcmp(quantity->name, "real_time_nsec") == 0)
        return text_copy("Time");
    if (strcmp(quantity->name, "exclusive_time_nsec") == 0)
        return text_copy("Exclusive");
    return text_format(has_units ? "%s%s (%s)" : "%s%s", quantity->name, quantity->instant ? "=instant" : "",
                       quantity->units);
}

static struct readable readable_amount(const struct quantity *quantity, long double value)
{
    return is_time(quantity) ? readable_time((double)value) : readable_count((double)value);
}

static struct cell total_cell(const struct quantity *quantity, long double total, double coverage)
{
    struct readable amount = readable_amount(quantity, total);

    if (isnan(total))
        return cell_of(text_copy("not counted"), NAN);
    if (coverage < 1) /* rounded so that it is neither 0% nor 100% */
        return cell_of(text_format("~%s (%.2g%%)", amount.text, fmin(100 * coverage, 99)), total);
    return cell_of(text_copy(amount.text), total);
}

static struct cell amount_cell(const struct quantity *quantity, long double value, bool estimate)
{
    return cell_of(text_format("%s%s", estimate && !isnan(value) ? "~" : "", readable_amount(quantity, value).text),
                   value);
}

static void add_totals(struct table *table, const struct run *run, const struct region *const *rows, size_t index,
                       const char *heading)
{
    struct cell *cells = add_column(table, heading, COLUMN_BAR);

    for (size_t row = 0; row < table->row_count; row++)
        cells[row] =
            total_cell(&run->quantities[index], rows[row]->figures[index].total, rows[row]->figures[index].coverage);
}

static void add_metric(struct table *table, const struct region *const *rows, const struct metric *metric)
{
    struct cell *cells = add_column(table, metric->label, COLUMN_NUMBER);

    for (size_t row = 0; row < table->row_count; row++) {
        bool estimate;
        double value = region_metric(rows[row], metric, &estimate);

        cells[row] = cell_of(
            text_format("%s%s", estimate && !isnan(value) ? "~" : "", readable_metric(value, metric->unit).text),
            value);
    }
}

static void add_faults(struct table *table, const struct region *const *rows)
{
    size_t row = 0;
    struct cell *cells;

    while (row < table->row_count && json_object_size(rows[row]->faults) == 0)
        row++;
    if (row == table->row_count)
        return;
    cells = add_column(table, "Faults", COLUMN_TEXT);
    for (row = 0; row < table->row_count; row++)
        cells[row] = cell_of(region_faults(rows[row]), NAN);
}

static void add_overview(struct page *page, const struct run *run, const struct region *const *rows)
{
    struct table *table =
        add_table(page, text_copy(run->thread_count > 1 ? "Sums over all threads" : ""), rows, run->region_count - 1);
    struct cell *calls = add_column(table, "Calls", COLUMN_NUMBER);

    for (size_t row = 0; row < table->row_count; row++)
        calls[row] = cell_of(text_copy(readable_count((double)rows[row]->calls).text), rows[row]->calls);
    for (size_t i = 0; i < run->quantity_count; i++) {
        char *heading = heading_of(&run->quantities[i]);

        if (run->quantities[i].counted)
            add_totals(table, run, rows, i, heading);
        free(heading);
    }
    for (int i = 0; i < run->metric_count; i++)
        add_metric(table, rows, &run->metrics[i]);
    add_faults(table, rows);
}

static char *place_name(const struct run *run, struct place place)
{
    char *name = NULL, part[48];

    snprintf(part, sizeof part, "rank %lld", place.rank);
    text_append(&name, "", part);
    snprintf(part, sizeof part, "pid %lld", place.pid);
    if (run->process_count > json_object_size(run->ranks))
        text_append(&name, " ", part);
    snprintf(part, sizeof part, "thread %lld", place.thread);
    if (run->thread_count > run->process_count)
        text_append(&name, " ", part);
    return name;
}

static struct cell percent_cell(const char *plus, double percent)
{
    if (isnan(percent))
        return cell_of(text_copy("-"), NAN);
    if (isinf(percent))
        return cell_of(text_copy("from 0"), percent);
    return cell_of(text_format("%s%s", percent > 0 ? plus : "", readable_metric(percent, "%").text), percent);
}

static void add_spread(struct page *page, const struct run *run, const struct region *const *rows, size_t index)
{
    const struct quantity *quantity = &run->quantities[index];
    char *heading = heading_of(quantity);
    struct table *table = add_table(page, text_format("%s in each thread", heading), rows, run->region_count - 1);
    struct cell *threads = add_column(table, "Threads", COLUMN_NUMBER);
    struct cell *least = add_column(table, "Minimum", COLUMN_NUMBER);
    struct cell *median = add_column(table, "Median", COLUMN_NUMBER);
    struct cell *greatest = add_column(table, "Maximum", COLUMN_BAR);
    struct cell *imbalance = add_column(table, "Imbalance", COLUMN_BAR);
    struct cell *place = add_column(table, index < FIRST_EVENT ? "Slowest" : "Highest", COLUMN_TEXT);

    for (size_t row = 0; row < table->row_count; row++) {
        const struct figure *figure = &rows[row]->figures[index];
        long long count = (long long)rows[row]->share_count;

        threads[row] = cell_of(text_copy(readable_exact(count).text), (long double)count);
        least[row] = amount_cell(quantity, figure->least, figure->coverage < 1);
        median[row] = amount_cell(quantity, figure->median, figure->coverage < 1);
        greatest[row] = amount_cell(quantity, figure->greatest, figure->coverage < 1);
        imbalance[row] = percent_cell("", count > 1 ? figure->imbalance : NAN);
        place[row] = cell_of(isnan(figure->imbalance) ? text_copy("-") : place_name(run, figure->greatest_at), NAN);
    }
    free(heading);
}

static bool has_estimates(const struct run *run)
{
    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        if (run->quantities[i].estimated)
            return true;
    return false;
}

static void add_heading_and_notes(struct page *page, const struct run *run, const char *label)
{
    char *title = run_title(run);

    add_line(page->headings, text_format("%s%s", label, title));
    for (size_t i = 0; i < json_array_size(run->notes); i++)
        add_line(page->notes, text_format("%s%s", label, json_string_value(json_array_get(run->notes, i))));
    free(title);
}

void page_of_run(struct page *page, const struct run *run, size_t spread_of)
{
    const struct region **rows = allocated(calloc(run->region_count, sizeof(const struct region *)));
    size_t count = 0;

    *page = (struct page){.headings = json_array(), .notes = json_array()};
    for (const struct region *region = run->regions[0]; (region = region_after(region));)
        rows[count++] = region;
    if (has_estimates(run))
        add_line(page->notes, text_copy(ESTIMATE_NOTE));
    add_heading_and_notes(page, run, "");
    add_overview(page, run, rows);
    for (size_t i = 0; run->thread_count > 1 && i < run->quantity_count; i++)
        if (run->quantities[i].counted && (spread_of == NO_QUANTITY ? i != EXCLUSIVE_TIME : i == spread_of))
            add_spread(page, run, rows, i);
    free(rows);
}

static void add_comparison(struct page *page, const struct diff *diff, const struct region *const *rows,
                           const struct quantity_pair *quantity)
{
    struct table *table = add_table(page, heading_of(quantity->quantity), rows, diff->region_count);
    struct cell *totals[SIDES], *changes;

    totals[BEFORE] = add_column(table, "A", COLUMN_BAR);
    totals[AFTER] = add_column(table, "B", COLUMN_BAR);
    changes = add_column(table, "Change", COLUMN_NUMBER);
    for (size_t row = 0; row < table->row_count; row++) {
        struct change change = pair_change(&diff->regions[row], quantity);

        for (int side = 0; side < SIDES; side++)
            totals[side][row] = diff->regions[row].side[side]
                                    ? total_cell(quantity->quantity, change.total[side], change.coverage[side])
                                    : cell_of(text_copy("absent"), NAN);
        changes[row] = percent_cell("+", change.percent);
    }
}

static void note_faulty_regions(struct page *page, const struct run *run, const char *label)
{
    for (const struct region *region = run->regions[0]; (region = region_after(region));) {
        char *faults = region_faults(region);

        if (faults[0])
            add_line(page->notes, text_format("%sFault in '%s': %s", label, region->name, faults));
        free(faults);
    }
}

void page_of_diff(struct page *page, const struct diff *diff)
{
    static const char *const labels[SIDES] = {"A: ", "B: "};
    const struct region **rows = allocated(calloc(diff->region_count + 1, sizeof(const struct region *)));

    *page = (struct page){.headings = json_array(), .notes = json_array()};
    for (size_t row = 0; row < diff->region_count; row++)
        rows[row] = pair_region(&diff->regions[row]);
    if (has_estimates(diff->runs[BEFORE]) || has_estimates(diff->runs[AFTER]))
        add_line(page->notes, text_copy(ESTIMATE_NOTE));
    for (int side = 0; side < SIDES; side++) {
        add_heading_and_notes(page, diff->runs[side], labels[side]);
        note_faulty_regions(page, diff->runs[side], labels[side]);
    }
    for (size_t i = 0; i < diff->quantity_count; i++)
        add_comparison(page, diff, rows, &diff->quantities[i]);
    free(rows);
}

void page_free(struct page *page)
{
    for (struct table *table = page->tables; table && table < page->tables + page->table_count; table++) {
        for (struct column *column = table->columns; column < table->columns + table->column_count; column++) {
            for (size_t row = 0; row < table->row_count; row++)
                free(column->cells[row].text);
            free(column->cells);
            free(column->heading);
        }
        free(table->columns);
        free(table->depths);
        free(table->title);
    }
    free(page->tables);
    json_decref(page->headings);
    json_decref(page->notes);
}
