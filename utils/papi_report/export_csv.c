#include <math.h>
#include <stdlib.h>

#include "utils/common/escape.h"
#include "utils/papi_report/export.h"
#include "utils/papi_report/summary.h"
#include "utils/papi_report/text.h"

/* Each field but a row's first begins with its comma. A number that does not exist is an empty field. */
static void write_number(FILE *stream, long double value)
{
    fputc(',', stream);
    if (isfinite(value))
        fprintf(stream, value == floorl(value) ? "%.0Lf" : "%.15Lg", value);
}

static void write_owned_text(FILE *stream, char *text)
{
    fputc(',', stream);
    write_csv_text(stream, text);
    free(text);
}

static void write_names(FILE *stream, const struct region *region)
{
    write_csv_text(stream, region->name);
    write_owned_text(stream, region_path(region));
}

static void write_headings(FILE *stream, const struct run *run)
{
    static const char *const suffixes[] = {"",          " min",     " median", " max", " imbalance_percent",
                                           " max_rank", " coverage"};

    fputs("region,path,calls,threads", stream);
    for (size_t i = 0; i < run->quantity_count; i++)
        for (size_t k = 0; k < sizeof suffixes / sizeof *suffixes - (i < FIRST_EVENT); k++)
            write_owned_text(stream, text_format("%s%s", run->quantities[i].name, suffixes[k]));
    for (int i = 0; i < run->metric_count; i++)
        fprintf(stream, ",%s", run->metrics[i].key);
    fputs(",faults\n", stream);
}

static void write_figure(FILE *stream, const struct quantity *quantity, const struct figure *figure)
{
    write_number(stream, quantity->instant ? NAN : figure->total);
    write_number(stream, figure->least);
    write_number(stream, figure->median);
    write_number(stream, figure->greatest);
    write_number(stream, figure->imbalance);
    write_number(stream, isnan(figure->total) ? NAN : (long double)figure->greatest_at.rank);
}

void run_write_csv(FILE *stream, const struct run *run)
{
    write_headings(stream, run);
    for (const struct region *region = run->regions[0]; (region = region_after(region));) {
        bool estimate;

        write_names(stream, region);
        write_number(stream, region->calls);
        write_number(stream, region->share_count);
        for (size_t i = 0; i < run->quantity_count; i++) {
            write_figure(stream, &run->quantities[i], &region->figures[i]);
            if (i >= FIRST_EVENT)
                write_number(stream, region->figures[i].coverage);
        }
        for (int i = 0; i < run->metric_count; i++)
            write_number(stream, region_metric(region, &run->metrics[i], &estimate));
        write_owned_text(stream, region_faults(region));
        fputc('\n', stream);
    }
}

void diff_write_csv(FILE *stream, const struct diff *diff)
{
    fputs("region,path,event,a,b,change_percent,a_coverage,b_coverage\n", stream);
    for (const struct region_pair *pair = diff->regions; pair < diff->regions + diff->region_count; pair++) {
        for (size_t i = 0; i < diff->quantity_count; i++) {
            struct change change = pair_change(pair, &diff->quantities[i]);

            write_names(stream, pair_region(pair));
            write_owned_text(stream, text_copy(diff->quantities[i].quantity->name));
            write_number(stream, change.total[BEFORE]);
            write_number(stream, change.total[AFTER]);
            write_number(stream, change.percent);
            write_number(stream, change.coverage[BEFORE]);
            write_number(stream, change.coverage[AFTER]);
            fputc('\n', stream);
        }
    }
}
