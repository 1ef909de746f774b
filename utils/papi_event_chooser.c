#include <strings.h>

#include "utils/common/banner.h"
#include "utils/common/events.h"

enum { RULE_WIDTH = 73 };

static const struct command command = {
    .name = "papi_event_chooser",
    .operands = "NATIVE|PRESET EVENT...",
    .summary = "Lists the native events, or the presets, that can be counted together with the given events.",
};

static int list_presets(int set)
{
    PAPI_event_info_t info;
    int total = 0;

    print_preset_heading(false);
    for (int code = 0; next_defined(&code);) {
        if (!event_fits(set, code))
            continue;
        describe_event(code, &info);
        print_preset_row(&info, false);
        total++;
    }
    return total;
}

static int list_natives(int set)
{
    int component = library_check(PAPI_get_eventset_component(set), "find the events' component");
    PAPI_event_info_t info;
    int total = 0;

    for (int code = 0; next_native(&code, component);) {
        if (!native_fits(set, code))
            continue;
        describe_event(code, &info);
        printf("%s\t%#x\n |%s|\n", info.symbol, info.event_code, info.long_descr);
        for (int mask = code; next_mask(&mask);) {
            describe_event(mask, &info);
            if (event_fits(set, mask))
                printf("    %#x:%s  |%s|\n", info.event_code, info.symbol, mask_description(&info));
        }
        print_rule('-', RULE_WIDTH);
        total++;
    }
    return total;
}

/* Tools parse PAPI's line for a refusal. The cause follows it. */
static void add_given(int set, const char *name)
{
    int code, status = PAPI_event_name_to_code(name, &code);

    if (status != PAPI_OK)
        fprintf(stderr, "Event %s can't be found\n", name);
    else if ((status = PAPI_add_event(set, code)) != PAPI_OK)
        fprintf(stderr, "Event %s can't be counted with others %d\n", name, status);
    if (status != PAPI_OK)
        library_die(status, "cannot count %s", name);
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv);

    if (argc - first < 2)
        usage_error("give NATIVE or PRESET, and then at least one event");

    bool natives = strcasecmp(argv[first], "NATIVE") == 0;

    if (!natives && strcasecmp(argv[first], "PRESET") != 0)
        usage_error("the first argument is NATIVE or PRESET, not '%s'", argv[first]);
    library_start();

    int set = set_of_events(NULL, 0);

    for (int i = first + 1; i < argc; i++)
        add_given(set, argv[i]);
    print_banner("Event Chooser: Available events which can be added with given events.");
    notice_hardware_obstacle();

    int total = natives ? list_natives(set) : list_presets(set);

    print_rule('-', RULE_WIDTH);
    printf("Total events reported: %d\n", total);
    return command_finish(0);
}
