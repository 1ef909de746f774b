#include "utils/papi_report/papi_style.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/papi_report/walk.h"

#define TIME_KEY "real_time_nsec"

/* PAPI's derived values: scale * above / below. Each takes the place of its events. */
static const struct derived {
    const char *label, *above, *below;
    double scale;
} derived[] = {
    {"Real time in s", TIME_KEY, NULL, 1e-9},
    {"CPU time in s", "perf::TASK-CLOCK", NULL, 1e-9},
    {"IPC", "PAPI_TOT_INS", "PAPI_TOT_CYC", 1},
    {"MFLIPS/s", "PAPI_FP_INS", TIME_KEY, 1e3},
    {"Single precision vector/SIMD instructions rate in M/s", "PAPI_VEC_SP", TIME_KEY, 1e3},
    {"Double precision vector/SIMD instructions rate in M/s", "PAPI_VEC_DP", TIME_KEY, 1e3},
    {"MFLOPS/s", "PAPI_FP_OPS", TIME_KEY, 1e3},
    {"Single precision MFLOPS/s", "PAPI_SP_OPS", TIME_KEY, 1e3},
    {"Double precision MFLOPS/s", "PAPI_DP_OPS", TIME_KEY, 1e3},
    {0},
};

/* The calls of a folded entry stand at their mean. */
struct sample {
    long double number, calls;
};

struct series {
    struct sample *samples;
    size_t count;
    long double total, least, greatest;
};

struct styler {
    const struct run *run;
    bool is_detail, is_derived;
    json_t *document;
    json_t *indexes; /* region name, then key, to one more than the index of its series */
    struct series *series;
    size_t series_count;
};

static const json_t *part_of(const json_t *value, const char *part)
{
    return json_is_object(value) ? json_object_get(value, part) : value;
}

