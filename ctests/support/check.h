/* The test harness. A test program is a list of cases:
 *
 *     static void counts_page_faults(void) { CHECK_OK(...); CHECK_RANGE(faults, 1000, 1005); }
 *     TEST_MAIN(CASE(counts_page_faults), CASE(...))
 *
 * Each case runs in a process of its own and gives one line: "PASS name", "FAIL name" or "SKIP name: reason".
 * Arguments choose cases by name. */
#ifndef CTESTS_SUPPORT_CHECK_H
#define CTESTS_SUPPORT_CHECK_H

#include <stdbool.h>
#include <stddef.h>

#include <papi.h>
#include <papi_ext.h>

struct test_case {
    const char *name;
    void (*run)(void);
};

// clang-format off
#define CASE(function) {#function, function}
// clang-format on
#define TEST_MAIN(...)                                                                                                 \
    int main(int argc, char **argv)                                                                                    \
    {                                                                                                                  \
        static const struct test_case cases[] = {__VA_ARGS__};                                                         \
        return run_cases(cases, sizeof cases / sizeof *cases, argc, argv);                                             \
    }

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, "%s", #condition))
#define CHECK_RANGE(value, low, high)                                                                                  \
    check_range(__FILE__, __LINE__, #value, (long long)(value), (long long)(low), (long long)(high))
#define CHECK_EQ(value, expected) check_equal(__FILE__, __LINE__, #value, (long long)(value), (long long)(expected))
#define CHECK_OK(call) CHECK_EQ(call, PAPI_OK)
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)
#define CHECK_REASON(part) CHECK_CONTAINS(PAPIX_last_error(), part)

int run_cases(const struct test_case *cases, size_t count, int argc, char **argv);
_Noreturn void skip(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void check_failed(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void check_range(const char *file, int line, const char *what, long long value, long long low, long long high);
void check_equal(const char *file, int line, const char *what, long long value, long long expected);
void check_contains(const char *file, int line, const char *text, const char *part);

#endif
