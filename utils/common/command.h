/* What every command does in the same way: its flags, its messages, starting the library and ending. */
#ifndef UTILS_COMMON_COMMAND_H
#define UTILS_COMMON_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "arch/arch.h"

/* One row of the table from which come the parser, --help and, through --help, bash completion. */
struct flag {
    char letter;       /* or 0 */
    const char *name;  /* without its dashes, or NULL */
    const char *value; /* NULL if it takes none. Completion knows words that begin with EVENT, FILE or FOLDER */
    const char *help;  /* NULL ends the table */

    /* What becomes of the flag: each of these that is set is used. One with text or number is refused if it is
     * given again with another value. */
    bool *given;
    const char **text;
    int *number; /* a whole number from min to max */
    int min, max;
    void (*take)(const char *value); /* called each time, so it must add up its values or have text too */
};

struct command {
    const char *name;
    const char *operands;     /* as the usage line shows them; NULL refuses any */
    const char *summary;      /* --help prints this before the flags, */
    const char *details;      /* and this, if set, after them */
    const struct flag *flags; /* or NULL; -h, --help and --version are added */
    bool flags_end_at_operand;
    int usage_status;   /* 2 if left out */
    int failure_status; /* 1 if left out */
};

/* Call it first. Gives the index in argv of the first operand, and exits after --help, --version or a bad flag. */
int command_parse(const struct command *command, int argc, char **argv);

/* Each prints "NAME: TEXT" on standard error. The library_ forms add ": " and the reason for the failed call. */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);
void library_notice(int code, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void library_die(int code, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* The library's sentence for the call that just failed with code; valid until the next call. */
const char *library_reason(int code);

/* Dies with the library's reason if code is negative, and else gives it back. */
int library_check(int code, const char *action);

/* PAPI_library_init, with notices for the faults of the user's event files and for a forced PMU. */
void library_start(void);

/* Dies if memory is NULL: `char *copy = allocated(strdup(name));`. */
void *allocated(void *memory);

/* Flushes the stream, and gives false, after a notice, if any write to it failed. A closed pipe is no failure. */
bool output_complete(FILE *stream, const char *name);

/* `return command_finish(status);` ends main. It gives the failure status if standard output was not written. */
int command_finish(int status);

/* Shows one line on standard error, in place of the last, if that is a terminal. Notices clear it. */
void progress(const char *format, ...) PRINTF_LIKE(1, 2);
void progress_clear(void);

/* For flags.c: whose name and statuses the calls above use. */
void command_identify(const struct command *command);

#endif
