#include "definitions/row.h"

#include <stdlib.h>
#include <string.h>

#include "definitions/presets.h"
#include "os/error.h"

/* A row's strings lie behind it in one allocation, which is as long as its line. */
struct draft {
    struct definition *row;
    char *room;
};

static inline const char *keep(struct draft *draft, struct span text)
{
    char *kept = memcpy(draft->room, text.start, span_length(text));

    draft->room += span_length(text);
    *draft->room++ = '\0';
    return kept;
}

/* With each doubled quotation mark made single. */
static const char *keep_text(struct draft *draft, struct span text)
{
    char *kept = draft->room;

    for (const char *quote; (quote = memchr(text.start, '"', span_length(text))) != NULL;) {
        keep(draft, (struct span){text.start, quote + 1});
        draft->room--;
        text.start = quote + 1 + (quote + 1 < text.end && quote[1] == '"');
    }
    keep(draft, text);
    return kept;
}

static int start_row(struct definitions *into, const struct origin *origin, size_t text_size, struct draft *draft)
{
    struct span source = {origin->source, origin->source + strlen(origin->source)};
    struct definition *row;

    if (into->count == into->capacity) {
        int capacity = into->capacity ? 2 * into->capacity : 128;
        struct definition **rows = realloc(into->rows, (size_t)capacity * sizeof(struct definition *));

        if (!rows)
            return fail_no_memory();
        into->rows = rows;
        into->capacity = capacity;
    }
    row = malloc(sizeof *row + span_length(source) + 1 + span_length(origin->cpu) + 1 + text_size);
    if (!row)
        return fail_no_memory();
    *row = (struct definition){.name = "", .preset = -1, .cores = origin->cores, .line = origin->line};
    row->short_description = row->long_description = row->note = "";
    *draft = (struct draft){row, (char *)(row + 1)};
    row->source = keep(draft, source);
    row->cpu = keep(draft, origin->cpu);
    into->rows[into->count++] = row;
    return PAPI_OK;
}

static int read_name(struct draft *draft, enum keyword keyword, struct fields *fields)
{
    struct definition *row = draft->row;
    struct span name;

    if (!fields_next(fields, FIELD_WORD, &name))
        return fail(PAPI_EINVAL, "the row has no name; write EVENT,NAME,TYPE and then the terms");
    if (span_length(name) >= PAPI_MAX_STR_LEN)
        return fail(PAPI_EINVAL, "the name is longer than %d bytes; shorten it", PAPI_MAX_STR_LEN - 1);
    row->name = keep_text(draft, name);
    row->preset = preset_index(row->name);
    if (row->preset < 0 && keyword == KEYWORD_PRESET && span_after(name, "PAPI_"))
        return fail(PAPI_EINVAL, "no preset is called %s; papi_avail lists them, and EVENT defines a new name",
                    row->name);
    return PAPI_OK;
}

static int read_type(struct fields *fields, enum derivation *type)
{
    struct span word;

    if (fields_next(fields, FIELD_WORD, &word)) {
        for (*type = NOT_DERIVED; *type <= DERIVED_INFIX; (*type)++)
            if (span_is(word, derivation_name(*type)))
                return PAPI_OK;
        error_set("'%.*s' is not a type", QUOTED(word));
    } else {
        error_set("the row has no type");
    }
    *type = NOT_DERIVED;
    error_append("; use NOT_DERIVED, or DERIVED_ followed by ADD, SUB, CMPD, PS, ADD_PS, POSTFIX or INFIX");
    return PAPI_EINVAL;
}

static const char **text_named(struct definition *row, struct span key)
{
    if (span_is(key, "NOTE"))
        return &row->note;
    if (span_is(key, "LDESC"))
        return &row->long_description;
    return span_is(key, "SDESC") ? &row->short_description : NULL;
}

static bool has_slash(struct span text)
{
    return memchr(text.start, '/', span_length(text)) != NULL;
}

/* The fields of cpu/event=0xc0,umask=0/ are one term. */
static const char *keep_term(struct draft *draft, struct span field, struct fields *fields)
{
    const char *term = keep(draft, field), *slash = strchr(term, '/');
    bool open = slash && !strchr(slash + 1, '/') && has_slash(fields->rest);

    while (open && fields_next(fields, FIELD_WORD, &field)) {
        draft->room[-1] = ',';
        keep(draft, field);
        open = !has_slash(field);
    }
    return term;
}

static int open_parentheses(const char *text)
{
    int open = 0;

    for (; *text; text++)
        open += (*text == '(') - (*text == ')');
    return open;
}