static json_t *object_in(json_t *parent, const char *key)
{
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static json_t *derived_number(const struct derived *rule, const json_t *numbers, const char *part)
{
    long double below = rule->below ? number_in(part_of(json_object_get(numbers, rule->below), part)) : 1;
    double value = (double)(rule->scale * number_in(part_of(json_object_get(numbers, rule->above), part)) / below);

    return isfinite(100 * value) ? json_real(round(100 * value) / 100) : json_string("n/a");
}

static json_t *derived_value(const struct derived *rule, json_t *numbers, const char *part)
{
    json_t *above = json_object_get(numbers, rule->above), *parts, *unused;

    if (part || !json_object_get(above, "read_1"))
        return derived_number(rule, numbers, part ? part : "region_value");
    parts = json_object();
    json_object_foreach(above, part, unused)
    {
        json_object_set_new(parts, part, derived_number(rule, numbers, part));
    }
    return parts;
}

/* Moves what `numbers` has into `result`, the derived values first. In a summary, the real time is the longest call's.
 */
static json_t *with_derived(json_t *result, json_t *numbers, bool is_summary)
{
    const struct derived *rule;

    for (rule = derived; rule->label; rule++)
        if (json_object_get(numbers, rule->above) && (!rule->below || json_object_get(numbers, rule->below)))
            json_object_set_new(result, rule->label,
                                derived_value(rule, numbers,
                                              !is_summary       ? NULL
                                              : rule == derived ? "max"
                                                                : "total"));
    for (rule = derived; rule->label; rule++) {
        if (json_object_get(result, rule->label)) {
            json_object_del(numbers, rule->above);
            json_object_del(numbers, rule->below ? rule->below : "cycles");
        }
    }
    json_object_update(result, numbers);
    json_decref(numbers);
    return result;
}

static json_t *as_reals(json_t *value)
{
    json_t *parts = json_is_object(value) ? json_object() : NULL, *part;
    const char *key;

    json_object_foreach(value, key, part)
    {
        if (!isnan(number_in(part)))
            json_object_set_new(parts, key, json_real((double)number_in(part)));
    }
    return parts ? parts : json_real((double)number_in(value));
}

static bool is_count(const json_t *thread, const char *id, const char *key, const json_t *value)
{
    const json_t *coverage = json_object_get(json_object_get(json_object_get(thread, "coverage"), id), key);

    return strcmp(key, "name") != 0 && strcmp(key, "parent_region_id") != 0 && strcmp(key, "region_count") != 0 &&
           !json_object_get(value, "counted") && number_in(coverage) != 0;
}

static json_t *derived_entry(const json_t *thread, const char *id, json_t *entry)
{
    json_t *result = json_pack("{sO}", "name", json_object_get(entry, "name")), *numbers = json_object(), *value;
    const char *key;

    if (json_object_get(entry, "region_count"))
        json_object_set_new(result, "Region count", number_json(number_in(json_object_get(entry, "region_count"))));
    json_object_foreach(entry, key, value)
    {
        if (is_count(thread, id, key, value))
            json_object_set_new(numbers, key, as_reals(value));
    }
    return with_derived(result, numbers, false);
}

static void add_sample(struct styler *styler, json_t *keys, const char *key, const json_t *value, long double calls,
                       const json_t *extremes)
{
    size_t index = index_at(styler->run->event_indexes, key);
    long double number = number_in(part_of(value, "region_value")), each = number;
    long double least = number_in(extremes ? json_array_get(extremes, 0) : json_object_get(value, "min"));
    long double greatest = number_in(extremes ? json_array_get(extremes, 1) : json_object_get(value, "max"));
    struct series *series;

    if (isnan(number) || !(calls >= 1))
        return;
    if (!index || styler->run->quantities[index].role != ROLE_LEVEL)
        each /= calls;
    if (!index_at(keys, key)) {
        styler->series = with_room(styler->series, styler->series_count, sizeof *styler->series);
        styler->series[styler->series_count++] = (struct series){.least = NAN, .greatest = NAN};
        set_index(keys, key, styler->series_count);
    }
    series = &styler->series[index_at(keys, key) - 1];
    series->samples = with_room(series->samples, series->count, sizeof *series->samples);
    series->samples[series->count++] = (struct sample){each, calls};
    series->total += number;
    series->least = fminl(series->least, isnan(least) ? each : least);
    series->greatest = fmaxl(series->greatest, isnan(greatest) ? each : greatest);
}

static void add_samples(struct styler *styler, const json_t *thread, const char *id, json_t *entry)
{
    const json_t *calls = json_object_get(entry, "region_count");
    const json_t *extremes = json_object_get(json_object_get(thread, "extremes"), id);
    json_t *keys = object_in(styler->indexes, text_at(entry, "name")), *value;
    const char *key;

    json_object_foreach(entry, key, value)
    {
        if (is_count(thread, id, key, value))
            add_sample(styler, keys, key, value, calls ? number_in(calls) : 1, json_object_get(extremes, key));
    }
}

static void take_thread(struct styler *styler, json_t *threads, const char *number, json_t *thread)
{
    json_t *entries = json_object_get(thread, "regions"), *results = json_object(), *entry;
    const char *id;

    json_object_foreach(entries, id, entry)
    {
        if (!styler->is_detail)
            add_samples(styler, thread, id, entry);
        else if (styler->is_derived)
            json_object_set_new(results, id, derived_entry(thread, id, entry));
    }
    json_object_del(thread, "trace");
    if (styler->is_detail)
        json_object_set_new(threads, number,
                            styler->is_derived ? json_pack("{sO}", "regions", results) : json_incref(thread));
    json_decref(results);
}

static void take_threads(struct styler *styler, struct walk *walk, const struct process *process)
{
    json_t *ranks = styler->is_detail ? object_in(styler->document, "ranks") : NULL, *threads = NULL;
    struct walk_level level;
    char rank[48];

    snprintf(rank, sizeof rank, "%lld", process->rank);
    if (json_object_get(ranks, rank)) /* a forked child */
        snprintf(rank, sizeof rank, "%lld_%lld", process->rank, process->pid);
    if (ranks)
        threads = object_in(object_in(ranks, rank), "threads");
    walk_enter(walk, '{', &level);
    while (walk_next(walk, &level)) {
        char *number = text_copy(walk->text);
        json_t *thread = walk_value(walk);

        take_thread(styler, threads, number, thread);
        json_decref(thread);
        free(number);
    }
}

static void take_file(struct styler *styler, const struct process *process)
{
    FILE *file = fopen(process->path, "re");
    struct walk_level top;
    struct walk walk;

    if (!file)
        die("%s: %s", process->path, strerror(errno));
    walk_open(&walk, file, PRINTED_REPORT_TITLE);
    while (walk_enter(&walk, '{', &top))
        while (walk_next(&walk, &top))
            strcmp(walk.text, "threads") == 0 ? take_threads(styler, &walk, process) : walk_skip(&walk);
    if (walk_failed(&walk))
        die("%s, read a second time: %s", process->path, walk.problem);
    walk_close(&walk);
    fclose(file);
}

static int ascending(const void *left, const void *right)
{
    long double a = ((const struct sample *)left)->number, b = ((const struct sample *)right)->number;

    return (a > b) - (a < b);
}

static json_t *median_of(struct series *series)
{
    const struct sample *sample = series->samples;
    long double calls = 0, below = 0;

    qsort(series->samples, series->count, sizeof *sample, ascending);
    for (size_t i = 0; i < series->count; i++)
        calls += sample[i].calls;
    while ((below += sample->calls) < calls / 2)
        sample++;
    if (fmodl(calls, 2) == 1)
        return number_json(sample->number);
    return json_real((double)(below == calls / 2 ? (sample[0].number + sample[1].number) / 2 : sample->number));
}

/* Where a plain sum would be wrong, the total is that of papi_report. */
static json_t *series_json(const struct run *run, const struct region *region, const char *key, struct series *series)
{
    size_t index = index_at(run->event_indexes, key);
    bool is_level = index && run->quantities[index].role == ROLE_LEVEL;
    json_t *result;

    if (index && !is_level &&
        (run->quantities[index].scope != PAPIX_SCOPE_THREAD || region->figures[index].total.quality != QUALITY_EXACT))
        series->total = region->figures[index].total.number;
    if (region->calls == 1)
        return number_json(series->total);
    result = is_level ? json_object() : json_pack("{so}", "total", number_json(series->total));
    json_object_set_new(result, "min", number_json(series->least));
    json_object_set_new(result, "median", median_of(series));
    json_object_set_new(result, "max", number_json(series->greatest));
    return result;
}

static json_t *summary_of(struct styler *styler, const struct region *region)
{
    json_t *result =
        json_pack("{so}", styler->is_derived ? "Region count" : "region_count", number_json(region->calls));
    json_t *keys = json_object_get(styler->indexes, region->name), *numbers = json_object(), *index;
    const char *key;

    json_object_foreach(keys, key, index)
    {
        json_object_set_new(styler->is_derived ? numbers : result, key,
                            series_json(styler->run, region, key, &styler->series[json_integer_value(index) - 1]));
    }
    with_derived(result, numbers, true);
    if (region->share_count > 1) {
        json_object_set_new(result, "Number of ranks", json_integer((json_int_t)region->rank_count));
        json_object_set_new(result, "Number of threads per rank",
                            json_integer((json_int_t)(region->share_count / region->rank_count)));
    }
    return result;
}

void write_papi_style(FILE *stream, const char *form, char *const *paths, size_t count, struct loading *loading)
{
    bool is_detail = strncmp(form, "detail-", strlen("detail-")) == 0;
    const char *notation = is_detail || strncmp(form, "summary-", strlen("summary-")) == 0 ? strchr(form, '-') + 1 : "";
    struct styler styler = {.is_detail = is_detail, .is_derived = strcmp(notation, "derived") == 0};
    struct run *run;

    if (!styler.is_derived && strcmp(notation, "raw") != 0)
        usage_error("--papi-style takes summary-raw, summary-derived, detail-raw or detail-derived, not '%s'", form);
    loading->flat = true;
    if (!(styler.run = run = load_runs(paths, count, loading)))
        die("%s", loading->problem);
    if (run->next)
        die("PAPI's layout is for one run, and here are %zu; name one, such as %s", run_count(run), run->path);
    styler.document = json_object();
    styler.indexes = json_object();
    styler.series = array_of(1, sizeof *styler.series);
    for (size_t i = 0; i < run->process_count; i++)
        take_file(&styler, &run->processes[i]);
    for (size_t id = 1; !is_detail && id < run->region_count; id++)
        json_object_set_new(styler.document, run->regions[id]->name, summary_of(&styler, run->regions[id]));
    json_dumpf(styler.document, stream,
               JSON_INDENT(4) | JSON_PRESERVE_ORDER | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    run_tell_notes(run);
    for (size_t i = 0; i < styler.series_count; i++)
        free(styler.series[i].samples);
    free(styler.series);
    json_decref(styler.indexes);
    json_decref(styler.document);
    run_free(run);
}
