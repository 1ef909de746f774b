#include "utils/papi_report/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PRINTED_REPORT_TITLE "PAPI-HL Output:"

enum { FORMAT_VERSION = 2 };

static PRINTF_LIKE(2, 3) void describe_problem(struct report *report, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(report->problem, sizeof report->problem, format, arguments);
    va_end(arguments);
}

#define refuse(report, ...) (describe_problem(report, __VA_ARGS__), false)

static void *array_of(size_t count, size_t size)
{
    return allocated(calloc(count + 1, size));
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

static bool parse_integer(const char *text, long long *number)
{
    char *end;

    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0;
}

/* The format has strings, but a file that went through another tool may have numbers. */
static bool integer_of(const json_t *value, long long *number)
{
    *number = json_integer_value(value);
    return json_is_integer(value) || (json_is_string(value) && parse_integer(json_string_value(value), number));
}

/* Leaves *number alone if there is no such key. */
static bool optional_count(const json_t *object, const char *key, long long *number)
{
    const json_t *value = json_object_get(object, key);

    return !value || (integer_of(value, number) && *number >= 0);
}

static bool total_of(const json_t *value, long long *number)
{
    return integer_of(json_is_object(value) ? json_object_get(value, "region_value") : value, number);
}

static bool share_of(const json_t *value, double *share)
{
    const char *text = json_string_value(value);
    char *end = NULL;

    *share = text ? strtod(text, &end) : json_number_value(value);
    return (text ? end != text && !*end : json_is_number(value)) && *share >= 0 && *share <= 1;
}

static bool parse_header(struct report *report)
{
    static const char *const counts[] = {"tally_format", "rank", "ranks", "pid"};
    const json_t *document = report->document;
    long long version = 0, *numbers[] = {&version, &report->rank, &report->ranks, &report->pid};

    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        if (!optional_count(document, counts[i], numbers[i]))
            return refuse(report, "\"%s\" is not a whole number", counts[i]);
    if (version > FORMAT_VERSION)
        return refuse(report, "its format is version %lld, and this release reads up to %d; use a newer papi_report",
                      version, FORMAT_VERSION);
    report->run = text_at(document, "run");
    report->started = text_at(document, "started");
    report->host = text_at(document, "host");
    report->cpu = text_at(document, "cpu_info");
    report->command = json_object_get(document, "command");
    return true;
}

static bool parse_definitions(struct report *report, json_t *definitions)
{
    const char *name;
    json_t *definition;

    if (json_object_size(definitions) > MAX_EVENTS)
        return refuse(report, "it defines more than %d events", MAX_EVENTS);
    report->definitions = array_of(json_object_size(definitions), sizeof *report->definitions);
    json_object_foreach(definitions, name, definition)
    {
        report->definitions[report->definition_count++] = (struct definition){
            .name = name,
            .units = text_at(definition, "units"),
            .error = text_at(definition, "error"),
            .instant = strcmp(text_at(definition, "type"), "instant") == 0,
        };
    }
    return true;
}

static bool has_known_keys(struct report *report, json_t *object)
{
    static const char *const own_keys[] = {"name", "parent_region_id", "region_count", "cycles", "real_time_nsec"};
    const json_t *definitions = json_object_get(report->document, "event_definitions"), *value;
    const char *key;

    json_object_foreach(object, key, value)
    {
        bool known = json_object_get(definitions, key) != NULL;

        for (size_t i = 0; !known && i < sizeof own_keys / sizeof *own_keys; i++)
            known = strcmp(key, own_keys[i]) == 0;
        if (!known)
            return refuse(report, "the event %.100s is not in event_definitions", key);
    }
    return true;
}

static bool parse_values(struct report *report, struct entry *entry, const json_t *object, const json_t *coverage)
{
    for (size_t i = 0; i < report->definition_count; i++) {
        const char *name = report->definitions[i].name;
        const json_t *value = json_object_get(object, name), *share = json_object_get(coverage, name);
        struct value *parsed = &entry->values[i];

        if (!value || json_object_get(value, "counted"))
            continue;
        if (!total_of(value, &parsed->count))
            return refuse(report, "the value of %.100s is not a whole number", name);
        parsed->coverage = 1;
        if (share && !share_of(share, &parsed->coverage))
            return refuse(report, "the coverage of %.100s is not a number from 0 to 1", name);
    }
    return true;
}

static bool parse_entry(struct report *report, struct entry *entry, const char *key, const json_t *object)
{
    entry->calls = 1;
    entry->name = json_string_value(json_object_get(object, "name"));
    if (!parse_integer(key, &entry->id) || entry->id < 0)
        return refuse(report, "its key is not a whole number");
    if (!entry->name)
        return refuse(report, "it has no name");
    if (!integer_of(json_object_get(object, "parent_region_id"), &entry->parent_id))
        return refuse(report, "parent_region_id is missing or not a whole number");
    if (!total_of(json_object_get(object, "real_time_nsec"), &entry->nsec))
        return refuse(report, "real_time_nsec is missing or not a whole number");
    return optional_count(object, "region_count", &entry->calls) || refuse(report, "region_count is not a count");
}

/* The first member of both an entry and a thread is its number. */
static int by_number(const void *left, const void *right)
{
    long long a = *(const long long *)left, b = *(const long long *)right;

    return (a > b) - (a < b);
}

static const struct entry *find_entry(const struct thread *thread, size_t among, long long id)
{
    return bsearch(&id, thread->entries, among, sizeof *thread->entries, by_number);
}

static bool locate_problem(struct report *report, const char *place, const char *key)
{
    char problem[sizeof report->problem];

    strcpy(problem, report->problem);
    return refuse(report, "%s %.20s: %.400s", place, key, problem);
}

static bool link_entries(struct report *report, struct thread *thread)
{
    qsort(thread->entries, thread->entry_count, sizeof *thread->entries, by_number);
    for (size_t i = 0; i < thread->entry_count; i++) {
        struct entry *entry = &thread->entries[i];

        if (entry->parent_id == -1)
            continue;
        if (!(entry->parent = find_entry(thread, i, entry->parent_id)))
            return refuse(report, "entry %lld: its parent %lld is not an earlier entry", entry->id, entry->parent_id);
        if ((entry->depth = entry->parent->depth + 1) >= MAX_DEPTH)
            return refuse(report, "regions nest more than %d deep", MAX_DEPTH);
    }
    return true;
}

static bool parse_faults(struct report *report, struct thread *thread, const json_t *faults)
{
    thread->fault_count = json_array_size(faults);
    thread->faults = array_of(thread->fault_count, sizeof *thread->faults);
    for (size_t i = 0; i < thread->fault_count; i++) {
        const json_t *object = json_array_get(faults, i);
        struct fault *fault = &thread->faults[i];
        long long id = -1;

        *fault = (struct fault){text_at(object, "kind"), json_string_value(json_object_get(object, "name")), NULL, 1};
        if (!fault->kind[0] || !optional_count(object, "count", &fault->count) ||
            !optional_count(object, "region_id", &id))
            return refuse(report, "fault %zu has no kind, or a bad count or region_id", i);
        fault->entry = find_entry(thread, thread->entry_count, id);
    }
    return true;
}

static bool parse_thread(struct report *report, struct thread *thread, const char *number, const json_t *object)
{
    json_t *regions = json_object_get(object, "regions"), *region;
    const json_t *coverage = json_object_get(object, "coverage");
    const char *key;

    if (!parse_integer(number, &thread->number) || !json_is_object(regions))
        return refuse(report, "it has no number or no regions");
    thread->entries = array_of(json_object_size(regions), sizeof *thread->entries);
    thread->values = array_of(json_object_size(regions) * report->definition_count, sizeof *thread->values);
    json_object_foreach(regions, key, region)
    {
        struct entry *entry = &thread->entries[thread->entry_count];

        entry->values = thread->values + thread->entry_count++ * report->definition_count;
        if (!parse_entry(report, entry, key, region) || !has_known_keys(report, region) ||
            !parse_values(report, entry, region, json_object_get(coverage, key)))
            return locate_problem(report, "entry", key);
    }
    return link_entries(report, thread) && parse_faults(report, thread, json_object_get(object, "faults"));
}

static bool parse_threads(struct report *report, json_t *threads)
{
    unsigned long long values = 0;
    const char *key;
    json_t *thread;

    report->threads = array_of(json_object_size(threads), sizeof *report->threads);
    json_object_foreach(threads, key, thread)
    {
        values += (unsigned long long)json_object_size(json_object_get(thread, "regions")) * report->definition_count;
        if (values > MAX_VALUES)
            return refuse(report, "it has more than %d values; lower PAPI_HL_CALLS", MAX_VALUES);
        if (!parse_thread(report, &report->threads[report->thread_count++], key, thread))
            return locate_problem(report, "thread", key);
    }
    qsort(report->threads, report->thread_count, sizeof *report->threads, by_number);
    return true;
}

/* A program's output that was saved with PAPI_REPORT set ends with a report. */
static const char *start_of_json(const char *text)
{
    const char *title;

    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    if (text[strspn(text, " \t\r\n")] != '{' && (title = strstr(text, PRINTED_REPORT_TITLE)))
        return title + strlen(PRINTED_REPORT_TITLE);
    return text;
}

bool report_parse(struct report *report, const char *text)
{
    json_error_t error;
    json_t *definitions, *threads;

    *report = (struct report){.document = json_loads(start_of_json(text), 0, &error)};
    if (!report->document)
        return refuse(report, "it is not valid JSON: line %d: %s", error.line, error.text);
    if (!parse_header(report))
        return false;
    definitions = json_object_get(report->document, "event_definitions");
    threads = json_object_get(report->document, "threads");
    if (!json_is_object(definitions) || !json_is_object(threads))
        return refuse(report, "it is not a report of regions: it lacks event_definitions or threads");
    return parse_definitions(report, definitions) && parse_threads(report, threads);
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->thread_count; i++) {
        free(report->threads[i].entries);
        free(report->threads[i].values);
        free(report->threads[i].faults);
    }
    free(report->threads);
    free(report->definitions);
    json_decref(report->document);
}
