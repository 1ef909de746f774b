/* Telling a CPU line from a title such as "CPU events" at the head of a user's file. */
#ifndef DEFINITIONS_TITLE_H
#define DEFINITIONS_TITLE_H

#include "definitions/cpu_line.h"

enum { CPU_LINE_IS_A_TITLE = 1 };

/* Telling them apart searches the table, so it is done only so far down a file. */
enum { LAST_TITLE_LINE = 1000 };

/* cpu_line_parse, which may also give CPU_LINE_IS_A_TITLE. A line that could be either is a failure. */
int user_cpu_line(struct fields *fields, bool may_be_title, const struct core_identity *cores, int core_count,
                  struct cpu_line *line);

#endif
