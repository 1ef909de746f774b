#include "metrics/file.h"

#include <stdio.h>

#include "definitions/title.h"
#include "os/error.h"

enum { FAULTS_SHOWN = 4, MAX_NAME = 127, NOT_FOUND = -1 };

const char *const attribute_words[ATTRIBUTES] = {"label", "unit", "about", "approximate", "unavailable", "shown"};
static const char *const sort_words[] = {"metric", "let", "event", "group"};

struct reader {
    struct metrics *metrics;
    struct faults *faults;
    struct entry origin;          /* the path, line, source and cores of the current line */
    struct entry *last;           /* which attributes belong to */
    struct own_names table_names; /* found at the first CPU line that needs them */
    int first_entry, sections;
    bool has_table_names, in_cpu_lines, has_title, has_body, after_fault;
};

void faults_add(struct faults *faults, const char *path, int line)
{
    size_t used = strlen(faults->text);
    char place[16] = "";

    if (line > 0)
        snprintf(place, sizeof place, ":%d", line);
    if (faults->count++ < FAULTS_SHOWN)
        snprintf(faults->text + used, sizeof faults->text - used, "%s%s%s: %s", used ? "\n" : "", path, place,
                 error_text());
}

int faults_status(const struct faults *faults)
{
    if (faults->count == 0)
        return PAPI_OK;
    error_set_because(PAPIX_CAUSE_BAD_FILE, "%s", faults->text);
    if (faults->count > FAULTS_SHOWN)
        error_append("\nand %d more faults", faults->count - FAULTS_SHOWN);
    return PAPI_EINVAL;
}

static int index_of(struct span word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (span_is(word, words[i]))
            return i;
    return NOT_FOUND;
}

/* The first of any of the characters, or the end. */
static const char *find(struct span text, const char *characters)
{
    for (const char *found; *characters; characters++)
        if ((found = memchr(text.start, *characters, span_length(text))))
            text.end = found;
    return text.end;
}

/* Ends the text in place. Nothing may read past that afterwards. */
static const char *cut_out(struct span text)
{
    *(char *)text.end = '\0';
    return text.start;
}

static int check_name(struct span name)
{
    static const char *const reserved[] = {"seconds", "min", "max", "if", "else", "and", "or"};

    if (span_length(name) == 0 || span_length(name) > MAX_NAME)
        return fail(PAPI_EINVAL, "a name of 1 to %d bytes must come before the '='", MAX_NAME);
    for (const char *at = name.start; at < name.end; at++)
        if (!is_name_part(*at) && *at != '-')
            return fail(PAPI_EINVAL, "'%.*s' is no name; use letters, digits and _ . : - and put the rest in a label",
                        QUOTED(name));
    if (index_of(name, reserved, sizeof reserved / sizeof *reserved) != NOT_FOUND)
        return fail(PAPI_EINVAL, "'%.*s' has a meaning in formulas; choose another name", QUOTED(name));
    return PAPI_OK;
}

static int any_term(void *context, struct span name)
{
    (void)context;
    (void)name;
    return 0;
}

static int check_text(const struct entry *entry)
{
    struct span list = span_of(entry->text), name;
    struct formula *formula;
    int status;

    if (entry->sort == ENTRY_EVENT && !*entry->text)
        return fail(PAPI_EINVAL, "an event's name must follow the '='");
    if (entry->sort >= ENTRY_EVENT) {
        while ((status = event_list_take(&list, &name)) > 0)
            continue;
        return status;
    }
    if ((status = formula_compile_named(entry->text, any_term, NULL, &formula)) == PAPI_OK)
        formula_free(formula);
    return status;
}

/* A faulty definition is kept, so that whatever uses its name says why it has no value. */
static int read_definition(struct reader *reader, enum entry_sort sort, struct span line)
{
    struct entry entry = reader->origin;
    struct metrics *metrics = reader->metrics;

    line.end = find(line, "#");
    const char *equals = find(line, "=");
    struct span name = trimmed(line.start, equals);
    if (equals == line.end)
        return fail(PAPI_EINVAL, "'%.*s' is no definition such as 'metric NAME = FORMULA'; start a comment with #",
                    QUOTED(name));
    if (check_name(name) != PAPI_OK)
        return PAPI_EINVAL;
    entry.sort = sort;
    entry.text = cut_out(trimmed(equals + 1, line.end));
    entry.name = cut_out(name);
    int status = entry.source == SOURCE_BUILT_IN ? PAPI_OK : check_text(&entry);
    if (status == PAPI_EINVAL &&
        !(entry.attributes[UNAVAILABLE] = keep_printed(metrics, "%s:%d: %s", entry.path, entry.line, error_text())))
        return PAPI_ENOMEM;
    if (status == PAPI_ENOMEM || catalog_add(metrics, &entry) != PAPI_OK)
        return PAPI_ENOMEM;
    reader->last = metrics->entries[metrics->entry_count - 1];
    return status;
}

