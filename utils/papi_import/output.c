/* The event file and the metric file, each in sections for the CPUs that its definitions are for. */
#include "definitions/text.h"
#include "utils/papi_import/import.h"

enum { MAX_DESCRIPTION = 1000 };

static const char *cpu_line(struct audience audience)
{
    if (!*audience.cpus && !*audience.kind)
        return "CPU,any";
    return text("CPU,imported,%s%s%s", *audience.cpus ? audience.cpus : "GenuineIntel,*,*", *audience.kind ? "," : "",
                audience.kind);
}

/* On one line, and cut between characters. */
static const char *one_line(const char *words)
{
    char *line = text("%.*s", MAX_DESCRIPTION + 1, words);
    size_t length = strlen(line);

    if (length > MAX_DESCRIPTION)
        for (length = MAX_DESCRIPTION; length > 0 && (line[length] & 0xc0) == 0x80;)
            length--;
    line[length] = '\0';
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = ' ';
    return line;
}

/* The reader drops the blank that keeps a spreadsheet from taking the text for a formula. */
static void write_row(FILE *stream, const struct vendor_event *event, const char *term)
{
    fprintf(stream, "EVENT,%s,NOT_DERIVED,\"%s\"", event->name, term);
    if (*event->about) {
        fprintf(stream, ",LDESC,\"%s", strchr("=+-@", *event->about) ? " " : "");
        for (const char *at = one_line(event->about); *at; at++)
            fprintf(stream, *at == '"' ? "\"%c" : "%c", *at);
        fputc('"', stream);
    }
    fputc('\n', stream);
}

void write_events(FILE *stream)
{
    const char *section = "CPU,any";

    for (int i = 0; i < import.event_count; i++) {
        const struct vendor_event *event = import.events[i];

        if (event->refusal)
            continue;
        if (strcmp(section, cpu_line(event->audience)) != 0)
            fprintf(stream, "%s\n", section = cpu_line(event->audience));
        write_row(stream, event, event->pmu ? text("%s/%s/", event->pmu, event->terms) : event->terms);
    }
}

static void write_attribute(FILE *stream, const char *attribute, const char *words)
{
    char *line = text("%s", one_line(words ? words : ""));

    /* "# " would begin a comment. */
    for (char *at = line; (at = strstr(at, "# "));)
        memmove(at + 1, at + 2, strlen(at + 1));
    if (*line)
        fprintf(stream, "  %s: %s\n", attribute, line);
}

static void write_section(FILE *stream, const json_t *members)
{
    json_t *uses = held(json_object()), *groups = held(json_object()), *member, *value;
    const char *name;
    size_t index;

    json_array_foreach(members, index, member)
        json_object_update_missing(uses, import.metrics[json_integer_value(member)]->uses);
    json_object_foreach(uses, name, value) fprintf(stream, "%s\n", json_string_value(value));
    json_array_foreach(members, index, member)
    {
        const struct vendor_metric *metric = import.metrics[json_integer_value(member)];

        fprintf(stream, "\nmetric %s = %s\n", metric->name, metric->formula);
        write_attribute(stream, "label",
                        metric->label && strcmp(metric->label, metric->name) != 0 ? metric->label : NULL);
        write_attribute(stream, "unit", metric->unit);
        write_attribute(stream, "about", metric->about);
        json_object_foreach(metric->groups, name, value)
        {
            if (!json_object_get(groups, name))
                json_put(groups, name, json_array());
            json_array_append_new(json_object_get(groups, name), json_text(metric->name));
        }
    }
    json_object_foreach(groups, name, value)
    {
        fprintf(stream, "\ngroup %s =", name);
        json_array_foreach(value, index, member) fprintf(stream, " %s", json_string_value(member));
        fputc('\n', stream);
        write_attribute(stream, "about", field(import.group_abouts, name));
    }
}

void write_metrics(FILE *stream)
{
    json_t *sections = held(json_object()), *members;
    const char *line;

    for (int i = 0; i < import.metric_count; i++) {
        if (import.metrics[i]->refusal)
            continue;
        line = cpu_line(import.metrics[i]->audience);
        if (!json_object_get(sections, line))
            json_put(sections, line, json_array());
        json_array_append_new(json_object_get(sections, line), json_integer(i));
    }
    json_object_foreach(sections, line, members)
    {
        fprintf(stream, "\n%s\n", line);
        write_section(stream, members);
    }
}
