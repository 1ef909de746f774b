#include "utils/papi_report/combine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "utils/papi_report/derive.h"

/* Names the first region of `one` that the other run lacks or called differently. */
static char *regions_differ(const struct run *one, const struct run *other)
{
    for (struct region *region = one->regions[0]; (region = region_after(region));) {
        struct region *twin = region_like(other, region), *part;
        char *path = region_path(region), *difference = NULL;

        if (!twin)
            difference = text_format("the region '%s' is in %s but not in %s", path, one->path, other->path);
        else if (twin->calls != region->calls)
            difference = text_format("the region '%s' has %.0Lf calls in %s but %.0Lf in %s", path, region->calls,
                                     one->path, twin->calls, other->path);
        for (size_t k = 0; twin && !difference && (part = region_part(region, k)); k++)
            if (twin->rank_count != region->rank_count || region_part(twin, k)->rank != part->rank)
                difference =
                    text_format("the region '%s' ran on other ranks in %s than in %s", path, one->path, other->path);
        free(path);
        if (difference)
            return difference;
    }
    return NULL;
}

static char *events_differ(const struct run *one, const struct run *other)
{
    for (const struct quantity *event = other->quantities; event < other->quantities + other->quantity_count; event++) {
        size_t index = is_event(event) ? index_at(one->event_indexes, event->name) : 0;

        if (index && one->quantities[index].role != event->role && !event->error && !one->quantities[index].error)
            return text_format("%s is another kind of event in %s than in %s", event->name, one->path, other->path);
    }
    return NULL;
}

static char *difference_of(const struct run *one, const struct run *other)
{
    char *difference = runs_differ(one, other);

    if (!difference)
        difference = regions_differ(one, other);
    if (!difference)
        difference = regions_differ(other, one);
    return difference ? difference : events_differ(one, other);
}

/* The index in `run` of an event of another run, or NO_QUANTITY if the two have it in different roles. */
static size_t adopt_event(struct run *run, const struct quantity *event)
{
    struct definition definition = {event->name, event->units,    event->error ? event->error : "",
                                    "",          event->role,     event->scope,
                                    event->gaps, event->floating, event->is_term};
    size_t index = run_add_event(run, &definition);

    if (run->quantities[index].role != event->role)
        return NO_QUANTITY;
    run->quantities[index].took_largest |= event->took_largest;
    return event->ratio ? run_add_ratio(run, event->name, event->ratio) : index;
}

static double squares_of(const struct figure *figure)
{
    return figure->runs > 1 ? (figure->runs - 1) * figure->deviation * figure->deviation : 0;
}

static void average(struct figure *figure, const struct figure *more)
{
    double runs = figure->runs + more->runs, weight = more->runs / runs;
    long double gap = more->total.number - figure->total.number;
    double coverage = figure->total.coverage + weight * (more->total.coverage - figure->total.coverage);
    enum quality worst = more->total.quality > figure->total.quality ? more->total.quality : figure->total.quality;

    figure->deviation =
        sqrt((squares_of(figure) + squares_of(more) + (double)(gap * gap) * figure->runs * weight) / (runs - 1));
    figure->total = value_at_best(exact_value(figure->total.number + gap * more->runs / runs), worst, coverage);
    figure->least += (more->least - figure->least) * more->runs / runs;
    figure->median += (more->median - figure->median) * more->runs / runs;
    figure->greatest += (more->greatest - figure->greatest) * more->runs / runs;
    figure->imbalance += weight * (more->imbalance - figure->imbalance);
    figure->watched_nsec += weight * (more->watched_nsec - figure->watched_nsec);
    figure->worst_share = more->worst_share > figure->worst_share ? more->worst_share : figure->worst_share;
    figure->runs = runs;
}

static void add_region(struct region *region, const struct region *twin, const size_t *indexes, size_t count)
{
    const char *kind;
    json_t *times;

    for (size_t i = 0; i < count; i++) {
        if (indexes[i] == NO_QUANTITY || !is_counted(twin->figures[i].total))
            continue;
        if (is_counted(region->figures[indexes[i]].total))
            average(&region->figures[indexes[i]], &twin->figures[i]);
        else
            region->figures[indexes[i]] = twin->figures[i];
    }
    region->partial |= twin->partial;
    json_object_foreach(twin->faults, kind, times)
    {
        add_count(region->faults, kind, json_integer_value(times));
    }
}

static void add_lines(json_t *lines, const json_t *more)
{
    for (size_t i = 0; i < json_array_size(more); i++)
        add_line(lines, text_copy(line_at(more, i)));
}

static void add_run(struct run *run, const struct run *other)
{
    size_t *indexes = array_of(other->quantity_count, sizeof *indexes), known = run->quantity_count;
    struct region *part;

    for (size_t i = 0; i < other->quantity_count; i++) {
        if (other->quantities[i].role == ROLE_MEAN)
            indexes[i] = indexes[i - 1] == NO_QUANTITY ? NO_QUANTITY : indexes[i - 1] + 1;
        else
            indexes[i] = i < FIRST_EVENT ? i : adopt_event(run, &other->quantities[i]);
    }
    run_extend_figures(run, known);
    for (size_t id = 1; id < run->region_count; id++) {
        struct region *twin = region_like(other, run->regions[id]);

        for (size_t k = 0; (part = region_part(run->regions[id], k)); k++)
            add_region(part, region_part(twin, k), indexes, other->quantity_count);
    }
    add_lines(run->notes, other->notes);
    add_lines(run->doubts, other->doubts);
    add_lines(run->stored_metrics, other->stored_metrics);
    run->ended_well &= other->ended_well;
    if (strcmp(run->command, other->command) != 0)
        run_note(run, "The runs did not all have the same command");
    free(indexes);
}

/* It would pass for a repeat with no spread. */
static char *run_given_twice(const struct run *first)
{
    json_t *files = json_object();
    char *twice = NULL, key[48];
    struct stat file;

    for (const struct run *run = first; run && !twice; run = run->next) {
        if (!run->process_count || stat(run->processes[0].path, &file) != 0)
            continue;
        snprintf(key, sizeof key, "%llu %llu", (unsigned long long)file.st_dev, (unsigned long long)file.st_ino);
        if (json_object_get(files, key))
            twice = text_format("%s is given twice; name each run once", run->path);
        json_object_set_new(files, key, json_true());
    }
    json_decref(files);
    return twice;
}

char *combine_runs(struct run *first)
{
    char *twice = run_given_twice(first);

    if (twice)
        return twice;
    for (const struct run *other = first->next; other; other = other->next) {
        char *difference = difference_of(first, other);

        if (difference)
            return difference;
        add_run(first, other);
    }
    run_link_ratios(first);
    return NULL;
}
