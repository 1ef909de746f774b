#include "os/error.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static _Thread_local char sentence[ERROR_SIZE];
static _Thread_local PAPIX_cause_t last_cause;

static void write_sentence(size_t start, const char *format, va_list arguments)
{
    char text[ERROR_SIZE];
    int saved = errno;

    vsnprintf(text, sizeof text - start, format, arguments);
    memcpy(sentence + start, text, strlen(text) + 1);
    errno = saved;
}

void error_set(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_sentence(0, format, arguments);
    va_end(arguments);
    last_cause = PAPIX_CAUSE_OTHER;
}

void error_set_because(PAPIX_cause_t cause, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_sentence(0, format, arguments);
    va_end(arguments);
    last_cause = cause;
}

void error_set_cause(PAPIX_cause_t cause)
{
    last_cause = cause;
}

PAPIX_cause_t error_cause(void)
{
    return sentence[0] ? last_cause : PAPIX_CAUSE_NONE;
}

void error_save(struct failure *failure)
{
    failure->cause = last_cause;
    memcpy(failure->sentence, sentence, strlen(sentence) + 1);
}

void error_restore(const struct failure *failure)
{
    last_cause = failure->cause;
    memcpy(sentence, failure->sentence, strlen(failure->sentence) + 1);
}

PAPIX_cause_t cause_of_code(int code)
{
    switch (code) {
    case PAPI_EINVAL:
    case PAPI_ENOEVST:
    case PAPI_ENOINIT:
    case PAPI_ENOCMP:
    case PAPI_EISRUN:
    case PAPI_ENOTRUN:
    case PAPI_ECOMBO:
        return PAPIX_CAUSE_BAD_USE;
    case PAPI_ENOMEM:
        return PAPIX_CAUSE_NO_MEMORY;
    case PAPI_EPERM:
        return PAPIX_CAUSE_FORBIDDEN;
    case PAPI_ECLOST:
        return PAPIX_CAUSE_COUNTERS_TAKEN;
    case PAPI_ECNFLCT:
        return PAPIX_CAUSE_DOES_NOT_FIT;
    case PAPI_ECMP_DISABLED:
        return PAPIX_CAUSE_TURNED_OFF;
    default:
        return PAPIX_CAUSE_OTHER;
    }
}

void error_append(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_sentence(strlen(sentence), format, arguments);
    va_end(arguments);
}

const char *error_text(void)
{
    return sentence;
}

void error_clear(void)
{
    sentence[0] = '\0';
}

/* Without stdio, so that a signal handler may get here, and without the SIGPIPE that would end the program. */
static void print_line(const char *format, va_list arguments)
{
    char line[ERROR_SIZE + 64] = "papi: ";
    size_t length = strlen(line);
    sigset_t broken_pipe, before;
    int saved = errno;

    vsnprintf(line + length, sizeof line - length, format, arguments);
    length = strlen(line);
    line[length++] = '\n';
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    if (arch_syscall3(SYS_write, STDERR_FILENO, (long)line, (long)length) == -EPIPE && !sigismember(&before, SIGPIPE))
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = saved;
}

void error_print(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

static bool silenced(void)
{
    const char *setting = getenv("PAPI_VERBOSE");

    return setting && strcmp(setting, "0") == 0;
}

void warn_once(atomic_bool *given, const char *format, ...)
{
    va_list arguments;

    if (atomic_load_explicit(given, memory_order_relaxed) || atomic_exchange(given, true) || silenced())
        return;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

bool verbose(void)
{
    return getenv("PAPI_VERBOSE") && !silenced();
}
