#include "utils/papi_report/page.h"

#include <stdlib.h>
#include <string.h>

#include "metrics/metrics.h"
#include "utils/metrics/readable.h"

enum { MOST_VERDICTS = 8 };

/* The marks that a page has used, which its notes explain. */
enum { MARK_ESTIMATE = 1, MARK_BOUND = 2, MARK_SPREAD = 4 };

/* Each takes over the text that it is given, and makes it safe to show. */
static char *shown(char *text)
{
    char *visible = text_visible(text);

    free(text);
    return visible;
}

static struct cell cell_of(char *text, long double value)
{
    return (struct cell){shown(text), (double)value};
}

static struct cell count_cell(long double count)
{
    return cell_of(text_copy(readable_count((double)count).text), count);
}

/* To the last table. */
static struct cell *add_column(struct page *page, char *heading, enum column_kind kind)
{
    struct table *table = &page->tables[page->table_count - 1];
    struct cell *cells = array_of(page->rows.count, sizeof *cells);

    table->columns = with_room(table->columns, table->column_count, sizeof *table->columns);
    table->columns[table->column_count++] = (struct column){shown(heading), kind, cells};
    return cells;
}

static void add_table(struct page *page, char *title)
{
    const struct region *const *rows = page->rows.regions;
    struct cell *names, *ranks;

    page->tables = with_room(page->tables, page->table_count, sizeof *page->tables);
    page->tables[page->table_count++] = (struct table){shown(title), 0, NULL};
    names = add_column(page, text_copy("Region"), COLUMN_TEXT);
    ranks = page->rows.by_rank ? add_column(page, text_copy("Rank"), COLUMN_NUMBER) : NULL;
    for (size_t row = 0; row < page->rows.count; row++) {
        names[row] = cell_of(text_copy(rows[row]->name[0] ? rows[row]->name : "\"\""), NAN);
        if (ranks)
            ranks[row] = cell_of(text_format("%lld", rows[row]->rank), (long double)rows[row]->rank);
    }
}

static bool is_time(const struct quantity *quantity)
{
    return strcmp(quantity->units, "ns") == 0;
}

char *quantity_heading(const struct quantity *quantity)
{
    static const char *const times[][2] = {
        {"elapsed_time_nsec", "Time"}, {"real_time_nsec", "Thread time"}, {"exclusive_time_nsec", "Exclusive"}};

    if (quantity->metric)
        return text_copy(quantity->metric->label);
    for (size_t i = 0; quantity->role == ROLE_TIME && i < FIRST_EVENT; i++)
        if (strcmp(quantity->name, times[i][0]) == 0)
            return text_copy(times[i][1]);
    return text_format(quantity->units[0] && !is_time(quantity) ? "%s%s (%s)" : "%s%s", quantity->name,
                       quantity->role == ROLE_LEVEL ? "=instant" : "", quantity->units);
}

static struct cell amount_cell(const struct quantity *quantity, long double number, enum quality quality)
{
    const char *mark = isnan(number)                    ? ""
                       : quality == QUALITY_ESTIMATE    ? "~"
                       : quality == QUALITY_LOWER_BOUND ? ">"
                                                        : "";
    struct readable amount = quantity->metric    ? readable_metric((double)number, quantity->units)
                             : is_time(quantity) ? readable_time((double)number)
                                                 : readable_count((double)number);

    return cell_of(text_format("%s%s", mark, amount.text), number);
}

static struct cell total_cell(const struct quantity *quantity, const struct figure *figure, unsigned *marks)
{
    struct value total = figure->total;
    struct cell cell;
    char more[32];

    if (!is_counted(total) && !quantity->metric)
        return cell_of(text_copy("not counted"), NAN);
    cell = amount_cell(quantity, total.number, total.quality);
    *marks |= total.quality == QUALITY_ESTIMATE ? MARK_ESTIMATE : total.quality == QUALITY_LOWER_BOUND ? MARK_BOUND : 0;
    if (total.quality == QUALITY_ESTIMATE && !quantity->metric) { /* rounded so that it is neither 0% nor 100% */
        snprintf(more, sizeof more, "(%.2g%%)", fmin(100 * total.coverage, 99));
        text_append(&cell.text, " ", more);
    }
    if (figure->runs > 1 && total.number != 0) {
        snprintf(more, sizeof more, "+-%.1f%%", fmin(100 * figure->deviation / (double)fabsl(total.number), 9999));
        text_append(&cell.text, " ", more);
        *marks |= MARK_SPREAD;
    }
    return cell;
}

static bool has_column(const struct page *page, const struct run *run, size_t index)
{
    const struct quantity *quantity = &run->quantities[index];

    if (index == THREAD_TIME)
        return run->thread_count > 1;
    for (size_t row = 0; quantity->role == ROLE_MEAN && row < page->rows.count; row++) {
        const struct figure *mean = &page->rows.regions[row]->figures[index];

        if (is_counted(mean->total) && mean->total.number != mean[-1].total.number)
            return !quantity->is_term;
    }
    return quantity->counted && !quantity->is_term && quantity->role != ROLE_MEAN;
}

