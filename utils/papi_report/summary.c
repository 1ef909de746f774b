#include "utils/papi_report/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "utils/papi_report/text.h"

static int ascending(const void *left, const void *right)
{
    long double a = *(const long double *)left, b = *(const long double *)right;

    return (a > b) - (a < b);
}

/* What has no count is taken to be like what has. */
static long double extended(long double sum, double counted_time, double time)
{
    return counted_time < time ? roundl(sum * time / counted_time) : sum;
}

static long double value_in(const struct share *share, const struct quantity *quantity, size_t index)
{
    const struct amount *amount = &share->amounts[index];

    if (index == EXCLUSIVE_TIME) /* crossed regions outlast their parents */
        return fmaxl(amount->sum, 0);
    return quantity->instant ? amount->sum : extended(amount->sum, amount->counted_time, share->time);
}

static struct figure figure_of(const struct region *region, const struct quantity *quantity, size_t index,
                               long double *values)
{
    struct figure figure = {NAN, NAN, NAN, NAN, NAN, 0, {0}};
    double time = 0, counted_time = 0, covered_time = 0;
    long double sum = 0;
    size_t count = 0;

    for (const struct share *share = region->shares; share < region->shares + region->share_count; share++) {
        time += share->time;
        if (index >= share->amount_count || share->amounts[index].counted_time == 0)
            continue;
        counted_time += share->time;
        covered_time += share->amounts[index].covered_time;
        sum += values[count] = value_in(share, quantity, index);
        if (count == 0 || values[count] > figure.greatest) {
            figure.greatest = values[count];
            figure.greatest_at = share->place;
        }
        count++;
    }
    if (count == 0)
        return figure;
    qsort(values, count, sizeof *values, ascending);
    figure.least = values[0];
    figure.median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    figure.total = quantity->instant ? figure.median : extended(sum, counted_time, time);
    figure.imbalance = sum > 0 ? (double)(100 * (figure.greatest * (long double)count - sum) / sum) : NAN;
    figure.coverage = covered_time / time;
    return figure;
}

static void summarise_region(struct run *run, struct region *region)
{
    long double *values = allocated(calloc(region->share_count, sizeof *values));

    region->figures = allocated(calloc(run->quantity_count, sizeof *region->figures));
    for (size_t i = 0; i < run->quantity_count; i++) {
        struct quantity *quantity = &run->quantities[i];

        region->figures[i] = figure_of(region, quantity, i, values);
        if (!isnan(region->figures[i].total)) {
            quantity->counted = true;
            quantity->estimated |= region->figures[i].coverage < 1;
        }
    }
    free(values);
}

static void find_metrics(struct run *run)
{
    const char *names[FIRST_EVENT + MAX_EVENTS] = {NULL};

    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        if (run->quantities[i].counted && !run->quantities[i].instant)
            names[i] = run->quantities[i].name;
    run->metric_count = metrics_find(names, (int)run->quantity_count, run->metrics);
}

static void note_event(struct run *run, const struct quantity *event)
{
    if (event->error)
        run_note(run, "%s was not counted%s: %s", event->name, event->counted ? " everywhere" : "", event->error);
    else if (!event->counted && run->region_count > 1)
        run_note(run, "%s was not counted: it never had a counter; list fewer events", event->name);
}

static void add_notes(struct run *run)
{
    const char *description;
    json_t *count;

    if ((long long)json_object_size(run->ranks) < run->expected_ranks)
        run_note(run, "Only %zu of the run's %lld ranks have a report", json_object_size(run->ranks),
                 run->expected_ranks);
    if (run->commands_differ)
        run_note(run, "The processes did not all run the same command");
    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        note_event(run, &run->quantities[i]);
    json_object_foreach(run->loose_faults, description, count)
    {
        run_note(run, "Fault: %s (%lld)", description, (long long)json_integer_value(count));
    }
}

void run_summarise(struct run *run)
{
    for (size_t i = 1; i < run->region_count; i++)
        summarise_region(run, run->regions[i]);
    find_metrics(run);
    add_notes(run);
}

static const char *without_perf(const char *name)
{
    return strncasecmp(name, "perf::", 6) == 0 ? name + 6 : name;
}

size_t run_quantity(const struct run *run, const char *name)
{
    for (size_t i = 0; i < run->quantity_count; i++)
        if (strcmp(run->quantities[i].name, name) == 0)
            return i;
    for (size_t i = 0; i < run->quantity_count; i++)
        if (strcasecmp(without_perf(run->quantities[i].name), without_perf(name)) == 0)
            return i;
    return strcasecmp(name, "time") == 0 ? INCLUSIVE_TIME : NO_QUANTITY;
}

double region_metric(const struct region *region, const struct metric *metric, bool *estimate)
{
    const struct figure *above = &region->figures[metric->numerator];
    const struct figure *below =
        &region->figures[metric->denominator == METRIC_WALL_TIME ? INCLUSIVE_TIME : metric->denominator];

    *estimate = above->coverage < 1 || below->coverage < 1;
    return metric_ratio(metric, (double)above->total, (double)below->total);
}

static void append_count(char **text, const char *separator, size_t count, const char *one, const char *many)
{
    char *phrase = text_format("%zu %s", count, count == 1 ? one : many);

    text_append(text, separator, phrase);
    free(phrase);
}

char *run_title(const struct run *run)
{
    size_t ranks = json_object_size(run->ranks), hosts = json_object_size(run->hosts);
    char *title = run->command[0] ? text_copy(run->command) : NULL;

    append_count(&title, ": ", ranks, "rank", "ranks");
    if (run->process_count > ranks)
        append_count(&title, ", ", run->process_count, "process", "processes");
    append_count(&title, ", ", run->thread_count, "thread", "threads");
    if (hosts > 1)
        append_count(&title, ", ", hosts, "host", "hosts");
    if (run->cpu[0])
        text_append(&title, " on ", run->cpu);
    return title;
}
