#include "sim/support/allocations.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"

enum { MAX_LIVE = 20000 };

static long *count, failing_count;
static void *live[MAX_LIVE];
static int live_count;

void watch_allocations(long *made, long failing)
{
    count = made;
    *count = 0;
    failing_count = failing;
}

/* After the library's destructors, and before a coverage build's runtime, which does not check its allocations. */
__attribute__((destructor(101))) static void stop_watching(void)
{
    count = NULL;
}

int live_allocations(void)
{
    return live_count;
}

static bool must_fail(void)
{
    if (!count || ++*count != failing_count)
        return false;
    errno = ENOMEM;
    return true;
}

static void *remember(void *memory)
{
    CHECK(live_count < MAX_LIVE);
    if (count && memory)
        live[live_count++] = memory;
    return memory;
}

static void forget(const void *memory)
{
    for (int i = live_count - 1; i >= 0; i--)
        if (live[i] == memory) {
            live[i] = live[--live_count];
            return;
        }
}

#define WRAP(function, parameters, arguments)                                                                          \
    void *__real_##function parameters;                                                                                \
    void *__wrap_##function parameters                                                                                 \
    {                                                                                                                  \
        return must_fail() ? NULL : remember(__real_##function arguments);                                             \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t number, size_t size), (number, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t size), (text, size))

void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

void *__wrap_realloc(void *memory, size_t size)
{
    if (must_fail())
        return NULL;
    forget(memory);
    return remember(__real_realloc(memory, size));
}

void __wrap_free(void *memory)
{
    forget(memory);
    __real_free(memory);
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;

    if (must_fail())
        return -1;
    va_start(arguments, format);
    int length = vasprintf(text, format, arguments);
    va_end(arguments);
    CHECK(length >= 0);
    remember(*text);
    return length;
}
