#include <stdlib.h>

#include "utils/papi_report/export.h"

static json_t *owned_text(char *text)
{
    json_t *value = json_text(text);

    free(text);
    return value;
}

static json_t *keys_of(json_t *table)
{
    json_t *keys = json_array(), *value;
    const char *key;

    json_object_foreach(table, key, value)
    {
        json_array_append_new(keys, json_text(key));
    }
    return keys;
}

static json_t *event_json(const struct quantity *event)
{
    PAPIX_kind_t kind = event->role == ROLE_LEVEL   ? PAPIX_KIND_LEVEL
                        : event->role == ROLE_RATIO ? PAPIX_KIND_RATIO
                                                    : PAPIX_KIND_TOTAL;

    return json_pack("{ss ss ss ss sb so}", "type", kind == PAPIX_KIND_TOTAL ? "delta" : "instant", "kind",
                     kind_name(kind), "scope", scope_name(event->scope), "units", event->units, "counted",
                     event->counted, "error", json_text(event->error));
}

static json_t *description_of(const struct run *run)
{
    json_t *events = json_object();

    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        if (is_event(&run->quantities[i]))
            json_put(events, run->quantities[i].name, event_json(&run->quantities[i]));
    return json_pack("{ss ss ss so sI sI sI sI sb so sO}", "run", run->name, "command", run->command, "cpu",
                     run->settings[SETTING_CPU] ? run->settings[SETTING_CPU] : "", "hosts", keys_of(run->hosts),
                     "ranks", (json_int_t)json_object_size(run->ranks), "processes", (json_int_t)run->process_count,
                     "threads", (json_int_t)run->thread_count, "runs", (json_int_t)run_count(run), "complete",
                     json_array_size(run->doubts) == 0, "events", events, "notes", run->notes);
}

static json_t *figure_json(const struct run *run, const struct region *region, size_t index)
{
    const struct figure *figure = &region->figures[index];
    bool is_level = run->quantities[index].role == ROLE_LEVEL;
    struct place place = figure->greatest_at;
    json_t *object;

    if (!is_counted(figure->total))
        return json_null();
    object =
        json_pack("{so so so so so so ss so so}", "total", number_json(is_level ? NAN : figure->total.number), "min",
                  number_json(figure->least), "median", number_json(figure->median), "max",
                  number_json(figure->greatest), "imbalance_percent", number_json(figure->imbalance), "coverage",
                  number_json(figure->total.coverage), "quality", quality_name(figure->total.quality), "max_rank",
                  number_json(place.run ? (long double)process_of(place.run, place.thread)->rank : NAN), "max_thread",
                  number_json(place.run ? (long double)place.run->threads[place.thread].number : NAN));
    if (is_level)
        json_put(object, "mean", number_json(figure[1].total.number));
    if (figure->runs > 1) {
        json_put(object, "runs", number_json(figure->runs));
        json_put(object, "stddev", number_json(figure->deviation));
    }
    return object;
}

static json_t *name_json(const struct region *region)
{
    return json_pack("{ss so si}", "name", region->name, "path", owned_text(region_path(region)), "depth",
                     region->depth);
}

static json_t *region_json(const struct run *run, const struct region *region)
{
    json_t *object = name_json(region), *events = json_object(), *metrics = json_object(), *estimates = json_array();

    if (region->rank != ALL_RANKS)
        json_put(object, "rank", json_integer(region->rank));
    json_put(object, "calls", number_json(region->calls));
    json_put(object, "threads", number_json(region->share_count));
    for (size_t i = 0; i < run->quantity_count; i++) {
        const struct quantity *quantity = &run->quantities[i];

        if (quantity->role == ROLE_METRIC)
            json_put(metrics, quantity->name, number_json(region->figures[i].total.number));
        else if (quantity->role != ROLE_MEAN)
            json_put(i < FIRST_EVENT ? object : events, quantity->name, figure_json(run, region, i));
        if (quantity->role == ROLE_METRIC && region->figures[i].total.quality == QUALITY_ESTIMATE)
            json_array_append_new(estimates, json_text(quantity->name));
    }
    json_put(object, "events", events);
    json_put(object, "metrics", metrics);
    json_put(object, "estimated_metrics", estimates);
    json_put(object, "faults", json_incref(region->faults));
    json_put(object, "partial", json_boolean(region->partial));
    if (region->verdict)
        json_put(object, "verdict", json_text(region->verdict));
    return object;
}

void run_write_json(FILE *stream, const struct run *run)
{
    json_t *document = description_of(run), *regions = json_array();
    struct rows rows = rows_of(run);

    for (size_t i = 0; i < rows.count; i++)
        json_array_append_new(regions, region_json(run, rows.regions[i]));
    free(rows.regions);
    json_put(document, "regions", regions);
    json_print(stream, document);
}

static json_t *change_json(struct change change)
{
    const struct figure *a = &change.side[BEFORE], *b = &change.side[AFTER];

    return json_pack("{so so so so so ss ss so so}", "a", number_json(a->total.number), "b",
                     number_json(b->total.number), "change_percent", number_json(change.percent), "a_coverage",
                     number_json(a->total.coverage), "b_coverage", number_json(b->total.coverage), "a_quality",
                     quality_name(a->total.quality), "b_quality", quality_name(b->total.quality), "a_stddev",
                     number_json(a->deviation), "b_stddev", number_json(b->deviation));
}

void diff_write_json(FILE *stream, const struct diff *diff)
{
    json_t *regions = json_array();

    for (const struct region_pair *pair = diff->regions; pair < diff->regions + diff->region_count; pair++) {
        json_t *object, *changes;

        if (!pair_is_shown(pair))
            continue;
        object = name_json(pair_region(pair));
        changes = json_object();
        for (size_t i = 0; i < diff->quantity_count; i++)
            json_put(changes, diff->quantities[i].quantity->name, change_json(pair_change(pair, &diff->quantities[i])));
        json_put(object, "changes", changes);
        json_array_append_new(regions, object);
    }
    json_print(stream, json_pack("{so so so}", "a", description_of(diff->runs[BEFORE]), "b",
                                 description_of(diff->runs[AFTER]), "regions", regions));
}
