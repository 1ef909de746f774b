#include "utils/papi_import/import.h"

#include <stdarg.h>

#include "definitions/text.h"
#include "os/array.h"

struct import import;

static void **blocks;
static int block_count;
static json_t *values, *events_by_name, *metrics_by_name;

static void *kept(void *memory)
{
    blocks = allocated(array_with_room(blocks, block_count, sizeof *blocks));
    return blocks[block_count++] = allocated(memory);
}

char *text(const char *format, ...)
{
    va_list arguments;
    char *printed;

    va_start(arguments, format);
    int length = vasprintf(&printed, format, arguments);
    va_end(arguments);
    return kept(length < 0 ? NULL : printed);
}

json_t *held(json_t *value)
{
    json_array_append_new(values, value);
    return value;
}

void import_begin(void)
{
    json_prepare(NULL);
    values = json_array();
    events_by_name = held(json_object());
    metrics_by_name = held(json_object());
    import = (struct import){.group_abouts = held(json_object()), .kernel_entries = held(json_array())};
}

void import_end(void)
{
    while (block_count > 0)
        free(blocks[--block_count]);
    free(blocks);
    blocks = NULL;
    free(import.events);
    free(import.metrics);
    json_decref(values);
}

const char *field(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    if (json_is_integer(value))
        return text("%lld", (long long)json_integer_value(value));
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *name_from(const char *words)
{
    char *name = text("%.100s", words), *end = name;

    for (const char *at = name; *at; at++)
        if (is_name_part(*at) || (*at == '-' && end > name))
            *end++ = *at;
        else if (end > name && end[-1] != '_')
            *end++ = '_';
    end -= end > name && end[-1] == '_' && words[strlen(words) - 1] != '_';
    *end = '\0';
    return name;
}

/* The indices of those that have the name. */
static json_t *namesakes(json_t *index, const char *name)
{
    char key[128];
    size_t length = 0;

    for (; name[length] && length < sizeof key - 1; length++)
        key[length] = (char)(name[length] == '.' && index == events_by_name ? '_' : upper_case(name[length]));
    key[length] = '\0';
    if (!json_object_get(index, key))
        json_object_set_new_nocheck(index, key, json_array());
    return json_object_get(index, key);
}

static bool overlap(struct audience one, struct audience other)
{
    return (!*one.cpus || !*other.cpus || strcmp(one.cpus, other.cpus) == 0) &&
           (!*one.kind || !*other.kind || strcmp(one.kind, other.kind) == 0);
}

const struct vendor_event *find_event(const char *name, struct audience audience)
{
    const json_t *indices = namesakes(events_by_name, name);

    for (size_t i = 0; i < json_array_size(indices); i++) {
        const struct vendor_event *event = import.events[json_integer_value(json_array_get(indices, i))];

        if (overlap(event->audience, audience))
            return event;
    }
    return NULL;
}

struct vendor_metric *find_metric(const char *name, struct audience audience)
{
    const json_t *indices = namesakes(metrics_by_name, name);

    for (size_t i = 0; i < json_array_size(indices); i++) {
        struct vendor_metric *metric = import.metrics[json_integer_value(json_array_get(indices, i))];

        if (overlap(metric->audience, audience))
            return metric;
    }
    return NULL;
}

static bool same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

void add_event(struct vendor_event event)
{
    const struct vendor_event *earlier = find_event(event.name, event.audience);

    if (earlier && same_text(earlier->terms, event.terms) && same_text(earlier->pmu, event.pmu))
        return;
    if (earlier)
        event.refusal = "another event has that name; for a hybrid CPU, give Intel's mapfile.csv too";
    else if (!*event.name || strcmp(event.name, name_from(event.name)) != 0 || strchr(event.name, ':'))
        event.refusal = "a name may hold up to 100 letters, digits and _ . -";
    if (!earlier)
        json_array_append_new(namesakes(events_by_name, event.name), json_integer(import.event_count));
    import.has_core_events |= event.is_core && !event.refusal;
    import.events = allocated(array_with_room(import.events, import.event_count, sizeof(struct vendor_event *)));
    import.events[import.event_count++] = memcpy(kept(malloc(sizeof event)), &event, sizeof event);
}

struct vendor_metric *add_metric(struct vendor_metric metric)
{
    struct vendor_metric *earlier = find_metric(metric.name, metric.audience);

    if (earlier && same_text(earlier->written, metric.written) && same_text(earlier->factor, metric.factor) &&
        (earlier->aliases == metric.aliases || json_equal(earlier->aliases, metric.aliases)))
        return earlier;
    if (earlier)
        metric.refusal = "another metric has that name";
    else
        json_array_append_new(namesakes(metrics_by_name, metric.name), json_integer(import.metric_count));
    metric.groups = held(json_object());
    metric.uses = held(json_object());
    import.metrics = allocated(array_with_room(import.metrics, import.metric_count, sizeof(struct vendor_metric *)));
    return import.metrics[import.metric_count++] = memcpy(kept(malloc(sizeof metric)), &metric, sizeof metric);
}

/* A group called default would change what papi_stat counts. */
void join_groups(struct vendor_metric *metric, const char *list)
{
    for (size_t length; *list; list += length + (list[length] == ';')) {
        const char *name = name_from(text("%.*s", (int)(length = strcspn(list, ";")), list));

        if (*name && !span_is(span_of(name), "default") && !span_is(span_of(name), "No_group"))
            json_object_set_new(metric->groups, name, json_true());
    }
}
