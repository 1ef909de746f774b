/* The report for people. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/escape.h"
#include "utils/papi_stat/notes.h"
#include "utils/papi_stat/report.h"
#include "utils/papi_stat/words.h"

enum { COUNT_WIDTH = 19, WIDEST_NAME = 48, LABEL_SIZE = 128 };

struct table {
    const struct results *results;
    FILE *stream;
    enum period period;
    int row_width, name_width, unit_width;
};

static int wider(int width, const char *text)
{
    size_t length = strlen(text);

    return length > (size_t)width && length <= WIDEST_NAME ? (int)length : width;
}

static const char *label_of(const struct row *row)
{
    static char label[LABEL_SIZE];

    if (row->split == SPLIT_NONE)
        return "total";
    if (row->split == SPLIT_KIND)
        return row->name;
    if (row->split == SPLIT_THREAD || row->split == SPLIT_PROCESS)
        snprintf(label, sizeof label, "%d %s", row->id, row->name);
    else
        snprintf(label, sizeof label, "%s %d", split_word(row->split), row->id);
    return label;
}

static struct table table_for(const struct results *results, FILE *stream, enum period period)
{
    const struct selection *selection = results->selection;
    struct table table = {results, stream, period, 0, (int)strlen("FP instruction rate"), (int)strlen("Unit")};

    for (int i = 0; i < selection->shown_count; i++) {
        if (selection->shown[i].event == LEFT_OUT)
            continue;
        table.name_width = wider(table.name_width, selection->shown[i].name);
        table.unit_width = wider(table.unit_width, selection->plan.events[selection->shown[i].event].type.unit);
    }
    for (int i = 0; i < selection->metric_count; i++)
        table.name_width = wider(table.name_width, selection->metrics[i].label);
    for (int i = 0; i < results->sheet_count && results->sheet_count > 1; i++)
        table.row_width = wider(table.row_width, label_of(&results->sheets[i]->row));
    return table;
}

static void print_column(FILE *stream, const char *text, int width)
{
    char *visible = text_visible(text);

    fprintf(stream, "  %-*s", width, visible);
    free(visible);
}

static void begin_line(const struct table *table, const struct sheet *sheet, const char *name, const char *value)
{
    if (table->period == THIS_INTERVAL)
        fprintf(table->stream, "%10.3f s", table->results->seconds);
    if (table->row_width)
        print_column(table->stream, sheet ? label_of(&sheet->row) : "", table->row_width);
    print_column(table->stream, name, table->name_width);
    fprintf(table->stream, "  %*s", COUNT_WIDTH, value);
}

static void print_spread(FILE *stream, const struct series *series)
{
    if (series->size > 1)
        fprintf(stream, "  +- %6.2f%%",
                series->mean != 0 ? 100 * series_deviation(series) / fabs((double)series->mean) : 0);
}

static struct readable readable_number(long double number, bool is_whole)
{
    if (fabsl(number) >= 0x1p63L || (!is_whole && fabsl(number) < 1000))
        return readable_metric((double)number, "");
    return readable_exact(llroundl(number));
}

static void print_event(const struct table *table, const struct sheet *sheet, const char *name,
                        const struct figure *figure)
{
    FILE *stream = table->stream;
    bool is_whole = figure->type->number != PAPI_DATATYPE_FP64 &&
                    (figure->runs->min == figure->runs->max || fabsl(figure->number) >= 100);
    struct readable count = readable_number(figure->number, is_whole);

    begin_line(table, sheet, name, figure->has_count ? count.text : verdict_on(figure));
    if (figure->coverage > 0)
        print_column(stream, figure->type->unit, table->unit_width);
    if (figure->coverage >= 1)
        fprintf(stream, "  %8s", "100%");
    else if (figure->coverage > 0)
        fprintf(stream, "  %7.2f%%", 100 * coverage_for_print(figure->coverage, 1e-4));
    if (figure->has_count)
        print_spread(stream, figure->runs);
    if (figure->has_count && figure->quality != QUALITY_EXACT)
        fprintf(stream, "  %s", verdict_on(figure));
    if (figure->samples->min < figure->samples->max)
        fprintf(stream, "  at the end; mean %s", readable_number(figure->samples->mean, false).text);
    fputc('\n', stream);
}

static void print_sheet(const struct table *table, const struct sheet *sheet)
{
    const struct selection *selection = table->results->selection;
    bool needs_gap = table->period != THIS_INTERVAL && sheet->row.split == SPLIT_NONE;
    struct metric_result result;
    struct figure figure;

    for (int i = 0; i < selection->shown_count; i++)
        if (event_figure(table->results, sheet, selection->shown[i].event, table->period, &figure))
            print_event(table, sheet, selection->shown[i].name, &figure);
    for (int i = 0; i < selection->metric_count; i++) {
        const struct metric *metric = &selection->metrics[i];

        if (!metric_figure(table->results, sheet, i, table->period, &result) || result.quality == QUALITY_NOT_COUNTED)
            continue;
        fputs(needs_gap ? "\n" : "", table->stream);
        needs_gap = false;
        char *value = text_visible(readable_metric(result.value, metric->unit).text);
        begin_line(table, sheet, metric->label, value);
        free(value);
        fputs(result.quality == QUALITY_EXACT ? "\n" : "  estimate\n", table->stream);
    }
}

static bool is_idle(const struct results *results, const struct sheet *sheet)
{
    for (int i = 0; i < results->selection->plan.counter_count; i++)
        if (sheet->tallies[i].interval.count || reading_quality(sheet->tallies[i].interval) != QUALITY_EXACT)
            return false;
    return true;
}

void text_interval(const struct report *report, FILE *stream)
{
    const struct results *results = report->results;
    struct table table = table_for(results, stream, THIS_INTERVAL);

    for (int i = 1; i < results->sheet_count; i++)
        if (!report->target->task_count || !is_idle(results, results->sheets[i]))
            print_sheet(&table, results->sheets[i]);
    print_sheet(&table, results->sheets[0]);
}

static void print_time(const struct table *table, const char *label, const struct series *nsec)
{
    if (!nsec->size)
        return;
    begin_line(table, NULL, label, readable_time((double)nsec->mean).text);
    if (nsec->size > 1)
        fprintf(table->stream, "  %*s  %8s", table->unit_width, "", "");
    print_spread(table->stream, nsec);
    fputc('\n', table->stream);
}

static void print_title(FILE *stream, const struct report *report)
{
    const struct selection *selection = report->results->selection;
    const char *domain = domain_word(selection->domain);

    fputs("\nCounts for ", stream);
    write_visible(stream, report->target->label);
    fprintf(stream, "%s (%s mode", report->target->had_children ? " with descendants" : "",
            strcmp(domain, "all") ? domain : "user and kernel");
    if (report->launch.ranks != 1)
        fprintf(stream, ", rank %d on %s", report->launch.rank, report->launch.host);
    if (selection->plan.passes > 1)
        fprintf(stream, ", %d passes", selection->plan.passes);
    if (results_runs(report->results) > 1)
        fprintf(stream, ", mean of %d runs", results_runs(report->results));
    fputs(")\n\n", stream);
}

static void print_sentence(FILE *stream, const char *before, const char *sentence)
{
    fputs(before, stream);
    write_visible(stream, sentence);
    fputc('\n', stream);
}

void text_summary(const struct report *report, FILE *stream)
{
    const struct results *results = report->results;
    struct table table = table_for(results, stream, MEAN_OF_RUNS);
    const char *verdict = topdown_sentence(results, MEAN_OF_RUNS);

    print_title(stream, report);
    begin_line(&table, NULL, "Event", "Count");
    fprintf(stream, "  %-*s  Coverage%s\n", table.unit_width, "Unit", results_runs(results) > 1 ? "      Spread" : "");
    for (int i = 1; i < results->sheet_count; i++)
        print_sheet(&table, results->sheets[i]);
    fputs(results->sheet_count > 1 ? "\n" : "", stream);
    print_sheet(&table, results->sheets[0]);
    if (verdict)
        print_sentence(stream, "\n", verdict);
    fputc('\n', stream);
    print_time(&table, "Wall time", &results->wall);
    print_time(&table, "User time", &results->user);
    print_time(&table, "System time", &results->system);
    for (int i = 0; note_at(i); i++)
        print_sentence(stream, i ? "" : "\n", note_at(i));
}
