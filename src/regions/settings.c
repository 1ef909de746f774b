#include "regions/settings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/implicit.h"
#include "definitions/text.h"
#include "os/clock.h"
#include "os/error.h"
#include "os/kernel.h"
#include "os/settings.h"
#include "regions/memory.h"
#include "regions/messages.h"

enum {
    DEFAULT_CALLS = 1000,
    DEFAULT_TRACE_MB = 32,
    DEFAULT_CHECKPOINT_SECONDS = 10,
    BYTES_FOR_SINGLE_CALLS = 12000000, /* of a report */
    MILLISECOND = 1000000,
    MOST_WAIT_MS = 2000
};
#define SECOND 1000000000LL

_Atomic(const struct region_settings *) region_settings;
_Atomic(struct region_plan *) region_plan;

static atomic_int is_being_read;

/* A variable's value without the blanks around it; empty if it is not set. */
static struct span value_of(const char *variable)
{
    const char *text = getenv(variable);
    struct span value = {text ? text : "", NULL};

    value.start += strspn(value.start, " \t\r\n");
    value.end = value.start + strlen(value.start);
    while (value.end > value.start && strchr(" \t\r\n", value.end[-1]))
        value.end--;
    return value;
}

static bool says_off(struct span value)
{
    return span_is(value, "0") || span_is(value, "no") || span_is(value, "off") || span_is(value, "false");
}

static bool is_on(const char *variable, bool by_default)
{
    struct span value = value_of(variable);

    return span_length(value) == 0 ? by_default : !says_off(value);
}

/* A number with a decimal point or comma, times `unit`; or -1. strtod would follow the program's locale. */
static long long number_in(struct span value, long long unit)
{
    long long whole = 0, part = 0, weight = unit;
    const char *at = value.start;

    for (; at < value.end && is_digit(*at); at++)
        whole = whole < LLONG_MAX / 20 / unit ? whole * 10 + (*at - '0') : LLONG_MAX / 2 / unit;
    if (unit > 1 && at < value.end && (*at == '.' || *at == ','))
        for (at++; at < value.end && is_digit(*at); at++)
            part += (*at - '0') * (weight /= 10);
    return at == value.end ? whole * unit + part : -1;
}

static long long amount_in(const char *variable, long long unit, long long by_default, const char *what)
{
    struct span value = value_of(variable);
    long long amount = says_off(value) ? 0 : number_in(value, unit);

    if (amount < 0)
        region_warn("%s is '%.*s', not %s; it is ignored", variable, QUOTED(value), what);
    return amount < 0 || span_length(value) == 0 ? by_default : amount;
}

static bool counts_process(void)
{
    struct span value = value_of("PAPI_HL_SCOPE");

    if (span_length(value) > 0 && !span_is(value, "process") && !span_is(value, "thread"))
        region_warn("PAPI_HL_SCOPE is '%.*s', not 'thread' or 'process'; regions count their own thread",
                    QUOTED(value));
    return span_is(value, "process");
}

static const char *output_directory(void)
{
    const char *given = setting_of_path("PAPI_OUTPUT_DIRECTORY"), *kept = NULL;
    char *current, *path;

    if (given && given[0] == '/')
        return region_memory_for_text(given, strlen(given));
    current = getcwd(NULL, 0);
    given = given ? given : "";
    if (asprintf(&path, "%s%s%s", current ? current : ".", *given ? "/" : "", given) >= 0) {
        kept = region_memory_for_text(path, strlen(path));
        free(path);
    }
    free(current);
    return kept;
}

/* As many entries as fill the bytes that a report may spend on them. A name's length is a guess. */
static long long entries_in_budget(const struct region_events *events)
{
    enum { ENTRY_BYTES = 150, VALUE_BYTES = 16 };
    long long bytes = ENTRY_BYTES;

    for (int i = 0; i < events->column_count; i++)
        bytes += (long long)(strlen(events->columns[i].key) + VALUE_BYTES) * (events->column_count > 4 ? 2 : 1);
    return BYTES_FOR_SINGLE_CALLS / bytes;
}

