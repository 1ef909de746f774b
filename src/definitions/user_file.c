/* A user's event file: its lines, titles and sections. */
#include <stdlib.h>
#include <string.h>

#include "definitions/built_in.h"
#include "definitions/section.h"
#include "definitions/text_file.h"
#include "definitions/title.h"
#include "os/error.h"

struct reader {
    struct definitions *into;
    const struct core_identity *cores;
    int core_count;
    struct section section;
    struct own_names own; /* found at the first CPU line that needs them */
    bool has_own_names;
    bool has_rows;
    bool has_title;
};

static int add_fault(const struct reader *reader, int line)
{
    return section_add_fault(reader->into, &reader->section, line);
}

static bool mentions(struct span line, const char *word)
{
    for (; line.start < line.end; line.start++)
        if (span_after(line, word))
            return true;
    return false;
}

/* Every type has "derived" and an underscore in its name, so a row with a misspelt keyword is no title. */
static bool may_be_title(const struct reader *reader, struct span line)
{
    return !reader->has_rows && !mentions(line, "DERIVED_") && !mentions(line, "_DERIVED");
}

/* Such as "Event,Name,Type,Terms". */
static bool is_column_heading(struct fields fields)
{
    struct span name, type;

    return fields_next(&fields, FIELD_WORD, &name) && fields_next(&fields, FIELD_WORD, &type) &&
           mentions(name, "name") && (span_is(type, "type") || span_is(type, "derived") || span_is(type, "derivation"));
}

static unsigned cores_of(struct reader *reader, const struct cpu_line *cpu)
{
    unsigned cores = cpu_line_match(cpu, reader->cores, reader->core_count);

    if (cpu->by_model || cpu_line_is_for_all(cpu))
        return cores;
    if (!reader->has_own_names)
        own_names_find(&reader->own, reader->cores, reader->core_count);
    reader->has_own_names = true;
    return cores | own_names_match(&reader->own, cpu->name);
}

static int read_cpu_line(struct reader *reader, struct span line, struct fields *fields)
{
    struct cpu_line cpu;
    int status = user_cpu_line(fields, reader->section.origin.line <= LAST_TITLE_LINE && may_be_title(reader, line),
                               reader->cores, reader->core_count, &cpu);

    if (status == CPU_LINE_IS_A_TITLE)
        return PAPI_OK;
    if (status == PAPI_OK) {
        section_add_cpu(&reader->section, cpu.name, cores_of(reader, &cpu));
        return PAPI_OK;
    }
    section_add_cpu(&reader->section, (struct span){line.end, line.end}, 0);
    return add_fault(reader, reader->section.origin.line);
}

static int read_line(struct reader *reader, struct span line)
{
    struct fields fields;
    enum keyword keyword = fields_start(&fields, line);

    if (keyword == NO_FIELDS)
        return PAPI_OK;
    if (span_length(line) > MAX_LINE_BYTES) {
        error_set("the line is longer than %d bytes; shorten it", MAX_LINE_BYTES);
        reader->section.in_cpu_lines = false;
        return add_fault(reader, reader->section.origin.line);
    }
    if (keyword == KEYWORD_CPU)
        return read_cpu_line(reader, line, &fields);
    if (keyword != KEYWORD_UNKNOWN && is_column_heading(fields))
        return PAPI_OK;
    if ((keyword == KEYWORD_UNKNOWN || fields.separator == ' ') && may_be_title(reader, line)) {
        reader->has_title = true;
        return PAPI_OK;
    }
    reader->has_rows = true;
    reader->section.in_cpu_lines = false;
    if (keyword != KEYWORD_UNKNOWN)
        return row_append(reader->into, &reader->section.origin, keyword, &fields);
    error_set("'%.*s' does not start with EVENT, PRESET or CPU; start a comment with #", QUOTED(line));
    return add_fault(reader, reader->section.origin.line);
}

static int read_text(struct definitions *into, char *text, size_t size, const char *source,
                     const struct core_identity *cores, int core_count)
{
    struct reader reader = {into, cores, core_count, .section = section_first(source, core_count)};
    int first_row = into->count, status = PAPI_OK;

    if (text_tidy(text, &size) != PAPI_OK)
        return add_fault(&reader, 0);
    struct span rest = {text, text + size};
    while (rest.start < rest.end && status == PAPI_OK && into->count - first_row <= MAX_FILE_ROWS) {
        reader.section.origin.line++;
        status = read_line(&reader, text_take_line(&rest));
    }
    if (status == PAPI_OK && into->count - first_row > MAX_FILE_ROWS) {
        error_set("the file has more than %d rows, and those after this line were not read", MAX_FILE_ROWS);
        return add_fault(&reader, reader.section.origin.line);
    }
    if (status == PAPI_OK && reader.has_title && !reader.has_rows) {
        error_set("the file has no EVENT or PRESET row; papi_event_files(5) shows the format");
        return add_fault(&reader, 0);
    }
    return status;
}

int definitions_parse(struct definitions *into, const char *text, size_t size, const char *source,
                      const struct core_identity *cores, int core_count)
{
    char *copy = malloc(size + 1);
    int status = copy ? read_text(into, memcpy(copy, text, size), size, source, cores, core_count) : fail_no_memory();

    free(copy);
    return status;
}

int definitions_load_file(struct definitions *into, const char *path, const struct core_identity *cores, int core_count)
{
    struct origin whole_file = section_first(path, core_count).origin;
    size_t size;
    char *text;
    int status = text_file_read(path, REGULAR_FILES_ONLY, MAX_FILE_BYTES, &text, &size);

    if (status == PAPI_OK)
        status = read_text(into, text, size, path, cores, core_count);
    else if (status != PAPI_ENOMEM)
        status = row_append_fault(into, &whole_file);
    free(text);
    return status;
}
