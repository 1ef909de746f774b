#include <math.h>
#include <stdlib.h>

#include "utils/common/json.h"
#include "utils/papi_report/export.h"
#include "utils/papi_report/summary.h"

static json_t *number(long double value)
{
    if (!isfinite(value))
        return json_null();
    return value == floorl(value) && fabsl(value) < 0x1p63L ? json_integer((json_int_t)value)
                                                            : json_real((double)value);
}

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

static json_t *description_of(const struct run *run)
{
    json_t *events = json_object();

    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++) {
        const struct quantity *event = &run->quantities[i];

        json_put(events, event->name,
                 json_pack("{ss ss sb so}", "type", event->instant ? "instant" : "delta", "units", event->units,
                           "counted", event->counted, "error", json_text(event->error)));
    }
    return json_pack("{ss ss ss so sI sI sI so sO}", "run", run->name, "command", run->command, "cpu", run->cpu,
                     "hosts", keys_of(run->hosts), "ranks", (json_int_t)json_object_size(run->ranks), "processes",
                     (json_int_t)run->process_count, "threads", (json_int_t)run->thread_count, "events", events,
                     "notes", run->notes);
}

static json_t *figure_json(const struct run *run, const struct region *region, size_t index)
{
    const struct figure *figure = &region->figures[index];

    if (isnan(figure->total))
        return json_null();
    return json_pack("{so so so so so so sI sI}", "total", number(run->quantities[index].instant ? NAN : figure->total),
                     "min", number(figure->least), "median", number(figure->median), "max", number(figure->greatest),
                     "imbalance_percent", number(figure->imbalance), "coverage", number(figure->coverage), "max_rank",
                     (json_int_t)figure->greatest_at.rank, "max_thread", (json_int_t)figure->greatest_at.thread);
}

static json_t *name_json(const struct region *region)
{
    return json_pack("{ss so si}", "name", region->name, "path", owned_text(region_path(region)), "depth",
                     region->depth);
}

static json_t *region_json(const struct run *run, const struct region *region)
{
    json_t *object = name_json(region), *events = json_object(), *metrics = json_object();
    bool estimate;

    json_put(object, "calls", number(region->calls));
    json_put(object, "threads", number(region->share_count));
    for (size_t i = 0; i < run->quantity_count; i++)
        json_put(i < FIRST_EVENT ? object : events, run->quantities[i].name, figure_json(run, region, i));
    for (int i = 0; i < run->metric_count; i++)
        json_put(metrics, run->metrics[i].key, number(region_metric(region, &run->metrics[i], &estimate)));
    json_put(object, "events", events);
    json_put(object, "metrics", metrics);
    json_put(object, "faults", json_incref(region->faults));
    return object;
}

void run_write_json(FILE *stream, const struct run *run)
{
    json_t *document = description_of(run), *regions = json_array();

    for (const struct region *region = run->regions[0]; (region = region_after(region));)
        json_array_append_new(regions, region_json(run, region));
    json_put(document, "regions", regions);
    json_print(stream, document);
}

static json_t *change_json(struct change change)
{
    return json_pack("{so so so so so}", "a", number(change.total[BEFORE]), "b", number(change.total[AFTER]),
                     "change_percent", number(change.percent), "a_coverage", number(change.coverage[BEFORE]),
                     "b_coverage", number(change.coverage[AFTER]));
}

void diff_write_json(FILE *stream, const struct diff *diff)
{
    json_t *regions = json_array();

    for (const struct region_pair *pair = diff->regions; pair < diff->regions + diff->region_count; pair++) {
        json_t *object = name_json(pair_region(pair)), *changes = json_object();

        for (const struct quantity_pair *each = diff->quantities; each < diff->quantities + diff->quantity_count;
             each++)
            json_put(changes, each->quantity->name, change_json(pair_change(pair, each)));
        json_put(object, "changes", changes);
        json_array_append_new(regions, object);
    }
    json_print(stream, json_pack("{so so so}", "a", description_of(diff->runs[BEFORE]), "b",
                                 description_of(diff->runs[AFTER]), "regions", regions));
}
