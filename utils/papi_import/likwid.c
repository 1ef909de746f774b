/* A LIKWID group file: SHORT, then EVENTSET with "COUNTER EVENT" lines, METRICS with "NAME [UNIT] FORMULA", and LONG.
 */
#include "definitions/text_file.h"
#include "os/error.h"
#include "utils/papi_import/import.h"

enum part { BETWEEN, EVENTSET, METRICS };

struct group {
    const char *name;
    struct audience audience;
    json_t *counters;
    int metric_count;
};

static const char *copy_of(struct span span)
{
    return text("%.*s", (int)span_length(span), span.start);
}

static struct span first_word(struct span line)
{
    struct span word = {line.start, line.start};

    while (word.end < line.end && !is_blank(*word.end))
        word.end++;
    return word;
}

/* Groups share names such as CPI, and one group may use a name twice, with two units. */
static const char *free_name(const struct group *group, const struct vendor_metric *metric)
{
    const char *name = metric->name;

    for (int try = 1; find_metric(name, group->audience) && try < 100; try++)
        name = try == 1 ? text("%.60s_%.40s", metric->name, group->name) : text("%.60s_%d", metric->name, try);
    return name;
}

static int read_metric(struct group *group, struct span line)
{
    struct span formula = {line.end, line.end}, label, unit = {line.end, line.end};

    while (formula.start > line.start && !is_blank(formula.start[-1]))
        formula.start--;
    label = trimmed(line.start, formula.start);
    if (span_length(label) == 0)
        return fail(PAPI_EINVAL, "a metric needs a name and then a formula");
    const char *bracket = memrchr(label.start, '[', span_length(label));
    if (bracket && bracket > label.start && label.end[-1] == ']') {
        unit = (struct span){bracket + 1, label.end - 1};
        label = trimmed(label.start, bracket);
    }
    struct vendor_metric metric = {
        name_from(copy_of(label)), copy_of(label), copy_of(unit),    NULL,
        group->audience,           DIALECT_LIKWID, copy_of(formula), .aliases = group->counters};
    metric.name = free_name(group, &metric);
    json_object_set_new(add_metric(metric)->groups, group->name, json_true());
    group->metric_count++;
    return PAPI_OK;
}

/* A formula may name the counter with its options or without. It stands for "COUNTER[:OPTION...] EVENT". */
static int read_counter(const struct group *group, struct span line)
{
    struct span counter = first_word(line), event = first_word(trimmed(counter.end, line.end));
    char *name = text("%s", copy_of(counter));

    if (span_length(event) == 0)
        return fail(PAPI_EINVAL, "'%.*s' is not a counter and then an event", QUOTED(line));
    for (char *at = name; *at; at++)
        *at = (char)upper_case(*at);
    const char *meaning = text("%s %s", name, copy_of(event));
    name[strcspn(name, ":")] = '\0';
    json_put(group->counters, name, json_text(meaning));
    return PAPI_OK;
}

static const char *group_name(const char *path)
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *name = name_from(text("%.*s", (int)strcspn(base, "."), base));

    return *name && !span_is(span_of(name), "default") ? name : "likwid";
}

int read_likwid(const char *contents, const char *path, struct audience audience)
{
    struct group group = {group_name(path), audience, held(json_object()), 0};
    enum part part = BETWEEN;
    bool has_eventset = false;
    int number = 0, status = PAPI_OK;

    for (struct span rest = span_of(contents); rest.start < rest.end && status == PAPI_OK; number++) {
        struct span line = text_take_line(&rest), word = first_word(line = trimmed(line.start, line.end));

        if (span_is(line, "LONG") || (span_length(word) == 4 && memcmp(word.start, "LONG", 4) == 0))
            break;
        if (span_length(line) == 0 || *line.start == '#')
            continue;
        if (span_is(line, "EVENTSET") || span_is(line, "METRICS"))
            has_eventset |= (part = span_is(line, "METRICS") ? METRICS : EVENTSET) == EVENTSET;
        else if (part == BETWEEN && span_is(word, "SHORT"))
            json_put(import.group_abouts, group.name, json_text(copy_of(trimmed(word.end, line.end))));
        else if (part != BETWEEN)
            status = part == METRICS ? read_metric(&group, line) : read_counter(&group, line);
    }
    if (status != PAPI_OK)
        return fail(status, "%s:%d: %s", path, number, error_text());
    if (!has_eventset)
        return fail(PAPI_EINVAL, "%s: it is neither JSON nor a LIKWID group, which has a line EVENTSET", path);
    return group.metric_count ? PAPI_OK : fail(PAPI_EINVAL, "%s: the group has no METRICS", path);
}
