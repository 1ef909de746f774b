/* Error codes, their texts, and the debug level. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/debug.h"
#include "api/implicit.h"
#include "os/error.h"

static const char *const texts[PAPI_NUM_ERRORS] = {
    [-PAPI_OK] = "No error",
    [-PAPI_EINVAL] = "Invalid argument",
    [-PAPI_ENOMEM] = "Insufficient memory",
    [-PAPI_ESYS] = "A system call failed",
    [-PAPI_ECMP] = "Not supported by component",
    [-PAPI_ECLOST] = "The counters were lost while counting",
    [-PAPI_EBUG] = "Internal error in the library",
    [-PAPI_ENOEVNT] = "Event does not exist",
    [-PAPI_ECNFLCT] = "The event conflicts with others for the counters",
    [-PAPI_ENOTRUN] = "The event set is not running",
    [-PAPI_EISRUN] = "The event set is running",
    [-PAPI_ENOEVST] = "No such event set",
    [-PAPI_ENOTPRESET] = "Not the code of a preset",
    [-PAPI_ENOCNTR] = "The machine has no performance counters",
    [-PAPI_EMISC] = "Error of no other kind",
    [-PAPI_EPERM] = "Permission denied",
    [-PAPI_ENOINIT] = "The library is not initialised",
    [-PAPI_ENOCMP] = "No such component, or the event set has none yet",
    [-PAPI_ENOSUPP] = "Not supported",
    [-PAPI_ENOIMPL] = "Not implemented",
    [-PAPI_EBUF] = "The buffer is too small",
    [-PAPI_EINVAL_DOM] = "The domain does not suit the event",
    [-PAPI_EATTR] = "A unit mask or modifier is wrong or missing",
    [-PAPI_ECOUNT] = "Too many events, sets or descriptors",
    [-PAPI_ECOMBO] = "These features cannot be combined",
    [-PAPI_ECMP_DISABLED] = "The event's component is turned off",
    [-PAPI_EDELAY_INIT] = "The component starts on first use",
    [-PAPI_EMULPASS] = "The event needs several passes",
    [-PAPI_PARTIAL] = "Only part of the component works",
};

static atomic_int level = PAPI_QUIET;
static _Atomic PAPI_debug_handler_t handler;
static _Thread_local int last_code;
static _Thread_local bool hushed;

/* NULL past the last code: programs find the end of the list that way. */
char *PAPI_strerror(int code)
{
    return code <= 0 && code > -PAPI_NUM_ERRORS ? (char *)texts[-code] : NULL;
}

const char *PAPIX_last_error(void)
{
    return error_text();
}

PAPIX_cause_t PAPIX_last_cause(void)
{
    return error_cause();
}

void PAPI_perror(const char *prefix)
{
    bool has_prefix = prefix && *prefix, has_reason = last_code != PAPI_OK && *error_text();

    fprintf(stderr, "%s%s%s%s%s\n", has_prefix ? prefix : "", has_prefix ? ": " : "", PAPI_strerror(last_code),
            has_reason ? ": " : "", has_reason ? error_text() : "");
}

/* The one way in which the library ends a program, and only because the program has asked for it. */
static int default_handler(int code)
{
    if (level != PAPI_QUIET && code < 0 && PAPI_strerror(code))
        error_print("%s: %s", PAPI_strerror(code), error_text());
    if (level == PAPI_VERB_ESTOP && code < 0)
        exit(-code);
    return code;
}

int debug_note(int code)
{
    if (code < 0)
        last_code = code;
    return code;
}

bool implicit_hush(bool hush)
{
    bool before = hushed;

    hushed = hush;
    return before;
}

int debug_report(int code)
{
    int saved = errno;

    /* A call that fails inside the program's handler does not call it again. */
    if (debug_note(code) < 0 && !hushed) {
        hushed = true;
        debug_get().handler(code);
        hushed = false;
    }
    errno = saved;
    return code;
}

PAPI_debug_option_t debug_get(void)
{
    PAPI_debug_handler_t chosen = handler;

    return (PAPI_debug_option_t){.level = level, .handler = chosen ? chosen : default_handler};
}

int debug_set(PAPI_debug_option_t option)
{
    if (option.level < PAPI_QUIET || option.level > PAPI_VERB_ESTOP)
        return fail(PAPI_EINVAL, "%d is no debug level; use PAPI_QUIET, PAPI_VERB_ECONT or PAPI_VERB_ESTOP",
                    option.level);
    level = option.level;
    handler = option.handler;
    return PAPI_OK;
}

int PAPI_set_debug(int new_level)
{
    return debug_report(debug_set((PAPI_debug_option_t){.level = new_level, .handler = handler}));
}
