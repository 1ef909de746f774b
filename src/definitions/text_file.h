/* Users' text files and lists of events, for the library and the commands alike. A failure's sentence leaves out the
 * file's name, so that the caller can put "NAME: " or "NAME:LINE: " before it. */
#ifndef DEFINITIONS_TEXT_FILE_H
#define DEFINITIONS_TEXT_FILE_H

#include "definitions/text.h"

/* The library never waits for a pipe. A command may, as its user can interrupt it. */
enum file_sort { REGULAR_FILES_ONLY, PIPES_TOO };

/* The file's bytes with a NUL after them, for the caller to free. The limit holds for a pipe too. */
int text_file_read(const char *path, enum file_sort sort, size_t limit, char **text, size_t *size);

/* Undoes, in place, what editors and web pages do: lines end with LF, byte order marks and spaces of no width go, and
 * no-break spaces become blanks. Refuses UTF-16 and binary data. There must be room for a NUL at text[*size]. */
int text_tidy(char *text, size_t *size);

/* Takes the first line, without its LF, off a tidy text. */
struct span text_take_line(struct span *text);

/* Takes the first name off a list. Commas, semicolons, quotes and blanks of any sort part names, except inside
 * pmu/.../. Gives 1, or 0 at the end. Where the closing slash is missing it fails, but still takes the name. */
int event_list_take(struct span *list, struct span *name);

#endif
