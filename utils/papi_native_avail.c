#include <ctype.h>
#include <string.h>

#include "utils/common/banner.h"
#include "utils/common/events.h"
#include "utils/common/sde_listing.h"

enum { MAX_WORDS = 64, DESCRIPTION_WIDTH = 66 };

struct words {
    const char *text[MAX_WORDS];
    int count;
};

static bool check, no_masks, itanium_only, json;
static const char *chosen, *sde_file;
static struct words included, excluded;

static void add_word(struct words *words, const char *text)
{
    if (words->count == MAX_WORDS)
        usage_error("-i and -x can each be given at most %d times", MAX_WORDS);
    words->text[words->count++] = text;
}

static void include(const char *text)
{
    add_word(&included, text);
}

static void exclude(const char *text)
{
    add_word(&excluded, text);
}

static const struct flag flags[] = {
    {'c', "check", NULL, "try each event, and mark with <NA> those that cannot count", .given = &check},
    {'e', NULL, "EVENT", "describe one event", .text = &chosen},
    {'i', NULL, "TEXT", "keep the events whose names hold TEXT, in any letter case", .take = include},
    {'x', NULL, "TEXT", "leave out the events whose names hold TEXT", .take = exclude},
    {0, "noqual", NULL, "leave out unit masks and modifiers", .given = &no_masks},
    {0, "sde", "FILE", "load that library, and list its software-defined events too (or -sde)", .text = &sde_file},
    JSON_FLAG(&json),
    {0, "darr", NULL, "keep Itanium's events with a data range: none", .given = &itanium_only},
    {0, "dear", NULL, "keep Itanium's events with a data address: none", .given = &itanium_only},
    {0, "iarr", NULL, "keep Itanium's events with an instruction range: none", .given = &itanium_only},
    {0, "iear", NULL, "keep Itanium's events with an instruction address: none", .given = &itanium_only},
    {0, "opcm", NULL, "keep Itanium's events that match opcodes: none", .given = &itanium_only},
    {0, "nogroups", NULL, "has no effect", .given = NULL},
    {0},
};

static const struct command command = {
    .name = "papi_native_avail",
    .summary = "Lists the native events of each component, with their unit masks.",
    .flags = flags,
};

/* Those of the cores' events. */
static const struct {
    const char *name, *description;
} modifiers[] = {{":u=0", "count in user mode"},
                 {":k=0", "count in the kernel"},
                 {":h=0", "count in the hypervisor"},
                 {":cpu=0", "count on that CPU only"}};

static bool holds_any(const char *name, const struct words *words)
{
    for (int i = 0; i < words->count; i++)
        if (strcasestr(name, words->text[i]))
            return true;
    return false;
}

/* Steps to the component's next event that the flags keep. */
static bool next_listed(int *code, int component, PAPI_event_info_t *event)
{
    while (!itanium_only && next_native(code, component)) {
        describe_event(*code, event);
        if ((included.count == 0 || holds_any(event->symbol, &included)) && !holds_any(event->symbol, &excluded))
            return true;
    }
    return false;
}

static bool next_listed_mask(int *code, PAPI_event_info_t *mask)
{
    if (no_masks || !next_mask(code))
        return false;
    describe_event(*code, mask);
    return true;
}

/* libpfm4 lists these on every machine, so they are always tried. Its tracepoints are in lower case. */
static bool is_generic(const PAPI_event_info_t *event)
{
    return strncmp(event->symbol, "perf::", 6) == 0 && isupper((unsigned char)event->symbol[6]);
}

static void print_box(int code, const PAPI_event_info_t *event)
{
    PAPI_event_info_t mask;

    printf("| %-73s%4s|\n", event->symbol, (check || is_generic(event)) && !native_fits(PAPI_NULL, code) ? "<NA>" : "");
    print_wrapped("|            ", event->long_descr, DESCRIPTION_WIDTH, "|");
    if (*event->units)
        printf("|     Units: %-66s|\n", event->units);
    while (next_listed_mask(&code, &mask)) {
        printf("|     %-69s%4s|\n", mask_name(event, &mask), check && !event_fits(PAPI_NULL, code) ? "<NA>" : "");
        print_wrapped("|            ", mask_description(&mask), DESCRIPTION_WIDTH, "|");
    }
}

