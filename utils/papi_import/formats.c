/* Telling the formats apart, and reading those that are JSON. */
#include <stdlib.h>

#include "definitions/text_file.h"
#include "os/error.h"
#include "utils/papi_import/import.h"

static const char *plain_unit(const char *unit)
{
    return span_after(span_of(unit), "percent") || *unit == '%' ? "%" : unit;
}

static void read_intel_metric(const json_t *entry, struct audience audience)
{
    json_t *aliases = held(json_object()), *item;
    size_t index;

    json_array_foreach(json_object_get(entry, "Events"), index, item)
        json_put(aliases, field(item, "Alias"), json_text(field(item, "Name")));
    json_array_foreach(json_object_get(entry, "Constants"), index, item)
        json_put(aliases, field(item, "Alias"), json_text(text("#%s", field(item, "Name"))));
    join_groups(add_metric((struct vendor_metric){.name = name_from(field(entry, "MetricName")),
                                                  .unit = plain_unit(field(entry, "UnitOfMeasure")),
                                                  .about = field(entry, "BriefDescription"),
                                                  .audience = audience,
                                                  .dialect = DIALECT_INTEL,
                                                  .written = field(entry, "Formula"),
                                                  .aliases = aliases}),
                field(entry, "MetricGroup"));
}

/* ScaleUnit is a factor and then a unit, as in "100%" and "1e3per_1k_instr". */
static void read_perf_metric(const json_t *entry, struct audience audience)
{
    const char *scale = field(entry, "ScaleUnit"), *unit = field(entry, "Unit");
    char *end;
    bool is_scaled = strtod(scale, &end) != 1 && end > scale;

    if (span_after(span_of(unit), "cpu_"))
        audience.kind = name_from(unit);
    join_groups(
        add_metric((struct vendor_metric){.name = name_from(field(entry, "MetricName")),
                                          .unit = plain_unit(end + strspn(end, " ")),
                                          .about = field(entry, "BriefDescription"),
                                          .audience = audience,
                                          .written = field(entry, "MetricExpr"),
                                          .factor = is_scaled ? text("%.*s", (int)(end - scale), scale) : NULL}),
        field(entry, "MetricGroup"));
}

static int read_arm(json_t *document, struct audience audience)
{
    const json_t *product = json_object_get(document, "product_configuration");
    unsigned long implementer = strtoul(field(product, "implementer"), NULL, 0);
    unsigned long part = strtoul(field(product, "part_num"), NULL, 0);
    const char *name;
    json_t *entry, *member;
    size_t index;

    if (!*audience.cpus && implementer > 0 && implementer <= 0xff && part <= 0xfff)
        audience.cpus = text("arm,%#lx,%#lx", implementer, part);
    json_object_foreach(json_object_get(document, "events"), name, entry)
    {
        const char *code = field(entry, "code");
        char *end;
        const char *raw = text("r%llx", strtoull(code, &end, span_after(span_of(code), "0x") ? 16 : 10));

        add_event((struct vendor_event){name, field(entry, "title"), audience, NULL, raw,
                                        is_digit(*code) && !*end ? NULL : "it has no code", true});
    }
    json_object_foreach(json_object_get(document, "metrics"), name, entry) add_metric(
        (struct vendor_metric){name_from(name), field(entry, "title"), plain_unit(field(entry, "units")),
                               field(entry, "description"), audience, DIALECT_ARM, .written = field(entry, "formula")});
    json_object_foreach(json_object_get(json_object_get(document, "groups"), "metrics"), name, entry)
    {
        json_put(import.group_abouts, name_from(name), json_text(field(entry, "title")));
        json_array_foreach(json_object_get(entry, "metrics"), index, member)
        {
            struct vendor_metric *metric =
                find_metric(json_is_string(member) ? json_string_value(member) : "", audience);

            if (metric)
                join_groups(metric, name);
            else
                add_metric(
                    (struct vendor_metric){.name = name_from(json_is_string(member) ? json_string_value(member) : ""),
                                           .audience = audience,
                                           .written = "",
                                           .refusal = "a group names it, but the file does not define it"});
        }
    }
    return PAPI_OK;
}

static bool is_kernel_entry(const json_t *entry)
{
    return *field(entry, "EventName") || *field(entry, "MetricName") || *field(entry, "ArchStdEvent") ||
           *field(entry, "CountersNumGeneric");
}

