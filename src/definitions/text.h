/* Pieces of a line. Nothing here follows the program's locale, in which 'I' need not be the capital of 'i'. */
#ifndef DEFINITIONS_TEXT_H
#define DEFINITIONS_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *start;
    const char *end;
};

/* For "%.*s" in a message, which quotes no more than the start of a long text. */
#define QUOTED(span) (int)(span_length(span) < 60 ? span_length(span) : 60), (span).start

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline int upper_case(char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* Of a name that needs no braces in a formula. */
static inline bool is_name_part(char c)
{
    return (upper_case(c) >= 'A' && upper_case(c) <= 'Z') || is_digit(c) || c == '_' || c == '.' || c == ':';
}

static inline bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == ('a' ^ 'A') && upper_case(a) == upper_case(b));
}

/* What follows the word, in any letter case, at the start of the span; NULL if it does not start so. */
static inline const char *span_after(struct span span, const char *word)
{
    const char *at = span.start;

    for (; *word; word++, at++)
        if (at == span.end || !same_letter(*at, *word))
            return NULL;
    return at;
}

static inline struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

static inline struct span trimmed(const char *start, const char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (end > start && is_blank(end[-1]))
        end--;
    return (struct span){start, end};
}

static inline bool span_is(struct span span, const char *word)
{
    return span_after(span, word) == span.end;
}

#endif
