/* The top level of a report, and the events' definitions. */
#include "utils/papi_report/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/formula.h"
#include "os/error.h"
#include "utils/papi_report/entries.h"

enum { FORMAT_VERSION = 2 };

/* For PAPI's files and those of version 1, which do not say who shares a source. */
static PAPIX_scope_t scope_of_component(const char *component)
{
    static const char *const of_node[] = {
        "perf_event_uncore", "vmware",    "rapl",   "powercap", "cray_pm",  "coretemp", "lmsensors", "net",
        "infiniband",        "stealtime", "lustre", "nvml",     "rocm_smi", "pcp",      NULL};

    for (const char *const *name = of_node; *name; name++)
        if (strcmp(component, *name) == 0)
            return PAPIX_SCOPE_NODE;
    return strcmp(component, "io") == 0 || strcmp(component, "sde") == 0 ? PAPIX_SCOPE_PROCESS : PAPIX_SCOPE_THREAD;
}

/* PAPI's files give no units. */
static const char *units_of(const char *name, const json_t *object)
{
    bool is_clock = strcasestr(name, "TASK-CLOCK") || strcasestr(name, "CPU-CLOCK") ||
                    strcasestr(name, "_SW_TASK_CLOCK") || strcasestr(name, "_SW_CPU_CLOCK");

    return is_clock && !text_at(object, "units")[0] && !text_at(object, "kind")[0] ? "ns" : text_at(object, "units");
}

struct definition definition_of(const char *name, const json_t *object)
{
    int kind = kind_named(text_at(object, "kind")), scope = scope_named(text_at(object, "scope"));
    bool is_level = kind == PAPIX_KIND_LEVEL || kind == PAPIX_KIND_RATIO || !strcmp(text_at(object, "type"), "instant");

    return (struct definition){
        .name = name,
        .units = units_of(name, object),
        .error = text_at(object, "error"),
        .source = text_at(object, "source"),
        .role = is_level ? ROLE_LEVEL : ROLE_TOTAL,
        .scope = scope < 0 ? scope_of_component(text_at(object, "component")) : (PAPIX_scope_t)scope,
        .gaps = strcmp(text_at(object, "tied"), "yes") == 0 ? GAPS_STAY
                : kind < 0                                  ? GAPS_EXTEND
                                                            : GAPS_POOL,
        .floating = strcmp(text_at(object, "number"), "floating") == 0,
        .is_term = strcmp(text_at(object, "term"), "yes") == 0,
    };
}

static void define_columns(struct report *report, struct walk *walk, json_t *definitions)
{
    const char *name;
    json_t *object;

    if (json_object_size(definitions) > MAX_EVENTS) {
        walk_fail(walk, "it defines more than %d events", MAX_EVENTS);
        return;
    }
    report->columns = array_of(FIRST_EVENT_COLUMN + 2 * json_object_size(definitions), sizeof *report->columns);
    report->column_count = FIRST_EVENT_COLUMN;
    json_object_foreach(definitions, name, object)
    {
        struct definition event = definition_of(name, object);

        set_index(report->column_indexes, name, report->column_count);
        report->columns[report->column_count++] = event;
        if (event.role == ROLE_LEVEL) {
            event.role = ROLE_MEAN;
            report->columns[report->column_count++] = event;
        }
    }
}

const json_t *report_key(const struct report *report, const char *key)
{
    const json_t *value = json_object_get(report->header, key);

    return value ? value : json_object_get(json_object_get(report->header, "stat"), key);
}

static bool read_counts(struct report *report, struct walk *walk)
{
    static const char *const keys[] = {"tally_format", "rank", "ranks", "pid", "time_origin_nsec"};
    long long *numbers[] = {&report->version, &report->rank, &report->ranks, &report->pid, &report->time_origin};

    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const json_t *value = json_object_get(report->header, keys[i]);
        long double number = value ? number_in(value) : 0;

        if (!(number >= 0 && number < 0x1p63L && number == floorl(number)))
            return walk_fail(walk, "\"%s\" is not a whole number", keys[i]);
        *numbers[i] = (long long)number;
    }
    if (report->version > FORMAT_VERSION)
        return walk_fail(walk, "its format is version %lld, and this release reads up to %d; use a newer papi_report",
                         report->version, FORMAT_VERSION);
    return true;
}