/* The fields of min(N0,N1) are one formula. */
static const char *keep_formula(struct draft *draft, struct span field, struct fields *fields)
{
    const char *formula = keep(draft, field);
    int open = strpbrk(formula, "mM") ? open_parentheses(formula) : 0;

    while (open > 0 && fields_next(fields, FIELD_FORMULA, &field)) {
        draft->room[-1] = fields->separator == ' ' ? ' ' : ',';
        open += open_parentheses(keep(draft, field));
    }
    return formula;
}

/* The key, which is the first field, is empty at the end of the line. */
static int read_texts(struct draft *draft, struct span key, struct fields *fields)
{
    while (span_length(key) > 0) {
        const char **text = text_named(draft->row, key);

        if (!text)
            return fail(PAPI_EINVAL,
                        "'%.*s' stands where SDESC, LDESC or NOTE should; put the terms first, and quote a text that "
                        "holds the separator",
                        QUOTED(key));
        if (!fields_next(fields, FIELD_TEXT, &key))
            break;
        if (text_named(draft->row, key))
            continue;
        *text = keep_text(draft, key);
        if (!fields_next(fields, FIELD_WORD, &key))
            break;
    }
    return PAPI_OK;
}

static int read_terms_and_texts(struct draft *draft, struct fields *fields, const char *terms[MAX_TERMS], int *count)
{
    struct span field;

    while (fields_next(fields, FIELD_WORD, &field)) {
        if (text_named(draft->row, field))
            return read_texts(draft, field, fields);
        if (*count == MAX_TERMS)
            return fail(PAPI_EINVAL, "the row has more than %d terms; split it into several events", MAX_TERMS);
        if (*count == 0 && is_digit(*field.start) && derivation_has_text(draft->row->type))
            return fail(PAPI_EINVAL, "'%.*s' is not an event; write numbers with a decimal point and no commas",
                        QUOTED(field));
        terms[(*count)++] = keep_term(draft, field, fields);
    }
    return PAPI_OK;
}

static int read_definition(struct draft *draft, struct fields *fields)
{
    struct definition *row = draft->row;
    const char *terms[MAX_TERMS], *formula = "";
    struct span field;
    int count = 0, status = read_type(fields, &row->type);

    if (status != PAPI_OK)
        return status;
    if (derivation_has_text(row->type) && fields_next(fields, FIELD_FORMULA, &field))
        formula = keep_formula(draft, field, fields);
    status = read_terms_and_texts(draft, fields, terms, &count);
    if (fields->unclosed_quote)
        return fail(PAPI_EINVAL, "a quotation mark is not closed; close it on the same line");
    if (status == PAPI_OK)
        status = formula_compile(row->type, formula, count, &row->formula);
    if (status != PAPI_OK)
        return status;
    row->terms = malloc((size_t)count * sizeof *terms); // NOLINT(clang-analyzer-optin.portability.UnixAPI): not 0
    if (!row->terms)
        return fail_no_memory();
    memcpy(row->terms, terms, (size_t)count * sizeof *terms);
    row->term_count = count;
    return PAPI_OK;
}

static void drop_last(struct definitions *definitions)
{
    struct definition *row = definitions->rows[--definitions->count];

    formula_free(row->formula);
    free(row->terms);
    free((char *)row->fault);
    free(row);
}

/* Turns the status of reading the last row into its fault. */
static int finish_row(struct definitions *into, int status)
{
    struct definition *row = into->rows[into->count - 1];

    if (status == PAPI_OK)
        return PAPI_OK;
    if (status != PAPI_ENOMEM)
        row->fault = strdup(error_text());
    if (row->fault)
        return PAPI_OK;
    drop_last(into);
    return fail_no_memory();
}

int row_append(struct definitions *into, const struct origin *origin, enum keyword keyword, struct fields *fields)
{
    struct draft draft;
    int status = start_row(into, origin, span_length(fields->rest) + 1, &draft);

    if (status != PAPI_OK)
        return status;
    status = read_name(&draft, keyword, fields);
    if (origin->cores == 0)
        return PAPI_OK;
    return finish_row(into, status == PAPI_OK ? read_definition(&draft, fields) : status);
}

int row_append_fault(struct definitions *into, const struct origin *origin)
{
    struct draft draft;
    int status = start_row(into, origin, 0, &draft);

    return status == PAPI_OK ? finish_row(into, PAPI_EINVAL) : status;
}

void definitions_free(struct definitions *definitions)
{
    while (definitions->count > 0)
        drop_last(definitions);
    free(definitions->rows);
    *definitions = (struct definitions){0};
}
