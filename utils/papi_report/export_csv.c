/* Programs may pick a column by its place, so new ones go at the end of a row. */
#include <stdlib.h>

#include "utils/papi_report/export.h"
#include "utils/papi_report/raw.h"

/* Each field but a row's first begins with its comma. A number that does not exist is an empty field. */
static void write_number(FILE *stream, long double value)
{
    fputc(',', stream);
    if (isfinite(value))
        fprintf(stream, value == floorl(value) ? "%.0Lf" : "%.15Lg", value);
}

static void write_text(FILE *stream, const char *text)
{
    fputc(',', stream);
    write_csv_text(stream, text);
}

static void write_owned_text(FILE *stream, char *text)
{
    write_text(stream, text);
    free(text);
}

static void write_names(FILE *stream, const struct region *region)
{
    write_csv_text(stream, region->name);
    write_owned_text(stream, region_path(region));
}

static bool has_spread_columns(const struct run *run, size_t index)
{
    return index == THREAD_TIME || index == EXCLUSIVE_TIME || is_event(&run->quantities[index]);
}

static bool has_repeats(const struct run *run)
{
    return run->next || run->quantities[ELAPSED_TIME].repeats > 1;
}

static void write_headings(FILE *stream, const struct run *run, bool by_rank)
{
    static const char *const suffixes[] = {"",          " min",     " median", " max", " imbalance_percent",
                                           " max_rank", " coverage"};

    fputs("region,path,calls,threads", stream);
    for (size_t i = 0; i < run->quantity_count; i++)
        for (size_t k = 0; has_spread_columns(run, i) && k < sizeof suffixes / sizeof *suffixes - (i < FIRST_EVENT);
             k++)
            write_owned_text(stream, text_format("%s%s", run->quantities[i].name, suffixes[k]));
    for (size_t i = 0; i < run->quantity_count; i++)
        if (run->quantities[i].role == ROLE_METRIC)
            write_text(stream, run->quantities[i].name);
    fputs(",faults,elapsed_time_nsec,partial", stream);
    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        write_owned_text(
            stream, text_format(run->quantities[i].role == ROLE_MEAN ? "%s" : "%s quality", run->quantities[i].name));
    for (size_t i = 0; has_repeats(run) && i < run->quantity_count; i++) {
        if (i == ELAPSED_TIME || has_spread_columns(run, i)) {
            write_owned_text(stream, text_format("%s runs", run->quantities[i].name));
            write_owned_text(stream, text_format("%s stddev", run->quantities[i].name));
        }
    }
    fputs(by_rank ? ",rank\n" : "\n", stream);
}

static void write_figure(FILE *stream, const struct quantity *quantity, const struct figure *figure)
{
    struct place place = figure->greatest_at;

    write_number(stream, quantity->role == ROLE_LEVEL ? NAN : figure->total.number);
    write_number(stream, figure->least);
    write_number(stream, figure->median);
    write_number(stream, figure->greatest);
    write_number(stream, figure->imbalance);
    write_number(stream, place.run ? (long double)process_of(place.run, place.thread)->rank : NAN);
    if (quantity->role != ROLE_TIME)
        write_number(stream, figure->total.coverage);
}

static void write_row(FILE *stream, const struct run *run, const struct region *region)
{
    const struct figure *figures = region->figures;

    write_names(stream, region);
    write_number(stream, region->calls);
    write_number(stream, region->share_count);
    for (size_t i = 0; i < run->quantity_count; i++)
        if (has_spread_columns(run, i))
            write_figure(stream, &run->quantities[i], &figures[i]);
    for (size_t i = 0; i < run->quantity_count; i++)
        if (run->quantities[i].role == ROLE_METRIC)
            write_number(stream, figures[i].total.number);
    write_owned_text(stream, region_faults(region));
    write_number(stream, figures[ELAPSED_TIME].total.number);
    write_number(stream, region->partial);
    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++) {
        if (run->quantities[i].role == ROLE_MEAN)
            write_number(stream, figures[i].total.number);
        else
            write_text(stream, quality_name(figures[i].total.quality));
    }
    for (size_t i = 0; has_repeats(run) && i < run->quantity_count; i++) {
        if (i == ELAPSED_TIME || has_spread_columns(run, i)) {
            write_number(stream, figures[i].runs);
            write_number(stream, figures[i].deviation);
        }
    }
    if (region->rank != ALL_RANKS)
        write_number(stream, (long double)region->rank);
    fputc('\n', stream);
}

void run_write_csv(FILE *stream, const struct run *run)
{
    struct rows rows = rows_of(run);

    write_headings(stream, run, rows.by_rank);
    for (size_t i = 0; i < rows.count; i++)
        write_row(stream, run, rows.regions[i]);
    free(rows.regions);
}

static void write_raw_row(const struct raw_row *row, void *stream)
{
    fprintf(stream, "%zu,%lld", row->run, row->rank);
    write_text(stream, row->host);
    fprintf(stream, ",%lld,%lld", row->pid, row->thread);
    write_text(stream, row->region);
    write_text(stream, row->path);
    write_number(stream, row->calls);
    write_text(stream, row->event);
    write_number(stream, row->value.number);
    write_text(stream, row->units);
    fprintf(stream, ",%s,%s,%s", row->kind, row->scope, quality_name(row->value.quality));
    write_number(stream, row->value.coverage);
    fputc('\n', stream);
}

void runs_write_raw_csv(FILE *stream, const struct run *runs, struct choice choice)
{
    fputs("run,rank,host,pid,thread,region,path,calls,event,value,units,kind,scope,quality,coverage\n", stream);
    each_raw_row(runs, choice, write_raw_row, stream);
}

void diff_write_csv(FILE *stream, const struct diff *diff)
{
    fputs("region,path,event,a,b,change_percent,a_coverage,b_coverage,a_quality,b_quality,a_stddev,b_stddev\n", stream);
    for (const struct region_pair *pair = diff->regions; pair < diff->regions + diff->region_count; pair++) {
        for (size_t i = 0; pair_is_shown(pair) && i < diff->quantity_count; i++) {
            struct change change = pair_change(pair, &diff->quantities[i]);

            write_names(stream, pair_region(pair));
            write_text(stream, diff->quantities[i].quantity->name);
            for (int side = 0; side < SIDES; side++)
                write_number(stream, change.side[side].total.number);
            write_number(stream, change.percent);
            for (int side = 0; side < SIDES; side++)
                write_number(stream, change.side[side].total.coverage);
            for (int side = 0; side < SIDES; side++)
                write_text(stream, quality_name(change.side[side].total.quality));
            for (int side = 0; side < SIDES; side++)
                write_number(stream, change.side[side].deviation);
            fputc('\n', stream);
        }
    }
}
