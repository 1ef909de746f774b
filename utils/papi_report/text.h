/* Text that is built up in memory. */
#ifndef PAPI_REPORT_TEXT_H
#define PAPI_REPORT_TEXT_H

#include <stdarg.h>

#include "utils/common/command.h"
#include "utils/common/escape.h"

/* Each gives text to be freed, and dies if memory runs out. */
char *text_copy(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_format_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Adds a word to text that may be NULL, after the separator if it is not the first. */
void text_append(char **text, const char *separator, const char *word);

#endif
