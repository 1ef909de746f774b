/* Splitting a line of an event file into fields, whichever separator and quotes it uses. */
#ifndef DEFINITIONS_FIELDS_H
#define DEFINITIONS_FIELDS_H

#include "definitions/text.h"

enum keyword { NO_FIELDS, KEYWORD_CPU, KEYWORD_PRESET, KEYWORD_EVENT, KEYWORD_UNKNOWN };

/* In a formula # is the clock rate. In a text it can be a word, and more kinds of quotes enclose it. */
enum field_kind { FIELD_WORD, FIELD_FORMULA, FIELD_TEXT };

struct fields {
    struct span rest;
    char separator;
    bool may_have_comment;
    bool unclosed_quote;
    bool no_closing_apostrophe; /* remembered, or a line of them would take quadratic time */
};

/* Reads the first field. What follows it is the line's separator. */
enum keyword fields_start(struct fields *fields, struct span line);

/* The next field that is not empty, without its padding and quotes; false at the end of the line. */
bool fields_next(struct fields *fields, enum field_kind kind, struct span *field);

#endif
