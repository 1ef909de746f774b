/* The sentences under the summary, which say what makes the counts less than they seem. */
#ifndef UTILS_PAPI_STAT_NOTES_H
#define UTILS_PAPI_STAT_NOTES_H

#include "arch/arch.h"

/* One that is there already is not added again. */
void note(const char *format, ...) PRINTF_LIKE(1, 2);

/* Names with one reason share a sentence: "LEAD a, b and 3 more: REASON." */
void note_about(const char *lead, const char *name, const char *reason);

/* NULL after the last. It holds until the next call. */
const char *note_at(int index);

#endif
