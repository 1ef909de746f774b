#include "regions/messages.h"

#include <stdarg.h>
#include <stdio.h>

#include "os/error.h"

static atomic_bool is_verbose;

void region_set_verbose(bool verbose)
{
    is_verbose = verbose;
}

void region_say(const char *level, const char *format, ...)
{
    char text[ERROR_SIZE];
    va_list arguments;

    if (!is_verbose)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("PAPI-HL %s: %s\n", level, text);
    fflush(stdout);
}

void region_warn(const char *format, ...)
{
    char text[ERROR_SIZE];
    atomic_bool given = false;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    warn_once(&given, "%s", text);
}

void region_warn_not_counted(const char *events, const char *reason)
{
    region_warn("regions do not count %s: %s", events, reason);
    region_say("Warning", "%s is not counted: %s", events, reason);
}
