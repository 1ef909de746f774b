#include "support/check.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The limit only ends a hang. */
enum { SKIPPED = 77, CASE_SECONDS = 240 };

static const char *program, *current;

void skip(const char *format, ...)
{
    va_list arguments;

    printf("SKIP %s/%s: ", program, current);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    fflush(stdout);
    _exit(SKIPPED);
}

void check_failed(const char *file, int line, const char *format, ...)
{
    va_list arguments;

    printf("    %s:%d: ", file, line);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n    last error: %s\n", PAPIX_last_error());
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

void check_range(const char *file, int line, const char *what, long long value, long long low, long long high)
{
    if (value < low || value > high)
        check_failed(file, line, "%s is %lld, not from %lld to %lld", what, value, low, high);
}

void check_equal(const char *file, int line, const char *what, long long value, long long expected)
{
    if (value != expected)
        check_failed(file, line, "%s is %lld, not %lld", what, value, expected);
}

void check_contains(const char *file, int line, const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        check_failed(file, line, "\"%s\" lacks \"%s\"", text ? text : "(null)", part);
}

static int run_case(const struct test_case *test)
{
    int status;

    current = test->name;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(CASE_SECONDS);
        test->run();
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return EXIT_FAILURE;
    if (WIFSIGNALED(status))
        printf("    ended by %s\n", strsignal(WTERMSIG(status)));
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static bool chosen(const char *name, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0)
            return true;
    return argc == 1;
}

int run_cases(const struct test_case *cases, size_t count, int argc, char **argv)
{
    int passed = 0, failed = 0;

    program = basename(argv[0]);
    for (size_t i = 0; i < count; i++) {
        int status = chosen(cases[i].name, argc, argv) ? run_case(&cases[i]) : SKIPPED;

        if (status == SKIPPED)
            continue;
        printf("%s %s/%s\n", status ? "FAIL" : "PASS", program, cases[i].name);
        status ? failed++ : passed++;
    }
    return failed ? EXIT_FAILURE : passed ? EXIT_SUCCESS : SKIPPED;
}
