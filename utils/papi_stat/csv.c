/* The report as one table. Events and metrics, intervals and totals, and the rows of a split have the same columns. */
#include "utils/common/escape.h"
#include "utils/papi_stat/report.h"
#include "utils/papi_stat/words.h"

void csv_header(FILE *stream)
{
    fputs("event,count,unit,coverage,note,interval_end,runs,stddev,min,max,wall_time,user_time,system_time,"
          "kind,mean,per,id,within,name\n",
          stream);
}

static void write_start(FILE *stream, const char *name, const char *value, const char *unit)
{
    write_csv_text(stream, name);
    fprintf(stream, ",%s,", value);
    write_csv_text(stream, unit);
}

static void write_seconds(FILE *stream, const struct series *nsec)
{
    fputc(',', stream);
    if (nsec->size)
        fprintf(stream, "%.6Lf", nsec->mean / 1e9);
}

/* From interval_end to system_time. A metric has no figure. */
static void write_period(FILE *stream, const struct results *results, const struct sheet *sheet, enum period period,
                         const struct figure *figure)
{
    if (period == THIS_INTERVAL) {
        fprintf(stream, ",%.6f,,,,,,,", results->seconds);
        return;
    }
    fprintf(stream, ",,%d,", figure ? figure->runs->size : results_runs(results));
    if (figure && figure->runs->size > 1 && figure->has_count)
        fprintf(stream, "%.3f,%s,%s", series_deviation(figure->runs),
                plain_number(figure->runs->min, figure->type).text, plain_number(figure->runs->max, figure->type).text);
    else
        fputs(",,", stream);
    write_seconds(stream, &results->wall);
    if (sheet->row.split == SPLIT_NONE) {
        write_seconds(stream, &results->user);
        write_seconds(stream, &results->system);
    } else {
        fputs(",,", stream);
    }
}

static void write_end(FILE *stream, const struct row *row)
{
    if (row->split == SPLIT_NONE) {
        fputs(",,,,\n", stream);
        return;
    }
    fprintf(stream, ",%s,%d,", split_word(row->split), row->id);
    if (row->parent >= 0)
        fprintf(stream, "%d", row->parent);
    fputc(',', stream);
    write_csv_text(stream, row->name);
    fputc('\n', stream);
}

static void write_events(FILE *stream, const struct results *results, const struct sheet *sheet, enum period period)
{
    const struct selection *selection = results->selection;
    struct figure figure;

    for (int i = 0; i < selection->shown_count; i++) {
        if (!event_figure(results, sheet, selection->shown[i].event, period, &figure))
            continue;
        write_start(stream, selection->shown[i].name,
                    figure.has_count ? plain_number(figure.number, figure.type).text : "", figure.type->unit);
        fprintf(stream, ",%.6f,%s%s", coverage_for_print(figure.coverage, 1e-6), verdict_on(&figure),
                figure.took_turns ? ": try --passes" : "");
        write_period(stream, results, sheet, period, &figure);
        fprintf(stream, ",%s,", kind_name(figure.type->kind));
        if (figure.samples->size)
            fprintf(stream, "%.15g", (double)figure.samples->mean);
        write_end(stream, &sheet->row);
    }
}

static void write_metrics(FILE *stream, const struct results *results, const struct sheet *sheet, enum period period)
{
    const struct selection *selection = results->selection;

    for (int i = 0; i < selection->metric_count; i++) {
        const struct metric *metric = &selection->metrics[i];
        struct metric_result result = {.quality = QUALITY_NOT_COUNTED, .reason = metric->missing};
        bool is_left_out = metric->missing && period == MEAN_OF_RUNS && sheet->row.split == SPLIT_NONE;
        char value[32] = "";

        if (!is_left_out && !metric_figure(results, sheet, i, period, &result))
            continue;
        if (result.quality != QUALITY_NOT_COUNTED)
            snprintf(value, sizeof value, "%.12g", result.value);
        write_start(stream, metric->name, value, metric->unit);
        fputs(",,", stream);
        if (result.quality != QUALITY_EXACT)
            write_csv_text(stream, *value ? "estimate" : result.reason);
        write_period(stream, results, sheet, period, NULL);
        fputs(",metric,", stream);
        write_end(stream, &sheet->row);
    }
}

/* A script that names only events gets a row for each and no other. */
void csv_rows(const struct report *report, FILE *stream, enum period period)
{
    const struct results *results = report->results;

    for (int i = 0; i < results->sheet_count; i++) {
        write_events(stream, results, results->sheets[i], period);
        if (results->selection->metrics_were_asked_for)
            write_metrics(stream, results, results->sheets[i], period);
    }
}