static int read_attribute(const struct reader *reader, enum attribute attribute, struct span text)
{
    if (!reader->last && reader->after_fault)
        return PAPI_OK;
    if (!reader->last)
        return fail(PAPI_EINVAL, "'%s' must follow a definition", attribute_words[attribute]);
    text = trimmed(text.start + (text.start < text.end && (*text.start == ':' || *text.start == '=')), text.end);
    for (const char *at = text.start + 1; at < text.end; at++)
        if (*at == '#' && is_blank(at[-1]) && (at + 1 == text.end || is_blank(at[1])))
            text = trimmed(text.start, at);
    if (span_length(text) >= 2 && *text.start == '"' && text.end[-1] == '"')
        text = (struct span){text.start + 1, text.end - 1};
    if (attribute != UNAVAILABLE || !reader->last->attributes[UNAVAILABLE])
        reader->last->attributes[attribute] = cut_out(text);
    return PAPI_OK;
}

/* A name is that of a line that has matched by model, here or in the table of presets. */
static unsigned cores_of(struct reader *reader, const struct cpu_line *cpu)
{
    const struct machine *machine = &reader->metrics->machine;
    struct own_names *names = &reader->metrics->cpu_names;
    unsigned cores = cpu_line_match(cpu, machine->cores, machine->core_count);

    if (cpu->by_model && (cores & ~own_names_match(names, cpu->name)) && names->count < MAX_OWN_NAMES) {
        names->names[names->count] = cpu->name;
        names->cores[names->count++] = cores;
    }
    if (cpu->by_model || cpu_line_is_for_all(cpu))
        return cores;
    if (reader->origin.source != SOURCE_BUILT_IN && !reader->has_table_names) {
        own_names_find(&reader->table_names, machine->cores, machine->core_count);
        reader->has_table_names = true;
    }
    return cores | own_names_match(names, cpu->name) | own_names_match(&reader->table_names, cpu->name);
}

static int read_cpu_line(struct reader *reader, struct fields *fields)
{
    const struct machine *machine = &reader->metrics->machine;
    struct cpu_line cpu;
    int status = user_cpu_line(fields, !reader->has_body && reader->origin.line <= LAST_TITLE_LINE, machine->cores,
                               machine->core_count, &cpu);

    if (status == CPU_LINE_IS_A_TITLE)
        return PAPI_OK;
    if (!reader->in_cpu_lines)
        reader->origin.cores = 0;
    reader->sections += !reader->in_cpu_lines && !(status == PAPI_OK && cpu_line_is_for_all(&cpu));
    reader->in_cpu_lines = true;
    reader->last = NULL;
    if (status == PAPI_OK)
        reader->origin.cores |= cores_of(reader, &cpu);
    return status;
}

static int read_line(struct reader *reader, struct span line)
{
    struct span word = {line.start, find(line, " \t:=")}, rest = trimmed(word.end, line.end);
    int attribute = index_of(word, attribute_words, ATTRIBUTES), sort = index_of(word, sort_words, ENTRY_GROUP + 1);
    struct fields fields;
    enum keyword keyword = fields_start(&fields, line);

    if (keyword == NO_FIELDS)
        return PAPI_OK;
    if (keyword == KEYWORD_CPU && find(line, "=#") == find(line, "#"))
        return read_cpu_line(reader, &fields);
    /* A title, unless it looks like a definition that lacks its '='. */
    if (!reader->has_body && find(line, sort == NOT_FOUND ? "=" : "=*/+({_") == line.end) {
        reader->has_title = true;
        return PAPI_OK;
    }
    reader->has_body = true;
    reader->in_cpu_lines = false;
    if (attribute != NOT_FOUND)
        return read_attribute(reader, (enum attribute)attribute, rest);
    reader->last = NULL;
    return sort == NOT_FOUND ? read_definition(reader, ENTRY_METRIC, line)
                             : read_definition(reader, (enum entry_sort)sort, rest);
}

int file_parse(struct metrics *metrics, char *text, size_t size, const char *path, int source, struct faults *faults)
{
    struct reader reader = {metrics,
                            faults,
                            {.path = path, .source = source, .cores = all_cores(metrics)},
                            .first_entry = metrics->entry_count};
    int status = source == SOURCE_BUILT_IN ? PAPI_OK : text_tidy(text, &size);

    if (status != PAPI_OK) {
        faults_add(faults, path, 0);
        return PAPI_OK;
    }
    for (struct span rest = {text, text + size}; rest.start < rest.end;) {
        struct span line = text_take_line(&rest);

        reader.origin.line++;
        if ((status = read_line(&reader, trimmed(line.start, line.end))) == PAPI_ENOMEM)
            return status;
        if (metrics->entry_count - reader.first_entry > MAX_DEFINITIONS) {
            status = fail(PAPI_EINVAL, "the file has more than %d definitions; split it", MAX_DEFINITIONS);
            rest.start = rest.end;
        }
        if (status != PAPI_OK)
            faults_add(faults, path, reader.origin.line);
        reader.after_fault |= status != PAPI_OK;
    }
    if (metrics->entry_count == reader.first_entry && faults->count == 0 &&
        (reader.has_title || !memchr(text, '#', size))) {
        error_set("the file defines no metric; papi_metric_files(5) shows the format");
        faults_add(faults, path, 0);
    }
    /* Where a report does not say which CPU made it, a user who gives a file for just one is believed. */
    if (!metrics->machine.is_known && source >= FIRST_USER_SOURCE && reader.sections == 1)
        for (int i = reader.first_entry; i < metrics->entry_count; i++)
            metrics->entries[i]->cores = 1;
    return PAPI_OK;
}