static int read_json(json_t *document, struct audience audience)
{
    const json_t *events = json_object_get(document, "Events"), *metrics = json_object_get(document, "Metrics");
    json_t *entry;
    size_t index, before = json_array_size(import.kernel_entries);

    if (json_is_object(json_object_get(document, "events")) || json_is_object(json_object_get(document, "metrics")))
        return read_arm(document, audience);
    json_array_foreach(events, index, entry) read_vendor_event(entry, audience);
    json_array_foreach(metrics, index, entry) read_intel_metric(entry, audience);
    json_array_foreach(document, index, entry) if (is_kernel_entry(entry))
        json_array_append_new(import.kernel_entries, json_pack("[Oss]", entry, audience.cpus, audience.kind));
    if (json_is_array(events) || json_is_array(metrics) || json_array_size(import.kernel_entries) > before)
        return PAPI_OK;
    /* The kernel's metricgroups.json says what each group is for. */
    const char *name;
    bool describes_groups = json_object_size(document) > 0;
    json_object_foreach(document, name, entry) describes_groups &= json_is_string(entry);
    if (describes_groups)
        return json_object_update(import.group_abouts, document);
    return fail(PAPI_EINVAL, "it is JSON, but holds no events or metrics in Intel's, the kernel's or Arm's format");
}

int read_contents(char *contents, size_t size, const char *path, struct audience audience)
{
    json_error_t error;

    if (text_tidy(contents, &size) != PAPI_OK)
        return fail(PAPI_EINVAL, "%s: %s", path, error_text());
    char first = contents[strspn(contents, " \t\n")];
    if (first != '{' && first != '[')
        return read_likwid(contents, path, audience);
    json_t *document = json_loadb(contents, size, 0, &error);
    if (!document)
        return fail(PAPI_EINVAL, "%s:%d: bad JSON: %s", path, error.line, error.text);
    return read_json(held(document), audience) == PAPI_OK ? PAPI_OK : fail(PAPI_EINVAL, "%s: %s", path, error_text());
}

static const char *key_of(const char *name)
{
    char *key = text("%s", name_from(name));

    for (char *at = key; *at; at++)
        *at = (char)upper_case(*at);
    return key;
}

static const char *name_of(const json_t *entry)
{
    return *field(entry, "EventName") ? field(entry, "EventName") : field(entry, "MetricName");
}

/* An entry with ArchStdEvent is the entry of that name, with fields of its own, and takes its place. */
static void inherit(void)
{
    json_t *standard = held(json_object()), *waiting;
    size_t index;

    json_array_foreach(import.kernel_entries, index, waiting) if (!*field(json_array_get(waiting, 0), "ArchStdEvent"))
        json_object_set(standard, key_of(name_of(json_array_get(waiting, 0))), waiting);
    json_array_foreach(import.kernel_entries, index, waiting)
    {
        json_t *entry = json_array_get(waiting, 0),
               *base = json_object_get(standard, key_of(field(entry, "ArchStdEvent")));

        if (!*field(entry, "ArchStdEvent") || !base)
            continue;
        json_object_update_missing(entry, json_array_get(base, 0));
        json_array_append_new(base, json_true());
    }
}

void finish_reading(void)
{
    enum { ENTRY, CPUS, KIND, REPLACED };
    json_t *waiting;
    size_t index;

    inherit();
    json_array_foreach(import.kernel_entries, index, waiting) import.is_x86 |=
        *field(json_array_get(waiting, ENTRY), "UMask") != '\0';
    json_array_foreach(import.kernel_entries, index, waiting)
    {
        const json_t *entry = json_array_get(waiting, ENTRY);
        struct audience audience = {json_string_value(json_array_get(waiting, CPUS)),
                                    json_string_value(json_array_get(waiting, KIND))};

        if (json_array_get(waiting, REPLACED))
            continue;
        if (*field(entry, "EventName"))
            read_vendor_event(entry, audience);
        if (*field(entry, "MetricName"))
            read_perf_metric(entry, audience);
        if (!*name_of(entry) && *field(entry, "ArchStdEvent"))
            add_event((struct vendor_event){field(entry, "ArchStdEvent"), "", audience,
                                            .refusal = "it is the architecture's; give the JSON files of the "
                                                       "architecture's own folder too"});
    }
}