static void add_remarks(struct page *page)
{
    const struct region *const *rows = page->rows.regions;
    bool any_partial = false, any_faults = false;
    struct cell *cells;

    for (size_t row = 0; row < page->rows.count; row++) {
        any_partial |= rows[row]->partial;
        any_faults |= json_object_size(rows[row]->faults) > 0;
    }
    cells = any_partial ? add_column(page, text_copy("Counts"), COLUMN_TEXT) : NULL;
    for (size_t row = 0; cells && row < page->rows.count; row++)
        cells[row] = cell_of(text_copy(rows[row]->partial ? "partial" : ""), NAN);
    cells = any_faults ? add_column(page, text_copy("Faults"), COLUMN_TEXT) : NULL;
    for (size_t row = 0; cells && row < page->rows.count; row++)
        cells[row] = cell_of(region_faults(rows[row]), NAN);
}

static void add_overview(struct page *page, const struct run *run, unsigned *marks)
{
    const struct region *const *rows = page->rows.regions;
    struct cell *cells;

    add_table(page, text_copy(run->thread_count > 1 ? "Sums over the threads that called each region; Time is that of "
                                                      "the slowest"
                                                    : ""));
    cells = add_column(page, text_copy("Calls"), COLUMN_NUMBER);
    for (size_t row = 0; row < page->rows.count; row++)
        cells[row] = count_cell(rows[row]->calls);
    for (size_t i = 0; i < run->quantity_count; i++) {
        const struct quantity *quantity = &run->quantities[i];

        if (!has_column(page, run, i))
            continue;
        cells = add_column(page, quantity_heading(quantity), quantity->metric ? COLUMN_NUMBER : COLUMN_BAR);
        for (size_t row = 0; row < page->rows.count; row++)
            cells[row] = total_cell(quantity, &rows[row]->figures[i], marks);
        cells = i == THREAD_TIME ? add_column(page, text_copy("Threads"), COLUMN_NUMBER) : NULL;
        for (size_t row = 0; cells && row < page->rows.count; row++)
            cells[row] = count_cell(rows[row]->share_count);
    }
    add_remarks(page);
}

static struct cell percent_cell(const char *plus, double percent)
{
    if (isnan(percent))
        return cell_of(text_copy("-"), NAN);
    if (isinf(percent))
        return cell_of(text_copy("from 0"), percent);
    return cell_of(text_format("%s%s", percent > 0 ? plus : "", readable_metric(percent, "%").text), percent);
}

static void add_spread(struct page *page, const struct run *run, size_t index)
{
    const struct quantity *quantity = &run->quantities[index];
    struct cell *threads, *least, *median, *greatest, *imbalance, *place;
    char *heading = quantity_heading(quantity);

    add_table(page, text_format("%s in each thread", heading));
    threads = add_column(page, text_copy("Threads"), COLUMN_NUMBER);
    least = add_column(page, text_copy("Minimum"), COLUMN_NUMBER);
    median = add_column(page, text_copy("Median"), COLUMN_NUMBER);
    greatest = add_column(page, text_copy("Maximum"), COLUMN_BAR);
    imbalance = add_column(page, text_copy("Imbalance"), COLUMN_BAR);
    place = add_column(page, text_copy(index < FIRST_EVENT ? "Slowest" : "Highest"), COLUMN_TEXT);
    for (size_t row = 0; row < page->rows.count; row++) {
        const struct region *region = page->rows.regions[row];
        const struct figure *figure = &region->figures[index];

        threads[row] = count_cell(region->share_count);
        least[row] = amount_cell(quantity, figure->least, figure->worst_share);
        median[row] = amount_cell(quantity, figure->median, figure->worst_share);
        greatest[row] = amount_cell(quantity, figure->greatest, figure->worst_share);
        imbalance[row] = percent_cell("", region->share_count > 1 ? figure->imbalance : NAN);
        place[row] = cell_of(isnan(figure->imbalance) ? text_copy("-") : place_name(figure->greatest_at), NAN);
    }
    free(heading);
}

static bool has_spread(const struct page *page, const struct run *run, struct choice choice, size_t index)
{
    const struct quantity *quantity = &run->quantities[index];

    if (run->thread_count <= (page->rows.by_rank ? json_object_size(run->ranks) : 1) || !quantity->counted ||
        quantity->metric)
        return false;
    if (choice.count > 0)
        return is_chosen(choice, run, index);
    return index == ELAPSED_TIME || (is_event(quantity) && !quantity->is_term);
}

/* For the regions that take the most time themselves. */
static void add_verdicts(struct page *page)
{
    bool *said = array_of(page->rows.count, sizeof *said);

    for (int count = 0; count < MOST_VERDICTS; count++) {
        const struct region *best = NULL;
        size_t best_row = 0;
        char *path;

        for (size_t row = 0; row < page->rows.count; row++) {
            const struct region *region = page->rows.regions[row];

            if (region->verdict && !said[row] &&
                (!best || region->figures[EXCLUSIVE_TIME].total.number > best->figures[EXCLUSIVE_TIME].total.number)) {
                best = region;
                best_row = row;
            }
        }
        if (!best)
            break;
        said[best_row] = true;
        path = region_path(best);
        add_line(page->verdicts,
                 shown(page->rows.by_rank ? text_format("%s, rank %lld: %s", path, best->rank, best->verdict)
                                          : text_format("%s: %s", path, best->verdict)));
        free(path);
    }
    free(said);
}