static void print_list(void)
{
    PAPI_event_info_t event;
    int total = 0;

    for (int component = 0; component < PAPI_num_components(); component++) {
        if (describe_component(component)->disabled)
            continue;
        print_rule('=', LINE_WIDTH - 1);
        printf(" Native Events in Component: %s\n", describe_component(component)->name);
        print_rule('=', LINE_WIDTH - 1);
        for (int code = 0, before = total; next_listed(&code, component, &event); total++) {
            if (total > before)
                print_rule('-', LINE_WIDTH);
            print_box(code, &event);
        }
    }
    printf("\nTotal events reported: %d\n", total);
    if (!no_masks && fflush(stdout) == 0 && !ferror(stdout))
        notice("the modifiers :u, :k, :h and :cpu=N may follow any event of the CPU; -e EVENT describes them");
    notice_hardware_obstacle();
}

static void print_qualifier(int position, const char *name, const char *description, bool fits)
{
    if (position == 0)
        puts("\nQualifiers:         Name -- Description");
    printf("      Info: %12s -- %s%s\n", name, description, fits ? "" : " <NA>");
}

static void print_one(int code)
{
    PAPI_event_info_t event, mask;
    int count = 0;

    describe_event(code, &event);
    printf("Event name:     %s\nDescription:    %s\n", event.symbol, event.long_descr);
    if (*event.units)
        printf("Units:          %s\n", event.units);
    while (next_listed_mask(&code, &mask))
        print_qualifier(count++, mask_name(&event, &mask), mask_description(&mask),
                        !check || event_fits(PAPI_NULL, code));
    for (size_t i = 0; !no_masks && event.component_index == 0 && i < sizeof modifiers / sizeof *modifiers; i++)
        print_qualifier(count++, modifiers[i].name, modifiers[i].description, true);
}

static void print_text(int chosen_code)
{
    print_banner("Available native events and hardware information.");
    if (chosen)
        print_one(chosen_code);
    else
        print_list();
}

#ifdef HAVE_JANSSON
static json_t *event_json(int code, const PAPI_event_info_t *event)
{
    json_t *masks = json_array();
    PAPI_event_info_t mask;

    for (int mask_code = code; next_listed_mask(&mask_code, &mask);)
        json_array_append_new(masks, json_pack("{so so so}", "name", json_text(mask.symbol), "description",
                                               json_text(mask_description(&mask)), "available",
                                               check ? json_boolean(event_fits(PAPI_NULL, mask_code)) : json_null()));
    return with_event_type(json_pack("{so ss so so so}", "name", json_text(event->symbol), "component",
                                     describe_component(event->component_index)->name, "description",
                                     json_text(event->long_descr), "available",
                                     check || chosen ? json_boolean(native_fits(PAPI_NULL, code)) : json_null(),
                                     "masks", masks),
                           event);
}

static void print_json(int chosen_code)
{
    json_t *document = banner_json(), *events = json_array();
    PAPI_event_info_t event;

    if (chosen) {
        describe_event(chosen_code, &event);
        json_array_append_new(events, event_json(chosen_code, &event));
    }
    for (int component = 0; !chosen && component < PAPI_num_components(); component++)
        for (int code = 0; next_listed(&code, component, &event);)
            json_array_append_new(events, event_json(code, &event));
    json_put(document, "events", events);
    json_print(stdout, document);
}
#endif

int main(int argc, char **argv)
{
    int code = 0;

    /* PAPI spells this one with a single dash. */
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "-sde") == 0)
            argv[i] = (char *)"--sde";
    command_parse(&command, argc, argv);
    if (sde_file)
        sde_listing_load(sde_file);
    library_start();
    if (chosen) {
        code = event_named(chosen);
        if (!IS_NATIVE(code))
            die("%s is not a native event; use papi_avail -e", chosen);
    }
    if (json)
        WITH_JSON(print_json(code));
    else
        print_text(code);
    if (chosen && !native_fits(PAPI_NULL, code))
        library_die(PAPI_query_event(code), "cannot count %s", chosen);
    return command_finish(0);
}
