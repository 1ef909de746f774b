#include "regions/settings.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "api/implicit.h"
#include "definitions/text_file.h"
#include "os/error.h"

enum { DEFAULT_CALLS = 1000, DEFAULT_EVENTS = 5 };

/* Few, so that the program's own sets still find counters. A software event would make each read a system call. */
static const char *const hardware_defaults[] = {"PAPI_TOT_INS", "PAPI_TOT_CYC", NULL};
static const char *const software_defaults[] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS", "perf::CONTEXT-SWITCHES",
                                                NULL};

struct region_settings region_settings;

void region_say(const char *level, const char *format, ...)
{
    char text[ERROR_SIZE];
    va_list arguments;

    if (!region_settings.verbose)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("PAPI-HL %s: %s\n", level, text);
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

void region_event_failed(struct region_event *event, const char *reason)
{
    if (atomic_exchange(&event->failed, true))
        return;
    event->error = strdup(reason);
    region_warn("regions do not count %s: %s", event->name, reason);
    region_say("Warning", "%s is not counted: %s", event->name, reason);
}

static int look_up(struct region_event *event)
{
    struct measure_plan *plan = &region_settings.plan;
    PAPIX_description_t description = {.size = sizeof description};
    int code, index;

    if (PAPI_event_name_to_code(event->name, &code) == PAPI_OK && PAPIX_describe_event(code, &description) == PAPI_OK &&
        description.kind == PAPIX_KIND_RATIO)
        return fail(PAPI_EINVAL, "its formula gives a rate or a ratio, not a count; list its terms instead");
    if ((index = plan_add(plan, event->name)) < 0)
        return index;
    if (plan->counter_count == region_settings.countable)
        return fail(PAPI_EINVAL, "it is already counted as %s", plan->counters[plan->events[index].counters[0]].name);
    event->component = description.component;
    event->instant = description.kind == PAPIX_KIND_LEVEL;
    memcpy(event->component_name, plan->events[index].type.component_name, sizeof event->component_name);
    memcpy(event->units, plan->events[index].type.unit, sizeof event->units);
    return PAPI_OK;
}

static bool cut_suffix(char *name, const char *suffix)
{
    char *last = strrchr(name, '=');

    if (!last || strcasecmp(last, suffix) != 0)
        return false;
    *last = '\0';
    return true;
}

/* An entry has these keys of its own. */
static const char *key_for(const char *name)
{
    static const char *const taken[] = {"perf::name", "perf::parent_region_id", "perf::region_count", "perf::cycles",
                                        "perf::real_time_nsec"};

    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (strcmp(name, taken[i] + strlen("perf::")) == 0)
            return taken[i];
    return name;
}

static bool is_listed(const char *key)
{
    for (int i = 0; i < region_settings.event_count; i++)
        if (strcmp(region_settings.events[i].key, key) == 0)
            return true;
    return false;
}

/* Takes in the event that stands just past the end of the list, and moves it to its place. */
static void accept_newest(void)
{
    struct region_event *events = region_settings.events, newest;
    int last = region_settings.event_count++, position;

    if (events[last].component < 0)
        return;
    memcpy(&newest, &events[last], sizeof newest);
    position = region_settings.countable++;
    memmove(&events[position + 1], &events[position], (size_t)(last - position) * sizeof newest);
    memcpy(&events[position], &newest, sizeof newest);
}

/* An event that nobody asked for is left out in silence if it cannot be counted. */
static int add_event(const char *text, size_t length, bool asked_for)
{
    struct region_event *event = &region_settings.events[region_settings.event_count];
    bool instant, delta;

    memset(event, 0, sizeof *event);
    if (!(event->name = strndup(text, length)))
        return fail_no_memory();
    instant = cut_suffix(event->name, "=instant");
    delta = cut_suffix(event->name, "=delta");
    event->key = key_for(event->name);
    event->component = -1;
    if (!is_listed(event->key)) {
        if (look_up(event) != PAPI_OK && asked_for)
            region_event_failed(event, error_text());
    }
    event->instant = instant || (event->instant && !delta);
    if (event->component >= 0 || event->failed)
        accept_newest();
    else
        free(event->name);
    return PAPI_OK;
}

static int add_listed(const char *text)
{
    struct span list = {text, text + strlen(text)}, name;
    int status = PAPI_OK;

    for (int listed = 0; status == PAPI_OK && event_list_take(&list, &name) != 0; listed++) {
        if (listed == MAX_REGION_EVENTS) {
            region_warn("regions count only the first %d events of PAPI_EVENTS", listed);
            break;
        }
        status = add_event(name.start, span_length(name), true);
    }
    return status;
}

static int add_if_none(const char *const *names)
{
    int status = PAPI_OK;

    if (region_settings.countable > 0)
        return PAPI_OK;
    for (; status == PAPI_OK && *names; names++)
        status = add_event(*names, strlen(*names), false);
    return status;
}

static int choose_events(void)
{
    const char *list = getenv("PAPI_EVENTS");
    size_t most = list ? strnlen(list, MAX_REGION_EVENTS) : 0;
    bool hushed = implicit_hush(true);
    int status;

    region_settings.events = calloc(most + DEFAULT_EVENTS, sizeof *region_settings.events);
    status = region_settings.events ? add_listed(list ? list : "") : fail_no_memory();
    if (status == PAPI_OK)
        status = add_if_none(hardware_defaults);
    if (status == PAPI_OK)
        status = add_if_none(software_defaults);
    if (status == PAPI_OK && region_settings.countable == 0)
        region_warn("regions measure only time: %s", error_text());
    implicit_hush(hushed);
    plan_finish(&region_settings.plan);
    return status;
}

static long long calls_to_keep(void)
{
    const char *text = getenv("PAPI_HL_CALLS");
    char *end;
    long long calls;

    if (!text || !*text)
        return DEFAULT_CALLS;
    if (strcasecmp(text, "all") == 0)
        return LLONG_MAX;
    calls = strtoll(text, &end, 10);
    if (!*end && calls >= 0)
        return calls;
    region_warn("PAPI_HL_CALLS is '%s', not a whole number or 'all'; using %d", text, DEFAULT_CALLS);
    return DEFAULT_CALLS;
}

static char *output_directory(void)
{
    const char *given = secure_getenv("PAPI_OUTPUT_DIRECTORY");
    char *current, *path;

    if (given && given[0] == '/')
        return strdup(given);
    current = getcwd(NULL, 0);
    if (!given || !*given)
        return current ? current : strdup(".");
    if (asprintf(&path, "%s/%s", current ? current : ".", given) < 0)
        path = NULL;
    free(current);
    return path;
}

static void forget(void)
{
    for (int i = 0; i < region_settings.event_count; i++) {
        free(region_settings.events[i].name);
        free(region_settings.events[i].error);
    }
    free(region_settings.events);
    plan_destroy(&region_settings.plan);
    free(region_settings.directory);
    region_settings = (struct region_settings){0};
}

int region_settings_read(void)
{
    int status;

    region_settings = (struct region_settings){
        .calls = calls_to_keep(),
        .directory = output_directory(),
        .multiplex = getenv("PAPI_MULTIPLEX") != NULL,
        .plan.fitting = getenv("PAPI_MULTIPLEX") ? FIT_MULTIPLEX : FIT_OR_MULTIPLEX,
        .print_report = getenv("PAPI_REPORT") != NULL,
        .verbose = getenv("PAPI_HL_VERBOSE") != NULL,
    };
    status = region_settings.directory ? choose_events() : fail_no_memory();
    if (status != PAPI_OK) {
        forget();
        return status;
    }
    for (int i = 0; i < region_settings.countable; i++)
        region_say("Info", "counting %s", region_settings.events[i].name);
    return PAPI_OK;
}
