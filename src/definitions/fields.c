#include "definitions/fields.h"

#include <string.h>

static bool is_separator(char c)
{
    return c == ',' || c == ';' || c == '|';
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Blanks separate only where no other separator follows the keyword. */
static bool find_separator(struct fields *fields)
{
    const char *at = fields->rest.start;

    fields->separator = ' ';
    for (; at < fields->rest.end && is_blank(*at); at++)
        if (*at == '\t')
            fields->separator = '\t';
    if (at == fields->rest.end || !is_separator(*at))
        return at > fields->rest.start || at == fields->rest.end;
    fields->separator = *at;
    return true;
}

enum keyword fields_start(struct fields *fields, struct span line)
{
    static const char *const words[] = {[KEYWORD_CPU] = "CPU", [KEYWORD_PRESET] = "PRESET", [KEYWORD_EVENT] = "EVENT"};
    bool in_quotes = false;

    for (; line.start < line.end && (is_blank(*line.start) || is_separator(*line.start) || is_quote(*line.start));
         line.start++)
        in_quotes ^= is_quote(*line.start);
    if (line.start == line.end || *line.start == '#')
        return NO_FIELDS;
    *fields = (struct fields){.rest = line, .may_have_comment = memchr(line.start, '#', span_length(line)) != NULL};
    for (enum keyword keyword = KEYWORD_CPU; keyword < KEYWORD_UNKNOWN; keyword++) {
        const char *after = span_after(line, words[keyword]);

        if (!after)
            continue;
        if (in_quotes) {
            after = trimmed(after, line.end).start;
            if (after == line.end || !is_quote(*after++))
                break;
        }
        fields->rest.start = after;
        return find_separator(fields) ? keyword : KEYWORD_UNKNOWN;
    }
    return KEYWORD_UNKNOWN;
}

static char closer_of(char opener, enum field_kind kind)
{
    static const char pairs[] = "()<>{}[]";

    if (is_quote(opener))
        return opener;
    for (const char *pair = pairs; kind == FIELD_TEXT && *pair; pair += 2)
        if (pair[0] == opener)
            return pair[1];
    return '\0';
}

static bool field_ends_at(const struct fields *fields, const char *at)
{
    while (at < fields->rest.end && is_blank(*at) && *at != fields->separator)
        at++;
    return at == fields->rest.end || *at == fields->separator || *at == '#';
}

/* A closer counts only at the end of a field and when not doubled, so "(a) or b" and 'it's' stay whole. */
static bool take_enclosed(struct fields *fields, char closer, struct span *field)
{
    const char *start = fields->rest.start + 1, *end = fields->rest.end;

    if (closer == '\'' && fields->no_closing_apostrophe)
        return false;
    for (const char *at = start; (at = memchr(at, closer, (size_t)(end - at))) != NULL; at++) {
        if (closer == '"' && at + 1 < end && at[1] == '"') {
            at++;
        } else if (field_ends_at(fields, at + 1)) {
            *field = trimmed(start, at);
            fields->rest.start = at + 1;
            return true;
        } else if (closer != '\'') {
            return false;
        }
    }
    fields->unclosed_quote |= closer == '"';
    fields->no_closing_apostrophe |= closer == '\'';
    return false;
}

/* In a text, "# of faults" and "erratum #12" are not comments. */
static const char *find_comment(struct span field, enum field_kind kind)
{
    for (const char *at = field.start; at < field.end; at++) {
        if (*at != '#')
            continue;
        if (kind == FIELD_WORD || (at > field.start && is_blank(at[-1]) && (at + 1 == field.end || !is_digit(at[1]))))
            return at;
    }
    return NULL;
}

static struct span take_plain(struct fields *fields, enum field_kind kind)
{
    const char *start = fields->rest.start, *comment = NULL;
    const char *end = memchr(start, fields->separator, span_length(fields->rest));

    if (!end)
        end = fields->rest.end;
    if (fields->may_have_comment && kind != FIELD_FORMULA)
        comment = find_comment((struct span){start, end}, kind);
    fields->rest.start = comment ? fields->rest.end : end;
    return trimmed(start, comment ? comment : end);
}

bool fields_next(struct fields *fields, enum field_kind kind, struct span *field)
{
    struct span *rest = &fields->rest;

    do {
        char closer;

        while (rest->start < rest->end && (*rest->start == fields->separator || is_blank(*rest->start)))
            rest->start++;
        if (rest->start == rest->end)
            return false;
        closer = closer_of(*rest->start, kind);
        if (!closer || !take_enclosed(fields, closer, field))
            *field = take_plain(fields, kind);
        else if (kind == FIELD_WORD && field->start < field->end && *field->start == '#')
            field->start = field->end = rest->start = rest->end;
    } while (field->start == field->end);
    return true;
}
