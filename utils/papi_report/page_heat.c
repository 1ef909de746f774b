/* Each thread's values, for the web page's heat map:
 *
 *   {"threads": [[PROCESS, RANK, NAME]...], "quantities": [[HEADING, UNITS]...], "left_out": NUMBER,
 *    "regions": [[[THREAD...], [VALUE...] for each quantity]...]}
 *
 * Regions are in the order of the tables' rows. A value is null, a number, or a text with its mark, such as "~12". */
#include <stdlib.h>
#include <string.h>

#include "utils/papi_report/derive.h"
#include "utils/papi_report/page.h"

enum { MOST_VALUES = 2000000 };

/* Where a quantity's values are. */
struct origin {
    const struct run *run;
    size_t index;
};

static void write_string(FILE *stream, char *text)
{
    char *visible = text_visible(text);
    json_t *string = json_text(visible);
    char *json = allocated(json_dumps(string, JSON_ENCODE_ANY));

    for (const char *next = json; *next; next++)
        fprintf(stream, strchr("<>&", *next) ? "\\u%04x" : "%c", *next);
    free(json);
    json_decref(string);
    free(visible);
    free(text);
}

/* Of combined runs, the first that counted it. Another run's threads are only taken if they are the same ones. */
static struct origin origin_of(const struct run *first, size_t index)
{
    for (const struct run *run = first; run; run = run->next) {
        size_t own = run == first ? index : run_quantity(run, first->quantities[index].name);
        bool alike = own != NO_QUANTITY && run->thread_count == first->thread_count;

        for (size_t i = 0; alike && i < run->thread_count; i++)
            alike = run->threads[i].number == first->threads[i].number &&
                    process_of(run, i)->rank == process_of(first, i)->rank;
        for (size_t id = 1; alike && id < run->region_count; id++)
            for (size_t i = 0; i < run->regions[id]->share_count; i++)
                if (is_counted(share_value(run, &run->regions[id]->shares[i], own)))
                    return (struct origin){run, own};
    }
    return (struct origin){NULL, 0};
}

static void write_values(FILE *stream, const struct region *region, struct origin origin)
{
    const struct region *twin = region_like(origin.run, region);

    fputs(",[", stream);
    for (size_t i = 0; i < region->share_count; i++) {
        bool has_share = twin && i < twin->share_count && twin->shares[i].thread == region->shares[i].thread;
        struct value value = has_share ? share_value(origin.run, &twin->shares[i], origin.index) : NO_VALUE;

        fputs(i > 0 ? "," : "", stream);
        if (!is_counted(value) || !isfinite((double)value.number))
            fputs("null", stream);
        else if (value.quality == QUALITY_EXACT)
            fprintf(stream, "%.6g", (double)value.number);
        else
            fprintf(stream, "\"%s%.6g\"", value.quality == QUALITY_ESTIMATE ? "~" : "\\u003e", (double)value.number);
    }
    fputc(']', stream);
}

static size_t write_quantities(FILE *stream, const struct page *page, struct origin *origins)
{
    const struct run *run = page->run;
    size_t shares = 1, count = 0, left_out = 0;

    for (size_t row = 0; row < page->rows.count; row++)
        shares += page->rows.regions[row]->share_count;
    fputs("\"quantities\":[", stream);
    for (size_t i = 0; i < run->quantity_count; i++) {
        if (i == THREAD_TIME || run->quantities[i].is_term || !(origins[count] = origin_of(run, i)).run)
            continue;
        if (count > 0 && count + 1 > MOST_VALUES / shares) {
            left_out++;
            continue;
        }
        fputs(count++ > 0 ? ",[" : "[", stream);
        write_string(stream, quantity_heading(&run->quantities[i]));
        fputc(',', stream);
        write_string(stream, text_copy(run->quantities[i].units));
        fputc(']', stream);
    }
    fprintf(stream, "],\"left_out\":%zu,\n", left_out);
    return count;
}

void write_heat_data(FILE *stream, const struct page *page)
{
    const struct run *run = page->run;
    struct origin *origins = array_of(run->quantity_count + 1, sizeof *origins);
    size_t count;

    fputs("{\"threads\":[", stream);
    for (size_t i = 0; i < run->thread_count; i++) {
        fprintf(stream, "%s[%zu,%lld,", i > 0 ? "," : "", run->threads[i].process, process_of(run, i)->rank);
        write_string(stream, place_name((struct place){run, i}));
        fputc(']', stream);
    }
    fputs("],\n", stream);
    count = write_quantities(stream, page, origins);
    fputs("\"regions\":[", stream);
    for (size_t row = 0; row < page->rows.count; row++) {
        const struct region *region = page->rows.regions[row];

        fputs(row > 0 ? ",\n[[" : "[[", stream);
        for (size_t i = 0; i < region->share_count; i++)
            fprintf(stream, "%s%u", i > 0 ? "," : "", (unsigned)region->shares[i].thread);
        fputc(']', stream);
        for (size_t i = 0; i < count; i++)
            write_values(stream, region, origins[i]);
        fputc(']', stream);
    }
    fputs("]}", stream);
    free(origins);
}
