/* The parts of the web page, which needs no other file. */
#ifndef UTILS_PROFILE_HTML_H
#define UTILS_PROFILE_HTML_H

#include "utils/profile/sheet.h"

void html_begin(FILE *stream, const char *title);
void html_element(FILE *stream, const char *tag, const char *text);
void html_sheet(FILE *stream, const struct sheet *sheet);
void html_end(FILE *stream);

/* The flame graph, functions, regions, lines and annotated source of one event. folder is --source, or NULL. */
void html_event(FILE *stream, const struct selection *selection, const char *folder);

#endif
