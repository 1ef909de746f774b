#include "utils/papi_report/summary.h"

#include <stdlib.h>
#include <string.h>

#include "utils/papi_report/derive.h"
#include "utils/papi_report/sources.h"

enum { LOOK_AHEAD = 16 };

static int ascending(const void *left, const void *right)
{
    long double a = *(const long double *)left, b = *(const long double *)right;

    return a < b ? -1 : a > b;
}

static struct value total_of(struct run *run, const struct region *region, size_t index, const struct sum *sum,
                             struct figure *figure)
{
    struct quantity *quantity = &run->quantities[index];

    if (index == ELAPSED_TIME)
        return exact_value(figure->greatest);
    if (quantity->role == ROLE_LEVEL)
        return sum_grade(sum, figure->median);
    if (quantity->role == ROLE_MEAN)
        return sum_grade(sum, sum->scaled / sum->counted_time);
    if (quantity->role == ROLE_RATIO)
        return ratio_of_totals(run, region, quantity);
    if (quantity->scope != PAPIX_SCOPE_THREAD)
        return total_of_sources(run, region, index, &figure->watched_nsec, &quantity->took_largest);
    return sum_total(sum, quantity->gaps == GAPS_STAY ? GAPS_STAY : GAPS_EXTEND, quantity->floating);
}

static struct figure figure_of(struct run *run, const struct region *region, size_t index, long double *numbers)
{
    const struct quantity *quantity = &run->quantities[index];
    struct figure figure = NO_FIGURE;
    long double plain_sum = 0;
    struct sum sum = {0};
    size_t count = 0;

    for (size_t i = 0; i < region->share_count; i++) {
        const struct share *share = &region->shares[i];
        struct value value = share_value(run, share, index), weighted = value;

        if (i + LOOK_AHEAD < region->share_count) /* each thread's values lie somewhere else */
            __builtin_prefetch(&share[LOOK_AHEAD].values[EXCLUSIVE_COLUMN]);
        if (quantity->role == ROLE_MEAN) { /* a level that was counted and has no mean leaves the region none */
            weighted = share_value(run, share, index - 1);
            weighted.number = value.number * fmax(share->calls, 1);
        }
        sum_add(&sum, weighted, quantity->role == ROLE_MEAN ? share->calls : share->values[TIME_COLUMN].rounded);
        if (!is_counted(value))
            continue;
        if (count == 0 || value.number > figure.greatest) {
            figure.greatest = value.number;
            figure.greatest_at = (struct place){run, share->thread};
        }
        plain_sum += numbers[count++] = value.number;
    }
    if (count > 0) {
        qsort(numbers, count, sizeof *numbers, ascending);
        figure.least = numbers[0];
        figure.median = (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
    }
    if (plain_sum > 0)
        figure.imbalance = (double)(100 * (figure.greatest * (long double)count - plain_sum) / plain_sum);
    figure.worst_share = sum.worst;
    figure.total = total_of(run, region, index, &sum, &figure);
    if (is_counted(figure.total)) /* the last digits are those of the packing */
        figure.total.coverage = fmax(round(figure.total.coverage * 1e8), 1) / 1e8;
    figure.runs = is_counted(figure.total) ? fmax(quantity->repeats, 1) : 0;
    figure.deviation = figure.runs > 1 ? sqrt(quantity->variance) : NAN;
    return figure;
}

static void summarise_region(struct run *run, struct region *region)
{
    long double *numbers = array_of(region->share_count, sizeof *numbers);
    const char *kind;
    json_t *count;

    region->faults = json_object();
    for (size_t i = 0; i < region->share_count; i++) {
        region->calls += region->shares[i].calls;
        region->partial |= region->shares[i].partial;
        json_object_foreach(region->shares[i].faults, kind, count)
        {
            add_count(region->faults, kind, json_integer_value(count));
        }
    }
    region->figures = array_of(run->quantity_count, sizeof *region->figures);
    for (int ratios = 0; ratios <= 1; ratios++) /* they come after their terms */
        for (size_t i = 0; i < run->quantity_count; i++)
            if ((run->quantities[i].role == ROLE_RATIO) == ratios)
                region->figures[i] = figure_of(run, region, i, numbers);
    free(numbers);
}

static int by_rank(const void *left, const void *right, void *run)
{
    const struct share *a = left, *b = right;
    long long first = process_of(run, a->thread)->rank, second = process_of(run, b->thread)->rank;

    return first != second ? (first > second) - (first < second) : (a->thread > b->thread) - (a->thread < b->thread);
}

static void split_by_rank(struct run *run, struct region *region, bool per_rank)
{
    qsort_r(region->shares, region->share_count, sizeof *region->shares, by_rank, run);
    for (size_t first = 0, end = 0; first < region->share_count; first = end, region->rank_count++) {
        long long rank = process_of(run, region->shares[first].thread)->rank;

        while (end < region->share_count && process_of(run, region->shares[end].thread)->rank == rank)
            end++;
        if (!per_rank)
            continue;
        region->by_rank = with_room(region->by_rank, region->rank_count, sizeof *region->by_rank);
        region->by_rank[region->rank_count] = (struct region){.name = region->name,
                                                              .parent = region->parent,
                                                              .id = region->id,
                                                              .depth = region->depth,
                                                              .shares = region->shares + first,
                                                              .share_count = end - first,
                                                              .rank = rank};
        summarise_region(run, &region->by_rank[region->rank_count]);
    }
}

static void add_uncounted_events(struct run *run)
{
    const char *name;
    json_t *object;

    json_object_foreach(run->uncounted, name, object)
    {
        struct definition event = definition_of(name, object);

        if (!event.error[0])
            event.error = "it never had a counter; list fewer events";
        run_add_event(run, &event);
    }
}

static void note_lost_processes(struct run *run)
{
    size_t lost = 0;
    const char *key, *first = NULL;
    json_t *has_report;

    json_object_foreach(run->children, key, has_report)
    {
        if (json_is_false(has_report) && lost++ == 0)
            first = strchr(key, ' ') + 1;
    }
    if (lost > 0)
        run_doubt(run, "%zu process%s with regions left no report, such as pid %s", lost, lost == 1 ? "" : "es", first);
}

static void add_notes(struct run *run)
{
    const char *description;
    json_t *count;

    if ((long long)json_object_size(run->ranks) < run->expected_ranks)
        run_doubt(run, "Only %zu of the run's %lld ranks have a report", json_object_size(run->ranks),
                  run->expected_ranks);
    json_object_foreach(run->endings, description, count)
    {
        if (run->process_count == 1)
            run_doubt(run, "The run is incomplete: %s", description);
        else
            run_doubt(run, "The run is incomplete in %lld of %zu processes: %s", (long long)json_integer_value(count),
                      run->process_count, description);
    }
    note_lost_processes(run);
    if (run->commands_differ)
        run_note(run, "The processes did not all run the same command");
    json_object_foreach(run->loose_faults, description, count)
    {
        (strcmp(description, "lost") == 0 ? run_doubt : run_note)(run, "Fault: %s (%lld)", description,
                                                                  (long long)json_integer_value(count));
    }
}

void run_summarise(struct run *run, bool per_rank)
{
    add_uncounted_events(run);
    run_link_ratios(run);
    for (size_t i = 1; i < run->region_count; i++) {
        split_by_rank(run, run->regions[i], per_rank);
        summarise_region(run, run->regions[i]);
    }
    add_notes(run);
}