static void check_ratios(const struct report *report, struct walk *walk)
{
    json_t *ratios = json_object_get(report->header, "ratio_definitions"), *ratio;
    const char *name;

    json_object_foreach(ratios, name, ratio)
    {
        const json_t *terms = json_object_get(ratio, "terms");
        struct formula *formula;

        if (json_array_size(terms) > MAX_EVENTS || json_object_get(report->column_indexes, name))
            walk_fail(walk, "the ratio %.100s has too many terms, or is defined twice", name);
        else if (formula_compile(DERIVED_INFIX, text_at(ratio, "formula"), (int)json_array_size(terms), &formula) < 0)
            walk_fail(walk, "the formula of %.100s is faulty: %.300s", name, error_text());
        else
            formula_free(formula);
    }
}

static void read_threads(struct report *report, struct walk *walk, struct read_options *options)
{
    unsigned long long values = 0;
    struct walk_level threads;

    read_counts(report, walk); /* so that a newer format is refused as such */
    if (!walk_enter(walk, '{', &threads))
        walk_fail(walk, "\"threads\" is not an object");
    while (walk_next(walk, &threads)) {
        struct thread *thread;

        report->threads = with_room(report->threads, report->thread_count, sizeof *report->threads);
        thread = &report->threads[report->thread_count++];
        *thread = (struct thread){0};
        if (!parse_integer(walk->text, &thread->number))
            walk_fail(walk, "the thread \"%.20s\" has no number", walk->text);
        else if (!thread_read(thread, report, walk, options, &values))
            walk_locate(walk, "thread", thread->number);
    }
}

/* The threads can only be summed when the events are known. If they come first, they are read again at the end.
 * False for one of the intervals that papi_stat writes before its report. */
static bool read_document(struct report *report, struct walk *walk, struct read_options *options)
{
    bool has_threads = false, put_off = false;
    struct walk_mark threads = {0};
    struct walk_level top;

    if (!walk_enter(walk, '{', &top))
        walk_fail(walk, "no report follows the line \"%s\"", PRINTED_REPORT_TITLE);
    while (walk_next(walk, &top)) {
        char *key = text_copy(walk->text);

        if (json_object_get(report->header, key) || (has_threads && strcmp(key, "threads") == 0)) {
            walk_fail(walk, "it has \"%.100s\" twice", key);
        } else if (strcmp(key, "threads") != 0) {
            json_t *value = walk_value(walk);

            json_object_set_new(report->header, key, value);
            if (strcmp(key, "event_definitions") == 0 && json_is_object(value))
                define_columns(report, walk, value);
        } else if (report->columns) {
            has_threads = true;
            read_threads(report, walk, options);
        } else {
            has_threads = put_off = true;
            threads = walk_mark(walk);
            walk_skip(walk);
        }
        free(key);
    }
    if (!report->columns && json_object_get(report->header, "interval_end") && walk_has_more(walk))
        return false;
    walk_expect_end(walk);
    if (read_counts(report, walk) && (!report->columns || !has_threads))
        walk_fail(walk, "it is not a report of regions: it lacks event_definitions or threads");
    if (put_off && !walk_failed(walk)) {
        walk_return(walk, threads);
        read_threads(report, walk, options);
    }
    return true;
}

static int by_number(const void *left, const void *right)
{
    long long a = ((const struct thread *)left)->number, b = ((const struct thread *)right)->number;

    return (a > b) - (a < b);
}

bool report_read(struct report *report, FILE *file, struct read_options *options)
{
    struct walk walk;

    *report = (struct report){.header = json_object(), .column_indexes = json_object(), .names = json_object()};
    walk_open(&walk, file, PRINTED_REPORT_TITLE);
    while (!read_document(report, &walk, options))
        json_object_clear(report->header);
    check_ratios(report, &walk);
    if (report->thread_count > 0)
        qsort(report->threads, report->thread_count, sizeof *report->threads, by_number);
    for (size_t i = 1; i < report->thread_count; i++)
        if (report->threads[i].number == report->threads[i - 1].number)
            walk_fail(&walk, "it has thread %lld twice", report->threads[i].number);
    memcpy(report->problem, walk.problem, sizeof report->problem);
    walk_close(&walk);
    return !report->problem[0];
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->thread_count; i++)
        thread_free(&report->threads[i]);
    free(report->threads);
    free(report->columns);
    free(report->main_entries);
    json_decref(report->header);
    json_decref(report->column_indexes);
    json_decref(report->names);
}
