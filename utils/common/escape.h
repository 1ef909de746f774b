/* Writing users' text so that it stays text. */
#ifndef UTILS_COMMON_ESCAPE_H
#define UTILS_COMMON_ESCAPE_H

#include <stdio.h>

/* A copy, to be freed, in which each byte that is not part of valid UTF-8 has become U+FFFD. */
char *utf8_repaired(const char *text);

/* A copy, to be freed, that a terminal shows and does not obey: control characters, those that turn the direction of
 * writing, and bytes that are not UTF-8 are spelled as escapes, such as \n or \x1b. */
char *text_visible(const char *text);
void write_visible(FILE *stream, const char *text);

/* A CSV field in double quotes, whatever it holds. These three make control characters visible on a terminal. */
void write_quoted(FILE *stream, const char *text);

/* A CSV field of text: quoted if need be, and after an apostrophe if a spreadsheet would take it for a formula. */
void write_csv_text(FILE *stream, const char *text);

/* The same, but quoted unless it is empty. */
void write_csv_prose(FILE *stream, const char *text);

/* The content of an element, or of a quoted attribute, in XML or HTML. */
void write_markup_text(FILE *stream, const char *text);

#endif
