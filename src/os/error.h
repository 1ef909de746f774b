/* The sentence that goes with a return code, and the little that the library writes to standard error. */
#ifndef OS_ERROR_H
#define OS_ERROR_H

#include <stdatomic.h>

#include "arch/arch.h"
#include "papi.h"

enum { ERROR_SIZE = PAPI_HUGE_STR_LEN };

/* Replaces, or continues, the calling thread's sentence. An argument may be error_text() itself. */
void error_set(const char *format, ...) PRINTF_LIKE(1, 2);
void error_append(const char *format, ...) PRINTF_LIKE(1, 2);
const char *error_text(void);
void error_clear(void);

/* Records the cause and the remedy, with no full stop, and gives the code. */
#define fail(code, ...) (error_set(__VA_ARGS__), (code))
#define fail_no_memory() fail(PAPI_ENOMEM, "out of memory; free some, or raise the limit that ulimit -v shows")
#define fail_null(argument) fail(PAPI_EINVAL, "the argument '%s' is NULL", argument)

/* One line on standard error, whatever PAPI_VERBOSE says. */
void error_print(const char *format, ...) PRINTF_LIKE(1, 2);

/* For a wrong result that no return code can carry: one line on standard error, unless *given or PAPI_VERBOSE=0. */
void warn_once(atomic_bool *given, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether PAPI_VERBOSE asks for more than warnings. */
bool verbose(void);

#endif