static void read_calls(struct region_settings *settings)
{
    settings->calls = span_is(value_of("PAPI_HL_CALLS"), "all")
                          ? LLONG_MAX
                          : amount_in("PAPI_HL_CALLS", 1, -1, "a whole number or 'all'");
    settings->entry_budget = settings->calls < 0 ? entries_in_budget(&settings->events) : LLONG_MAX;
    settings->calls = settings->calls < 0 ? DEFAULT_CALLS : settings->calls;
}

static char command_path[32] = "/proc/self/cmdline";

void region_settings_take_command_of(pid_t pid)
{
    snprintf(command_path, sizeof command_path, "/proc/%d/cmdline", (int)pid);
}

static void describe_machine(struct region_settings *settings)
{
    ssize_t size = kernel_read_file(command_path, settings->command, sizeof settings->command);

    settings->command_size = size > 0 ? (size_t)size : 0;
    settings->domain = PAPI_get_opt(PAPI_DEFDOM, NULL);
    machine_cpu(&settings->cpu);
    settings->max_mhz = machine_max_mhz();
    settings->min_mhz = clock_min_mhz();
}

static int read_all(struct region_settings *settings, struct region_plan **plan)
{
    const long long megabyte = 1000000;
    int status;

    region_set_verbose(is_on("PAPI_HL_VERBOSE", false));
    settings->counts_process = counts_process();
    settings->takes_signals = is_on("PAPI_HL_SIGNALS", true);
    settings->prints_report = is_on("PAPI_REPORT", false);
    settings->flush_ns = amount_in("PAPI_HL_FLUSH", SECOND, 0, "a number of seconds");
    settings->checkpoint_ns =
        amount_in("PAPI_HL_CHECKPOINT", SECOND, DEFAULT_CHECKPOINT_SECONDS * SECOND, "a number of seconds");
    if (is_on("PAPI_HL_TRACE", false))
        settings->trace_bytes = amount_in("PAPI_HL_TRACE_MB", megabyte, DEFAULT_TRACE_MB * megabyte, "a number");
    if (!(settings->directory = output_directory()))
        return fail_no_memory();
    status = region_events_choose(&settings->events, is_on("PAPI_MULTIPLEX", false) ? FIT_MULTIPLEX : FIT_OR_MULTIPLEX,
                                  settings->counts_process ? PLACE_PROCESS : PLACE_THREAD, plan);
    if (status != PAPI_OK)
        return status;
    read_calls(settings);
    describe_machine(settings);
    return PAPI_OK;
}

static int read_and_publish(void)
{
    struct region_plan *plan, *none = NULL;
    struct region_settings *settings;
    int status = implicit_init(PAPI_HIGH_LEVEL_INITED);

    if (status < 0)
        return status;
    region_memory_prepare();
    if (!(settings = region_memory_for_settings(sizeof *settings)))
        return fail_no_memory();
    if ((status = read_all(settings, &plan)) != PAPI_OK)
        return status;
    if (atomic_compare_exchange_strong(&region_plan, &none, plan)) {
        region_events_announce(&settings->events);
        region_settings = settings;
    } else {
        region_plan_free(plan);
    }
    return PAPI_OK;
}

/* One thread reads, and the others wait, but not for ever: the reader may need a lock that one of them holds, such as
 * the loader's. They then read for themselves, and the first to finish wins. */
int region_settings_read(void)
{
    int status = PAPI_OK;

    for (int waited_ms = 0; !region_settings && status == PAPI_OK; waited_ms++) {
        if (!region_plan && (!atomic_exchange(&is_being_read, true) || waited_ms > MOST_WAIT_MS)) {
            bool hushed = implicit_hush(true);

            status = read_and_publish();
            implicit_hush(hushed);
            is_being_read = false;
        } else {
            nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
        }
    }
    return status;
}

/* Another thread may have been reading at the fork. */
void region_settings_note_fork(void)
{
    is_being_read = false;
    if (!region_settings)
        region_plan = NULL;
}
