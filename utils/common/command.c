#include "utils/common/command.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "papi_ext.h"
#include "utils/common/escape.h"

static const char *command_name = "papi";
static int usage_status = 2;
static int failure_status = 1;
static bool progress_shown;

void command_identify(const struct command *command)
{
    command_name = command->name;
    if (command->usage_status)
        usage_status = command->usage_status;
    if (command->failure_status)
        failure_status = command->failure_status;
}

/* A message may quote a name from anywhere, whose escape sequences must not drive the terminal. */
static void write_lines(char *text)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        write_visible(stderr, line);
        fputs(text ? "\n" : "", stderr);
    }
}

static void print_message(const char *reason, const char *format, va_list arguments)
{
    char *text;

    progress_clear();
    fflush(stdout);
    fprintf(stderr, "%s: ", command_name);
    if (vasprintf(&text, format, arguments) < 0) {
        fputs("out of memory\n", stderr);
        return;
    }
    write_lines(text);
    free(text);
    if (reason) {
        fputs(": ", stderr);
        write_visible(stderr, reason);
    }
    fputc('\n', stderr);
}

#define PRINT_MESSAGE(reason, format)                                                                                  \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        print_message(reason, format, arguments);                                                                      \
        va_end(arguments);                                                                                             \
    } while (0)

void notice(const char *format, ...)
{
    PRINT_MESSAGE(NULL, format);
}

void library_notice(int code, const char *format, ...)
{
    PRINT_MESSAGE(library_reason(code), format);
}

void die(const char *format, ...)
{
    PRINT_MESSAGE(NULL, format);
    exit(failure_status);
}

void library_die(int code, const char *format, ...)
{
    PRINT_MESSAGE(library_reason(code), format);
    exit(failure_status);
}

void usage_error(const char *format, ...)
{
    PRINT_MESSAGE(NULL, format);
    fprintf(stderr, "Try '%s --help'.\n", command_name);
    exit(usage_status);
}

const char *library_reason(int code)
{
    const char *reason = PAPIX_last_error();

    if (!*reason)
        reason = PAPI_strerror(code);
    return reason ? reason : "unknown error";
}

int library_check(int code, const char *action)
{
    if (code < 0)
        library_die(code, "cannot %s", action);
    return code;
}

void library_start(void)
{
    const char *forced = getenv("LIBPFM_FORCE_PMU");

    library_check(PAPI_library_init(PAPI_VER_CURRENT), "start the library");
    const char *fault = PAPIX_last_error(), *verbosity = getenv("PAPI_VERBOSE");
    /* The library has printed the first itself, unless it was told to be silent. */
    if (!verbosity || strcmp(verbosity, "0") != 0)
        fault += strcspn(fault, "\n");
    while (*(fault += strspn(fault, "\n"))) {
        int length = (int)strcspn(fault, "\n");

        notice("%.*s", length, fault);
        fault += length;
    }
    if (forced)
        notice("the PMU is forced by LIBPFM_FORCE_PMU=%s, so events and counts may not be this CPU's", forced);
}

void *allocated(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

/* SIGPIPE usually ends the command first, but whoever started it may have had that signal ignored. */
static bool reader_has_gone(FILE *stream)
{
    struct pollfd output = {.fd = fileno(stream)};

    return poll(&output, 1, 0) == 1 && (output.revents & POLLERR);
}

bool output_complete(FILE *stream, const char *name)
{
    const char *cause = fflush(stream) ? strerror(errno) : "some of it was lost";

    if (!ferror(stream) || reader_has_gone(stream))
        return true;
    notice("cannot write %s: %s", name, cause);
    return false;
}

int command_finish(int status)
{
    progress_clear();
    return output_complete(stdout, "the output") ? status : failure_status;
}

void progress(const char *format, ...)
{
    char line[80];
    va_list arguments;

    if (!isatty(STDERR_FILENO))
        return;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs("\r\033[K", stderr);
    write_visible(stderr, line);
    progress_shown = true;
}

void progress_clear(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