static void explain_marks(struct page *page, unsigned marks)
{
    if (marks & MARK_ESTIMATE)
        add_line(page->notes,
                 text_copy("~ marks an estimate; in brackets is the share of the time in which the event was counted"));
    if (marks & MARK_BOUND)
        add_line(page->notes, text_copy("> marks a lower bound: some of the count is missing"));
    if (marks & MARK_SPREAD)
        add_line(page->notes, text_copy("+- follows a mean of runs, with their standard deviation"));
}

static void add_heading_and_notes(struct page *page, const struct run *run, const char *label)
{
    char *title = run_title(run);

    add_line(page->headings, shown(text_format("%s%s", label, title)));
    for (size_t i = 0; i < json_array_size(run->notes); i++)
        add_line(page->notes, shown(text_format("%s%s", label, line_at(run->notes, i))));
    free(title);
}

void page_of_run(struct page *page, const struct run *run, struct choice choice)
{
    unsigned marks = 0;

    *page = (struct page){json_array(), json_array(), json_array(), rows_of(run), NULL, 0, run};
    add_overview(page, run, &marks);
    for (size_t i = 0; i < run->quantity_count; i++)
        if (has_spread(page, run, choice, i))
            add_spread(page, run, i);
    add_verdicts(page);
    explain_marks(page, marks);
    add_heading_and_notes(page, run, "");
}

static void add_comparison(struct page *page, const struct diff *diff, const struct quantity_pair *quantity,
                           unsigned *marks)
{
    struct cell *totals[SIDES], *changes;
    size_t row = 0;

    add_table(page, quantity_heading(quantity->quantity));
    totals[BEFORE] = add_column(page, text_copy("A"), COLUMN_BAR);
    totals[AFTER] = add_column(page, text_copy("B"), COLUMN_BAR);
    changes = add_column(page, text_copy("Change"), COLUMN_NUMBER);
    for (const struct region_pair *pair = diff->regions; pair < diff->regions + diff->region_count; pair++) {
        struct change change = pair_change(pair, quantity);

        if (!pair_is_shown(pair))
            continue;
        for (int side = 0; side < SIDES; side++)
            totals[side][row] = pair->side[side] ? total_cell(quantity->quantity, &change.side[side], marks)
                                                 : cell_of(text_copy("absent"), NAN);
        changes[row++] = percent_cell("+", change.percent);
    }
}

static void note_marked_regions(struct page *page, const struct run *run, const char *label)
{
    for (const struct region *region = run->regions[0]; (region = region_after(region));) {
        char *faults = region_faults(region);

        if (faults[0])
            add_line(page->notes, shown(text_format("%sFault in '%s': %s", label, region->name, faults)));
        if (region->partial)
            add_line(page->notes, shown(text_format("%s'%s' is partial", label, region->name)));
        free(faults);
    }
}

void page_of_diff(struct page *page, const struct diff *diff)
{
    static const char *const labels[SIDES] = {"A: ", "B: "};
    bool has_threads = diff->runs[BEFORE]->thread_count > 1 || diff->runs[AFTER]->thread_count > 1;
    char *difference = runs_differ(diff->runs[BEFORE], diff->runs[AFTER]);
    unsigned marks = 0;

    *page = (struct page){.headings = json_array(), .verdicts = json_array(), .notes = json_array()};
    page->rows.regions = array_of(diff->region_count, sizeof(struct region *));
    for (size_t i = 0; i < diff->region_count; i++)
        if (pair_is_shown(&diff->regions[i]))
            page->rows.regions[page->rows.count++] = pair_region(&diff->regions[i]);
    for (size_t i = 0; i < diff->quantity_count; i++)
        if (has_threads || i == 0 || diff->quantities[i].index[BEFORE] != THREAD_TIME)
            add_comparison(page, diff, &diff->quantities[i], &marks);
    explain_marks(page, marks);
    if (difference)
        add_line(page->notes, shown(text_format("The runs are not alike: %s", difference)));
    free(difference);
    for (int side = 0; side < SIDES; side++) {
        add_heading_and_notes(page, diff->runs[side], labels[side]);
        note_marked_regions(page, diff->runs[side], labels[side]);
    }
}

void page_free(struct page *page)
{
    for (size_t i = 0; i < page->table_count; i++) {
        struct table *table = &page->tables[i];

        for (struct column *column = table->columns; column < table->columns + table->column_count; column++) {
            for (size_t row = 0; row < page->rows.count; row++)
                free(column->cells[row].text);
            free(column->cells);
            free(column->heading);
        }
        free(table->columns);
        free(table->title);
    }
    free(page->tables);
    free(page->rows.regions);
    json_decref(page->headings);
    json_decref(page->verdicts);
    json_decref(page->notes);
}
