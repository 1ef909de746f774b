/* The sentence that goes with a return code, and the little that the library writes to standard error. */
#ifndef OS_ERROR_H
#define OS_ERROR_H

#include <stdatomic.h>

#include "arch/arch.h"
#include "papi_ext.h"

enum { ERROR_SIZE = PAPI_HUGE_STR_LEN };

/* Replaces, or continues, the calling thread's sentence. An argument may be error_text() itself. */
void error_set(const char *format, ...) PRINTF_LIKE(1, 2);
void error_append(const char *format, ...) PRINTF_LIKE(1, 2);
const char *error_text(void);
void error_clear(void);

/* error_set makes the cause PAPIX_CAUSE_OTHER. To put a sentence inside another, keep its cause with fail_within. */
PAPIX_cause_t error_cause(void);
void error_set_cause(PAPIX_cause_t cause);
void error_set_because(PAPIX_cause_t cause, const char *format, ...) PRINTF_LIKE(2, 3);
PAPIX_cause_t cause_of_code(int code);

/* For keeping a failure across trials that leave their own. */
struct failure {
    PAPIX_cause_t cause;
    char sentence[ERROR_SIZE];
};

void error_save(struct failure *failure);
void error_restore(const struct failure *failure);

/* Each records why and what to do, with no full stop, and gives the code. fail takes the cause that the code implies.
 */
#define fail_because(cause, code, ...) (error_set_because(cause, __VA_ARGS__), (code))
#define fail(code, ...) fail_because(cause_of_code(code), code, __VA_ARGS__)
#define fail_within(code, ...) fail_because(error_cause(), code, __VA_ARGS__)
#define fail_no_memory() fail(PAPI_ENOMEM, "out of memory; free some, or raise the limit that ulimit -v shows")
#define fail_null(argument) fail(PAPI_EINVAL, "the argument '%s' is NULL", argument)

/* One line on standard error, whatever PAPI_VERBOSE says. */
void error_print(const char *format, ...) PRINTF_LIKE(1, 2);

/* For a wrong result that no return code can carry: one line on standard error, unless *given or PAPI_VERBOSE=0. */
void warn_once(atomic_bool *given, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether PAPI_VERBOSE asks for more than warnings. */
bool verbose(void);

#endif
